"""Parses Travelport's reservations into `Record`s."""

import re
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from pydantic import Field

from travelagent.domain.money import Money
from travelagent.suppliers.gds import pnr
from travelagent.suppliers.gds.agency import Agency
from travelagent.suppliers.gds.itinerary import with_itinerary
from travelagent.suppliers.protocols import Record, Status
from travelagent.suppliers.travelport.offers import read_booked
from travelagent.suppliers.travelport.wire import HOST, Flight, Part, Price, Text

NO_STATUS = "??"
"""For a flight that Travelport gives no status for, which then counts as having no seat."""
REMOVED = "XX"
NO_PRICE = Money.of(0, "XXX")
"""XXX is ISO 4217's code for no currency."""

LIVE = ("DocumentTicket", "DocumentTicketExchange")
VOID = "DocumentTicketVoid"
REFUNDED = "DocumentTicketRefund"

_QUOTE = re.compile(r"QUOTED ([A-Z]{3}) (\d{1,16}(?:\.\d+)?)")


def quote_remark(price: Money) -> str:
    """Records the price in a remark, since cancelling the flights removes it from the PNR."""
    return f"QUOTED {price.currency} {price.amount:f}"


class FlightSegment(Part):
    flight: Flight


class Product(Part):
    flight_segment: tuple[FlightSegment, ...] = ()


class Deadline(Part):
    payment_time_limit: datetime | None = None


class Offer(Part):
    id: str = ""
    identifier: Text | None = None
    product: tuple[Product, ...] = ()
    price: Price | None = None
    terms_and_conditions_full: tuple[Deadline, ...] = ()

    @property
    def flights(self) -> list[Flight]:
        return [segment.flight for leg in self.product for segment in leg.flight_segment]


class StatusAir(Part):
    flight_refs: tuple[str, ...] = ()
    code: str = NO_STATUS


class OfferStatus(Part):
    status_air: tuple[StatusAir, ...] = ()


class Locator(Part):
    source: str = ""
    creation_date: date | None = None


class Confirmation(Part):
    locator: Locator = Field(default_factory=Locator)
    offer_status: OfferStatus = Field(default_factory=OfferStatus)


class Person(Part):
    id: str = ""


class Paid(Part):
    total: Decimal | None = None


class Document(Part):
    number: str = ""
    historic_ind: bool = False
    traveler_identifier_ref: Person = Field(default_factory=Person)
    amount: Paid = Field(default_factory=Paid)


class Receipt(Part):
    confirmation: Confirmation = Field(default_factory=Confirmation)
    document: tuple[Document, ...] = ()


class Comment(Part):
    value: str = ""


class Comments(Part):
    comment: tuple[Comment, ...] = ()


