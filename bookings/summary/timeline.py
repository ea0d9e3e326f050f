"""Where one traveler is from hour to hour: their journeys in order, and the waits between. Pure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from bookings.core.nights import DAY, DEAD_OF_NIGHT, position_of
from bookings.core.products import PRODUCTS
from bookings.core.products.flight import seats_on
from bookings.core.states import DesiredState
from bookings.models import Reservation
from bookings.summary.itinerary import as_sold
from travelagent.domain.airports import find_airport
from travelagent.domain.distance import great_circle_km
from travelagent.domain.offers import HotelOffer, Segment, Slice
from travelagent.domain.seats import Seats
from travelagent.domain.trips import DAWN, Appointment
from travelagent.suppliers.protocols import Status

SAME_AREA_KM = 100
"""Airports this close serve the same beds."""
TOO_SHORT_FOR_A_BED = timedelta(hours=6)
_UNPAID = (Status.HELD, Status.QUEUED, Status.PENDING)


@dataclass(frozen=True)
class Journey:
    """One direction of a ticket."""

    flights: Slice
    ticket: Reservation
    position: int | None
    """On its ticket. None if it was flown on a ticket that has since been replaced."""
    sold: Slice
    """As its ticket was sold, before the airline moved anything."""
    earlier: "Journey | None" = None
    """The same journey on the ticket that this one changed or replaced."""
    lost: tuple[Segment, ...] = ()
    """The flights on which the traveler has no confirmed seat."""

    @property
    def is_moved(self) -> bool:
        return self.flights.schedule != self.sold.schedule

    @property
    def first_planned(self) -> Slice:
        return self.earlier.first_planned if self.earlier else self.sold

    @property
    def agreed(self) -> Slice:
        """At the times that its traveler last chose or accepted."""
        accepted, retimed = self.ticket.accepted_at, self.ticket.retimed_at
        return self.flights if accepted and accepted >= (retimed or accepted) else self.sold


class Wait(NamedTuple):
    """Time on the ground, after one flight and until the next, if there is one."""

    after: Segment
    before: Segment | None
    nights: frozenset[date]
    rooms: tuple[HotelOffer, ...]
    """Those that are in that place."""

    @property
    def bedless(self) -> list[date]:
        return sorted(self.nights - {night for room in self.rooms for night in nights_of(room)})


@dataclass(frozen=True)
class Timeline:
    journeys: tuple[Journey, ...]
    """In the order in which they were meant to be flown."""
    rooms: tuple[Reservation, ...]
    """Every room that is wanted, even if its hotel has cancelled it."""

    @property
    def beds(self) -> list[HotelOffer]:
        return _stays([room for room in self.rooms if room.is_secured])

    @cached_property
    def waits(self) -> list[Wait]:
        return waits_between([journey.flights for journey in self.journeys], self.beds)

    def new_bedless_nights(self, wait: Wait) -> list[date]:
        """Without those that the traveler planned to spend elsewhere than in a room of ours."""
        by_choice = {
            night
            for planned in self._planned_waits
            if are_close(planned.after.destination, wait.after.destination)
            for night in planned.bedless
        }
        return [night for night in wait.bedless if night not in by_choice]

    @property
    def planned_nights(self) -> set[date]:
        return {night for wait in self._planned_waits for night in wait.nights}

    @cached_property
    def _planned_waits(self) -> list[Wait]:
        """The flights as they were when the rooms were last chosen."""
        last_room = max((room.quote_id or 0 for room in self.rooms), default=None)

        def planned(journey: Journey) -> Slice:
            came_later = last_room is not None and (journey.ticket.quote_id or 0) > last_room
            if journey.earlier and came_later and not journey.ticket.accepted_at:
                return planned(journey.earlier)
            return journey.agreed

        return waits_between(list(map(planned, self.journeys)), _stays(self.rooms))

    def with_flights(self, ticket: Reservation, slices: Sequence[Slice]) -> "Timeline":
        """As it would be with `slices` in place of the ticket's last journeys."""
        own = [journey for journey in self.journeys if journey.ticket == ticket]
        new = dict(zip(map(id, own[-len(slices) :]), slices, strict=True))
        journeys: list[Journey] = []
        for journey in self.journeys:
            flights = new.get(id(journey), journey.flights)
            if flights.schedule == journey.flights.schedule:
                journeys.append(journey)
            else:
                journeys += _flown_before(journey, flights)
                journeys.append(replace(journey, flights=flights, lost=()))
        changed = replace(self, journeys=tuple(journeys))
        vars(changed)["_planned_waits"] = self._planned_waits
        return changed

    def up_to(self, ticket: Reservation) -> "Timeline":
        """Without the journeys after that ticket's last."""
        last = max(at for at, journey in enumerate(self.journeys) if journey.ticket == ticket)
        return replace(self, journeys=self.journeys[: last + 1])

    def makes(self, appointment: Appointment | None) -> bool | None:
        """Whether the traveler is there for all of it. None without an appointment or a flight."""
        if appointment is None or appointment.first_day is None or not self.journeys:
            return None
        first_day, last_day = appointment.first_day, appointment.last_day or appointment.first_day
        land_by = appointment.land_by or datetime.combine(first_day, time.max)
        leave_after = appointment.leave_after or datetime.combine(last_day, time.min)
        planned = [journey.first_planned for journey in self.journeys]
        in_time = [flights for flights in planned if _wall(flights.last.arrives_at) <= land_by]
        arrival = max(len(in_time) - 1, 0)
        came, *onward = (journey.flights for journey in self.journeys[arrival:])
        stays = not onward or _wall(onward[0].first.departs_at) >= leave_after
        return stays and _wall(came.last.arrives_at) <= land_by

    def as_agreed(self) -> "Timeline":
        agreed = (replace(journey, flights=journey.agreed) for journey in self.journeys)
        return replace(self, journeys=tuple(agreed))


