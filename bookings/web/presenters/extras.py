"""The seat maps and bags of a quote's flights, laid out for each traveler to choose from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bookings.core import extras
from bookings.core.states import State
from bookings.models import Booking, ExtrasListing, Line
from bookings.quotes.extras import ids_on, wish_remarks
from bookings.shopping import extras as listings
from bookings.shopping.extras import ExtraOption
from policy.engine import Outcome
from travelagent.accounts.models import User
from travelagent.domain.extras import Coverage, ExtraKind, SeatMap
from travelagent.domain.offers import AnyOffer


@dataclass(frozen=True)
class Spot:
    """A place in a row. It is empty without a `seat`, and cannot be had without an `option`."""

    seat: str
    option: ExtraOption | None


@dataclass(frozen=True)
class Row:
    number: str
    sections: list[list[Spot]]
    has_exit: bool


@dataclass(frozen=True)
class Cabin:
    covers: Coverage
    rows: list[Row]
    chosen: ExtraOption | None


@dataclass(frozen=True)
class Ticket:
    traveler: User
    offer: AnyOffer
    is_listed: bool
    cabins: list[Cabin]
    bags: list[ExtraOption]
    outcomes: set[Outcome]


@dataclass
class ExtrasPanel:
    booking: Booking

    @cached_property
    def can_be_chosen(self) -> bool:
        are_sold = (listings.are_sold_with(self.booking, line.offer) for line in self._lines)
        return self.booking.state == State.QUOTED and any(are_sold)

    @property
    def has_any(self) -> bool:
        return any(line.offer.extras for line in self._lines)

    @cached_property
    def notes(self) -> list[str]:
        """What each fare includes, and where more is bought if that is not here."""
        offers = {line.offer.identity: line.offer for line in self._lines}.values()
        allowed = [(offer, note) for offer in offers if (note := extras.allowance(offer))]
        return [
            (f"{offer.name}: " if len(allowed) > 1 else "")
            + (
                note
                if listings.are_sold_with(self.booking, offer)
                else f"{note} {extras.bought_elsewhere(offer)}"
            )
            for offer, note in allowed
        ]

    @property
    def wishes(self) -> list[str]:
        return wish_remarks(self.booking)

    @property
    def is_open(self) -> bool:
        return any(row.purpose == ExtrasListing.Purpose.CHOOSING for row in self._awaited)

    @property
    def is_asking(self) -> bool:
        return self.booking.busy and bool(self._awaited)

    @cached_property
    def chosen(self) -> set[str]:
        return set(ids_on(self.booking, self._lines))

    @cached_property
    def tickets(self) -> list[Ticket]:
        by_offer = {listing.offer.identity: listing for listing in self._awaited}
        return [
            self._ticket(person, line.offer, by_offer[line.offer.identity])
            for person in self.booking.party
            for line in self._lines
            if line.traveler == person.pk and line.offer.identity in by_offer
        ]

    @property
    def may_need_reason(self) -> bool:
        graver = {Outcome.NEEDS_REASON, Outcome.NEEDS_APPROVAL}
        return any(ticket.outcomes & graver for ticket in self.tickets)

    @property
    def _lines(self) -> Sequence[Line]:
        return self.booking.quote.lines if self.booking.quote else ()

    @cached_property
    def _awaited(self) -> list[ExtrasListing]:
        return listings.awaited(self.booking) if self.can_be_chosen else []

    def _ticket(self, person: User, offer: AnyOffer, listing: ExtrasListing) -> Ticket:
        is_listed, on_sale = listing.status == ExtrasListing.Status.READY, listing.on_sale
        judged = listings.options(self.booking, offer, person, on_sale.extras)
        allowed = [option for option in judged if option.policy is not Outcome.HIDDEN]
        return Ticket(
            traveler=person,
            offer=offer,
            is_listed=is_listed,
            cabins=[self._cabin(seat_map, allowed) for seat_map in on_sale.seat_maps],
            bags=[option for option in allowed if option.extra.kind is ExtraKind.BAG],
            outcomes={option.policy for option in judged},
        )

    def _cabin(self, seat_map: SeatMap, options: Sequence[ExtraOption]) -> Cabin:
        seats = {
            option.extra.seat: option
            for option in options
            if option.extra.seat and option.extra.covers == seat_map.covers
        }
        rows = []
        for row in seat_map.rows:
            sections = [[Spot(seat, seats.get(seat)) for seat in part] for part in row.sections]
            first = next((seat for part in row.sections for seat in part if seat), "")
            rows.append(Row("".join(filter(str.isdecimal, first)), sections, row.has_exit))
        chosen = next((option for option in seats.values() if option.id in self.chosen), None)
        return Cabin(seat_map.covers, rows, chosen)
