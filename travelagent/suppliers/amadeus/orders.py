"""Parses Amadeus's flight orders into `Record`s."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import Field

from travelagent.domain.offers import Slice
from travelagent.suppliers.amadeus.offers import Flights, Itinerary, Price, Segment
from travelagent.suppliers.gds import pnr
from travelagent.suppliers.gds.itinerary import flight_number, with_itinerary
from travelagent.suppliers.protocols import Record, Status
from travelagent.suppliers.reading import Camel

SEGMENT_STATUSES = {
    "CONFIRMED": "HK",
    "PENDING": "HN",
    "WAITLISTED": "HL",
    "DENIED": "UC",
    "CANCELLED": "HX",
    None: "SS",
}
"""The API gives a word in place of the airline's status code. This maps each back to a code."""
_SOLD = "SOLD "


def schedule_remark(segment: Segment) -> str:
    """A retimed flight still reads CONFIRMED, so the PNR keeps the times that it was sold at."""
    flight = f"{segment.carrier_code}{flight_number(segment.number)}"
    ends = (f"{end.iata_code} {end.at:%Y%m%d %H%M}" for end in (segment.departure, segment.arrival))
    return _SOLD + " ".join([flight, *ends])


class AssociatedRecord(Camel):
    reference: str = ""
    origin_system_code: str = ""


class OrderedOffer(Camel):
    itineraries: tuple[Itinerary, ...] = ()
    price: Price | None = None


class Traveler(Camel):
    id: str


class Document(Camel):
    document_type: str = "ETICKET"
    document_number: str
    document_status: str = ""
    traveler_id: str = ""


class Remark(Camel):
    text: str = ""


class Remarks(Camel):
    general: tuple[Remark, ...] = ()


class Agreement(Camel):
    option: str = ""
    date_time: datetime | None = None


class Order(Camel):
    id: str = Field(min_length=1)
    associated_records: tuple[AssociatedRecord, ...] = Field(min_length=1)
    flight_offers: tuple[OrderedOffer, ...] = ()
    shown_offers: Any = Field(default=(), validation_alias="flightOffers")
    travelers: tuple[Traveler, ...] = ()
    tickets: tuple[Document, ...] = ()
    remarks: Remarks = Field(default_factory=Remarks)
    ticketing_agreement: Agreement = Field(default_factory=Agreement)

    def read(self, zone: ZoneInfo, *, queued: bool, known: Record | None = None) -> Record | None:
        """An order without flights has no price, so the price then comes from `known`."""
        status = self._status(queued=queued)
        prices = [offer.price.money for offer in self.flight_offers if offer.price]
        if prices:
            amount = sum(prices[1:], start=prices[0])
        elif known:
            amount = known.amount
        elif status.live:
            raise ValueError("The order has no price.")
        else:
            return None
        refunded = any(ticket.document_status == "REFUNDED" for ticket in self._tickets)
        record = Record(
            id=self.id,
            reference=self._locator,
            status=status,
            amount=amount,
            our_reference=pnr.our_reference(self._remarks),
            tickets=tuple(ticket.document_number for ticket in self._open_tickets or self._tickets),
            expires_at=self._time_limit(zone) if status is Status.HELD else None,
            penalty=None if status.live else amount * 0,
            segment_statuses=self._segment_statuses,
        )
        record = with_itinerary(record, self._slices())
        return record.at_unknown_cost() if refunded and not self._open_tickets else record

    def _slices(self) -> Iterator[Slice]:
        """An order gives a brand's code, and not its name."""
        for flights in map(Flights.model_validate, self.shown_offers):
            for itinerary in flights.itineraries:
                yield flights.read_slice(itinerary, {}).replace(fare_family=None)

    def _status(self, *, queued: bool) -> Status:
        if self._open_tickets:
            holders = {
                ticket.traveler_id for ticket in self._tickets if ticket.document_status == "ISSUED"
            }
            everyone = self.travelers and all(traveler.id in holders for traveler in self.travelers)
            return Status.TICKETED if everyone else Status.PENDING
        if not self._segments:
            voided = {ticket.document_status for ticket in self._tickets} == {"VOID"}
            return Status.VOIDED if voided else Status.CANCELLED
        waiting = queued and not self._tickets and not self._lapses
        return Status.QUEUED if waiting else Status.HELD

    @property
    def _locator(self) -> str:
        """The airlines' own locators are listed too, and may come first."""
        ours = (
            record
            for record in self.associated_records
            if record.origin_system_code in ("GDS", "1A")
        )
        return next(ours, self.associated_records[0]).reference

    @property
    def _remarks(self) -> list[str]:
        return [remark.text for remark in self.remarks.general]

    @property
    def _segments(self) -> list[Segment]:
        itineraries = (itinerary for offer in self.flight_offers for itinerary in offer.itineraries)
        return [segment for itinerary in itineraries for segment in itinerary.segments]

    @property
    def _segment_statuses(self) -> tuple[str, ...]:
        sold = {remark for remark in self._remarks if remark.startswith(_SOLD)}
        codes = [_segment_status(segment, sold) for segment in self._segments]
        # Before ticketing nothing has been flown, so a flight that is missing was taken away.
        missing = len(sold) - len(codes) if codes and not self._tickets else 0
        return (*codes, *["HX"] * missing)

    @property
    def _tickets(self) -> list[Document]:
        return [ticket for ticket in self.tickets if ticket.document_type not in ("EMD", "MCO")]

    @property
    def _open_tickets(self) -> list[Document]:
        """A ticket with an unknown status counts as open, so that it is never issued twice."""
        closed = ("VOID", "REFUNDED", "EXCHANGED")
        return [ticket for ticket in self._tickets if ticket.document_status not in closed]

    @property
    def _lapses(self) -> bool:
        return self.ticketing_agreement.option == "DELAY_TO_CANCEL"

    def _time_limit(self, zone: ZoneInfo) -> datetime | None:
        """A date alone means 00:00 on the agency's clock."""
        limit = self.ticketing_agreement.date_time
        return limit.replace(tzinfo=limit.tzinfo or zone) if limit and self._lapses else None


def _segment_status(segment: Segment, sold: set[str]) -> str:
    if segment.segment_type != "ACTIVE":
        # A passive or ghost segment is a note in the PNR, and holds no seat.
        return "GK"
    code = SEGMENT_STATUSES.get(segment.booking_status, "NO")
    return "TK" if code == "HK" and sold and schedule_remark(segment) not in sold else code


def infer_missing_order(known: Record) -> Record | None:
    """Amadeus forgets a cancelled or lapsed order. None if it may still have a live ticket."""
    if known.status in (Status.TICKETED, Status.PENDING):
        return None
    if not known.status.live:
        return known
    gone = known.replace(
        status=Status.CANCELLED, expires_at=None, segment_statuses=(), itinerary=()
    )
    return gone.at_unknown_cost() if known.tickets else gone.replace(penalty=known.amount * 0)