def timeline_of(reservations: Sequence[Reservation], traveler_id: int) -> Timeline:
    """What a change is still buying, or failed to buy, is no part of it."""
    by_id = {reservation.pk: reservation for reservation in reservations}
    wanted = [part for part in reservations if part.traveler_id == traveler_id and _counts(part)]
    tickets = (part for part in wanted if part.offer and part.offer.journeys)
    replaced = {old.pk for ticket in tickets for old in _replaced_by(ticket, by_id)}
    parts = [part for part in wanted if part.pk not in replaced]
    journeys = [journey for part in parts for journey in _journeys(part, by_id)]
    journeys.sort(key=lambda journey: journey.first_planned.first.departs_at)
    rooms = (part for part in parts if isinstance(part.offer, HotelOffer))
    return Timeline(tuple(journeys), tuple(rooms))


def waits_between(journeys: Sequence[Slice], rooms: Sequence[HotelOffer]) -> list[Wait]:
    """Every wait away from home. After the last flight, it lasts as long as the rooms there."""
    flights = [segment for journey in journeys for segment in journey.segments]
    airports = [flight.destination for flight in flights]
    waits = []
    for after, before in pairwise([*flights, None]):
        if after and not are_close(after.destination, flights[0].origin):
            there = tuple(room for room in rooms if _is_at(room, after.destination, airports))
            waits.append(Wait(after, before, _nights(after, before, there), there))
    return waits


def nights_of(room: HotelOffer) -> list[date]:
    return [room.check_in + DAY * night for night in range(room.nights)]


def are_close(one: str, other: str) -> bool:
    if one == other:
        return True
    airport = find_airport(one)
    return bool(airport and kilometres(other, airport.latitude, airport.longitude) <= SAME_AREA_KM)


def kilometres(code: str, latitude: float, longitude: float) -> float:
    airport = find_airport(code)
    if airport is None:
        return float("inf")
    return great_circle_km(airport.latitude, airport.longitude, latitude, longitude)


def _counts(part: Reservation) -> bool:
    """It was bought for the trip, and only its supplier can have taken it away since."""
    if not (part.offer and part.record and part.quote_id) or part.status in _UNPAID:
        return False
    if part.desired_state == DesiredState.ACCEPTED:
        return not any(step.operation == PRODUCTS[part.kind].undo for step in part.attempts) or (
            part.is_live and not part.agreed
        )
    return part.desired_state == DesiredState.KEEP


def _stays(rooms: Sequence[Reservation]) -> list[HotelOffer]:
    return [room.offer for room in rooms if isinstance(room.offer, HotelOffer)]


def _replaced_by(part: Reservation, by_id: dict[int, Reservation]) -> Iterator[Reservation]:
    while part.replaces_id and not _is_stand_in(part, by_id):
        part = by_id[part.replaces_id]
        yield part


