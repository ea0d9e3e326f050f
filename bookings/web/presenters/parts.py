"""A booked trip, by traveler: each flight and room, what befell it, and what can be done."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from bookings.core.nights import Stay
from bookings.core.states import DesiredState, Kind
from bookings.messaging import itinerary
from bookings.models import Reservation
from bookings.saga import outcomes
from bookings.web.presenters.standing import Holding, holding_of
from travelagent.accounts.models import User
from travelagent.domain.offers import FlightOffer, Slice
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import Status


@dataclass(frozen=True)
class Move:
    before: Slice
    after: Slice


@dataclass(frozen=True)
class Part:
    holding: Holding
    moves: list[Move]
    grounded: list[Slice]
    """The journeys on which the airline has cancelled a flight."""
    needed: Stay | None
    """The nights that the flights call for, if the room has others."""
    can_change: bool
    can_cancel: bool

    @property
    def stands(self) -> bool:
        reservation = self.holding.reservation
        return reservation.desired_state == DesiredState.KEEP and (
            reservation.is_secured or bool(self.grounded)
        )

    @property
    def is_in_question(self) -> bool:
        """It is meant to be part of the trip, and its supplier does not confirm it."""
        reservation = self.holding.reservation
        return reservation.desired_state == DesiredState.KEEP and not reservation.is_secured


@dataclass(frozen=True)
class TravelerParts:
    person: User
    parts: list[Part]


def parts_by_traveler(
    party: Sequence[User],
    reservations: Sequence[Reservation],
    *,
    changeable: Collection[Reservation],
    cancellable: Collection[Reservation],
) -> list[TravelerParts]:
    needed = {each.room: each.needed for each in outcomes.misfits(reservations)}
    groups: dict[User, list[Part]] = {person: [] for person in party}
    for each in sorted(
        (reservation for reservation in reservations if reservation.offer), key=_start
    ):
        assert each.traveler is not None
        part = Part(
            holding=holding_of(each),
            moves=_moves(each),
            grounded=_grounded(each),
            needed=needed.get(each),
            can_change=each in changeable,
            can_cancel=each in cancellable,
        )
        groups.setdefault(each.traveler, []).append(part)
    return [TravelerParts(person, parts) for person, parts in groups.items() if parts]


def _start(part: Reservation) -> tuple[date, int]:
    """As sold, so that nothing changes its place on the page when it is moved."""
    offer = itinerary.as_sold(part)
    assert offer is not None
    day = offer.segments[0].departs_at.date() if isinstance(offer, FlightOffer) else offer.check_in
    return day, Kind.values.index(part.kind)


def _moves(part: Reservation) -> list[Move]:
    sold, now = itinerary.as_sold(part), part.offer
    if not (isinstance(sold, FlightOffer) and isinstance(now, FlightOffer)):
        return []
    pairs = zip(sold.slices, now.slices, strict=False)
    return [Move(before, after) for before, after in pairs if before.schedule != after.schedule]


def _grounded(part: Reservation) -> list[Slice]:
    """Other codes than UN say only that there is no confirmed seat."""
    record = part.record if part.status is Status.TICKETED and not part.is_in_doubt else None
    codes = record.segment_statuses if record else None
    if not (isinstance(part.offer, FlightOffer) and codes and "UN" in codes):
        return []
    return [
        journey
        for journey in part.offer.slices
        if any(itinerary.seats_on(part, segment) is Seats.NONE for segment in journey.segments)
    ]