class Reservation(Part):
    """A PNR, or a workbench that may become one."""

    offer: tuple[Offer, ...] = ()
    shown_offers: Any = Field(default=(), validation_alias="Offer")
    unpriced_segments: Any = None
    """Flights whose fare has lapsed. They still hold seats."""
    traveler: tuple[Person, ...] = ()
    receipt: tuple[Receipt, ...] = ()
    reservation_comment: tuple[Comments, ...] = ()
    notification_date: date | None = None

    def read(
        self,
        locator: str,
        agency: Agency,
        *,
        issued_on: date,
        last_known: Money | None = None,
    ) -> Record:
        """`issued_on` is the day when the live tickets were issued, or today if there are none."""
        status = self.status
        amount = self.price or self._paid_up_to(last_known) or self._quoted or NO_PRICE
        departure = [flight.departure.instants()[0] for flight in self._flights[:1]]
        deadlines = self._time_limits(agency) if status is Status.HELD else []
        record = Record(
            id=locator,
            reference=locator,
            status=status,
            amount=amount,
            our_reference=pnr.our_reference(self._remarks),
            tickets=self.live_tickets or tuple(ticket.number for ticket in self._tickets),
            free_until=min([agency.void_deadline(issued_on), *departure]) if status.live else None,
            expires_at=min(deadlines + departure) if deadlines else None,
            penalty=None if status.live else amount * 0,
            segment_statuses=self.segment_statuses,
        )
        record = with_itinerary(record, read_booked(self.shown_offers))
        # Travelport shows that a ticket was refunded, and not for how much.
        refunded = any(ticket.kind == REFUNDED for ticket in self._tickets)
        return record.at_unknown_cost() if refunded and not self.live_tickets else record

    @property
    def status(self) -> Status:
        if self.live_tickets:
            return Status.TICKETED if self._everyone_has_a_ticket else Status.PENDING
        if self.segment_statuses:
            return Status.HELD
        voided = {ticket.kind for ticket in self._tickets} == {VOID}
        return Status.VOIDED if voided else Status.CANCELLED

    @property
    def segment_statuses(self) -> tuple[str, ...]:
        codes = {
            flight: status.code
            for receipt in self.receipt
            for status in receipt.confirmation.offer_status.status_air
            for flight in status.flight_refs
        }
        statuses = [codes.get(flight.id, NO_STATUS) for flight in self._flights]
        if self.unpriced_segments:
            statuses.append(NO_STATUS)
        return () if set(statuses) == {REMOVED} else tuple(statuses)

    @property
    def air_offers(self) -> list[Offer]:
        """A paid seat, a hotel or a car that someone added is an offer too."""
        return [offer for offer in self.offer if offer.flights]

    @property
    def price(self) -> Money | None:
        totals = [offer.price.total for offer in self.air_offers if offer.price]
        return Money.total(totals, totals[0].currency) if totals else None

    @property
    def live_tickets(self) -> tuple[str, ...]:
        return tuple(ticket.number for ticket in self._tickets if ticket.kind in LIVE)

    @property
    def created_on(self) -> date | None:
        locators = (receipt.confirmation.locator for receipt in self.receipt)
        return next((locator.creation_date for locator in locators if locator.source == HOST), None)

    @property
    def _flights(self) -> list[Flight]:
        return [flight for offer in self.offer for flight in offer.flights]

    @property
    def _tickets(self) -> list[Document]:
        documents = (document for receipt in self.receipt for document in receipt.document)
        current = (
            document for document in documents if document.number and not document.historic_ind
        )
        return [document for document in current if document.kind in (*LIVE, VOID, REFUNDED)]

    @property
    def _everyone_has_a_ticket(self) -> bool:
        holders = [
            ticket.traveler_identifier_ref.id for ticket in self._tickets if ticket.kind in LIVE
        ]
        if not any(holders):
            return len(holders) >= len(self.traveler)
        return all(traveler.id in holders for traveler in self.traveler)

    @property
    def _remarks(self) -> list[str]:
        return [comment.value for group in self.reservation_comment for comment in group.comment]

    @property
    def _quoted(self) -> Money | None:
        matches = filter(None, map(_QUOTE.fullmatch, self._remarks))
        return next((Money.of(match[2], match[1]) for match in matches), None)

    @property
    def _paid(self) -> Money | None:
        """A ticket's total comes without its currency, which is that of the quote."""
        if (quoted := self._quoted) is None:
            return None
        totals = {
            ticket.traveler_identifier_ref.id or ticket.number: ticket for ticket in self._tickets
        }
        return Money.of(
            sum(ticket.amount.total or 0 for ticket in totals.values()), quoted.currency
        )

    def _paid_up_to(self, last_known: Money | None) -> Money | None:
        """After an exchange, a ticket's total can include a balance that its price did not."""
        paid = self._paid
        if paid and last_known and paid.currency == last_known.currency:
            return min(paid, last_known)
        return paid or last_known

    def _time_limits(self, agency: Agency) -> list[datetime]:
        terms = (term for offer in self.air_offers for term in offer.terms_and_conditions_full)
        limits = [term.payment_time_limit for term in terms if term.payment_time_limit]
        if self.notification_date:
            limits.append(datetime.combine(self.notification_date, time(23, 59)))
        # The airline's limit ends in Z, and is documented as local to the point of sale.
        return [limit.replace(tzinfo=agency.zone) for limit in limits]


class AgencyInfo(Part):
    ticketed_date: date


class Ticket(Part):
    identifier: Text
    agency_info: AgencyInfo


def read_day_of_issue(body: dict[str, Any], numbers: tuple[str, ...]) -> date:
    tickets = map(Ticket.model_validate, body.get("TicketID") or body["Ticket"])
    return min(
        ticket.agency_info.ticketed_date for ticket in tickets if ticket.identifier.value in numbers
    )