def _is_stand_in(part: Reservation, by_id: dict[int, Reservation]) -> bool:
    """Whether the desk booked it for only some journeys of a ticket, which keeps its own slot."""
    old = by_id[part.replaces_id] if part.replaces_id else None
    return old is not None and part.is_booked_elsewhere and part.slot != old.slot


def _stand_ins(ticket: Reservation, by_id: dict[int, Reservation]) -> Iterator[Reservation]:
    """A changed ticket shares its reference, and so its stand-ins, with the one before it."""
    recorded = (part for part in by_id.values() if _is_stand_in(part, by_id) and _counts(part))
    for part in recorded:
        if part.replaces_id and by_id[part.replaces_id].our_reference == ticket.our_reference:
            yield part


def _goes_there(part: Reservation, flights: Slice) -> bool:
    own = part.offer.journeys if part.offer else ()
    return any(are_close(way.last.destination, flights.last.destination) for way in own)


def _journeys(
    ticket: Reservation, by_id: dict[int, Reservation], *, before: Reservation | None = None
) -> list[Journey]:
    """A ticket that replaces another has only the journeys that were still to be flown.

    Those that have a stand-in are left out, unless it was recorded no earlier than `before`.
    """
    offer, sold = ticket.offer, as_sold(ticket)
    if not (offer and sold and offer.journeys):
        return []
    stand_ins = [part for part in _stand_ins(ticket, by_id) if not before or part.pk < before.pk]
    own = [
        (position, flights, as_bought)
        for position, (flights, as_bought) in enumerate(
            zip(offer.journeys, sold.journeys, strict=True)
        )
        if not any(_goes_there(part, flights) for part in stand_ins)
    ]
    earlier = _earlier_journeys(ticket, by_id, before)
    flown = max(len(earlier) - len(own), 0)
    journeys = [replace(journey, position=None, lost=()) for journey in earlier[:flown]]
    for index, (position, flights, as_bought) in enumerate(own, start=flown):
        old = next(iter(earlier[index:]), None)
        journeys += _flown_before(old, flights) if old else []
        lost = tuple(flight for flight in flights.segments if not _has_seat(ticket, flight))
        journeys.append(Journey(flights, ticket, position, as_bought, old, lost))
    return journeys


def _earlier_journeys(
    ticket: Reservation, by_id: dict[int, Reservation], before: Reservation | None
) -> list[Journey]:
    if not ticket.replaces_id:
        return []
    if not _is_stand_in(ticket, by_id):
        return _journeys(by_id[ticket.replaces_id], by_id, before=before)
    whole = _journeys(by_id[ticket.replaces_id], by_id, before=ticket)
    return [way for way in whole if way.position is not None and _goes_there(ticket, way.flights)]


def _flown_before(old: Journey, new: Slice) -> list[Journey]:
    """The flights that led to the connecting airport, if the new journey starts there."""
    if are_close(old.flights.first.origin, new.first.origin):
        return []
    for count, flight in enumerate(old.flights.segments[:-1], start=1):
        if are_close(flight.destination, new.first.origin):
            flown = old.flights.replace(segments=old.flights.segments[:count])
            return [Journey(flown, old.ticket, None, flown)]
    return []


def _has_seat(ticket: Reservation, flight: Segment) -> bool:
    offer, record = ticket.offer, ticket.record
    if not (offer and record and ticket.is_live):
        return False
    return seats_on(flight, offer, record) is Seats.CONFIRMED


def _nights(after: Segment, before: Segment | None, rooms: Sequence[HotelOffer]) -> frozenset[date]:
    lands = after.arrives_at
    first = lands.date() - DAY * (lands.time() < DAWN)
    if before is None:
        end = max((room.check_out for room in rooms), default=first)
    elif before.departs_at - lands < TOO_SHORT_FOR_A_BED:
        end = first
    else:
        end = before.departs_at.date() - DAY * (before.departs_at.time() < DEAD_OF_NIGHT)
    return frozenset(first + DAY * night for night in range((end - first).days))


def _is_at(room: HotelOffer, airport: str, airports: Sequence[str]) -> bool:
    """A room belongs to the nearest of the trip's airports. One with no position fits any."""
    point = position_of(room)
    if point is None:
        return True
    return are_close(airport, min(airports, key=lambda code: kilometres(code, *point)))


def _wall(moment: datetime) -> datetime:
    return moment.replace(tzinfo=None)
