"""What keeps a booked trip from being traveled, by the suppliers' records alone. Pure."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise

from django.db.models import TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from bookings.core.products.flight import seats_on
from bookings.models import Reservation
from bookings.summary.timeline import Journey, Timeline, Wait, nights_of
from travelagent.domain.airports import find_airport
from travelagent.domain.offers import HotelOffer, Segment, Slice
from travelagent.domain.seats import Seats
from travelagent.domain.trips import DAWN, Appointment
from travelagent.formats import duration, joined, local

SHORTEST_CONNECTION = timedelta(minutes=30)
SHORTEST_BETWEEN_TICKETS = timedelta(minutes=90)
"""Bags are collected and checked in again, and no airline answers for the connection."""
LONG_MOVE = timedelta(hours=3)
"""A journey that the airline moves this far is the traveler's to accept or to replace."""
GRACE = timedelta(days=2)
"""How long after a trip's last flight its traveler may still be waiting for a way home."""


class Code(TextChoices):
    """The gravest first. A label serves as a badge and as the subject of an e-mail."""

    FLIGHT_CANCELLED = "flight_cancelled", gettext_lazy("Flight cancelled")
    FLIGHT_UNCONFIRMED = "flight_unconfirmed", gettext_lazy("Flight not confirmed")
    IMPOSSIBLE_ORDER = "impossible_order", gettext_lazy("Flights out of order")
    SHORT_CONNECTION = "short_connection", gettext_lazy("Connection too short")
    MISSED_APPOINTMENT = "missed_appointment", gettext_lazy("Misses the appointment")
    NO_BED = "no_bed", gettext_lazy("A night with no bed")
    FLIGHT_MOVED = "flight_moved", gettext_lazy("Flight moved")


@dataclass(frozen=True)
class Problem:
    code: Code
    text: str
    part: Reservation
    """The ticket or the room to put right."""
    journey: Journey | None = None
    """The one to fly otherwise, if other flights could put it right."""

    @property
    def strands(self) -> bool:
        """The flights cannot be flown as they are, so accepting them is no remedy."""
        return self.code not in (Code.MISSED_APPOINTMENT, Code.NO_BED, Code.FLIGHT_MOVED)


def problems_of(
    timeline: Timeline, appointment: Appointment | None, now: datetime
) -> list[Problem]:
    """One traveler's, the gravest first. Beds are counted once the flights can be flown."""
    if stranding := flight_problems(timeline, now):
        return stranding
    problems = [*_missed_appointment(timeline, appointment, now), *_bedless_nights(timeline, now)]
    named = [problem.journey for problem in problems]
    return problems + [move for move in _long_moves(timeline, now) if move.journey not in named]


def flight_problems(timeline: Timeline, now: datetime) -> list[Problem]:
    journeys = timeline.journeys
    ends = (way.last.arrives_at for journey in journeys for way in (journey.flights, journey.sold))
    if now > max(ends, default=now) + GRACE:
        return []
    flyable = [journey for journey in journeys if not journey.lost]
    return [
        *(_lost_seats(journey) for journey in journeys if journey.lost),
        *(problem for pair in pairwise(flyable) if (problem := _clash(*pair, now))),
        *(problem for journey in flyable for problem in _short_connections(journey)),
    ]


def nights_to_come(timeline: Timeline, wait: Wait, now: datetime) -> list[date]:
    """Those of a wait's nights for which a bed is missing and can still be of use."""
    return [
        night
        for night in timeline.new_bedless_nights(wait)
        if night >= _tonight(wait.after.destination, now)
    ]


def _tonight(airport_code: str, now: datetime) -> date:
    airport = find_airport(airport_code)
    clock = now.astimezone(airport.zone) if airport else now
    return clock.date() - timedelta(days=clock.time() < DAWN)


def _lost_seats(journey: Journey) -> Problem:
    ticket, flight = journey.ticket, journey.lost[0]
    assert ticket.offer is not None
    assert ticket.record is not None
    facts = _facts(flight) | {
        "flight": joined(lost.flight for lost in journey.lost),
        "destination": journey.lost[-1].destination,
    }
    if not ticket.is_live:
        code = Code.FLIGHT_CANCELLED
        text = _("The ticket for %(flight)s, %(origin)s to %(destination)s on %(day)s, is gone.")
    elif seats_on(flight, ticket.offer, ticket.record) is Seats.NONE:
        code = Code.FLIGHT_CANCELLED
        text = _("There is no seat on %(flight)s, %(origin)s to %(destination)s on %(day)s.")
        if "UN" in (ticket.record.segment_statuses or ()):
            text = _("%(flight)s, %(origin)s to %(destination)s on %(day)s, is cancelled.")
    else:
        code = Code.FLIGHT_UNCONFIRMED
        text = _("%(flight)s, %(origin)s to %(destination)s on %(day)s, is not confirmed as sold.")
    return Problem(code, text % facts, ticket, journey)


def _clash(first: Journey, second: Journey, now: datetime) -> Problem | None:
    """The earlier journey is the one to put right if the airline moved it and it has not left."""
    lands, leaves = first.flights.last, second.flights.first
    gap = leaves.departs_at - lands.arrives_at
    as_sold = second.sold.first.departs_at - first.sold.last.arrives_at
    if second.position is None or gap >= max(min(SHORTEST_BETWEEN_TICKETS, as_sold), timedelta()):
        return None
    at_fault = first if first.is_moved and first.flights.first.departs_at > now else second
    if gap > timedelta():
        return _short_connection(lands, leaves, at_fault)
    text = _(
        "%(flight)s leaves %(origin)s on %(day)s at %(time)s, "
        "before %(earlier)s lands on %(arrival)s."
    )
    facts = {"earlier": lands.flight, "arrival": local(lands.arrives_at, "day time")}
    return Problem(
        Code.IMPOSSIBLE_ORDER, text % (_facts(leaves) | facts), at_fault.ticket, at_fault
    )


def _short_connections(journey: Journey) -> Iterator[Problem]:
    """An airline may sell a connection that is shorter than ours, and then answers for it."""
    if journey.is_moved and journey.position is not None:
        sold = {_pair(*flights) for flights in pairwise(journey.sold.segments)}
        for lands, leaves in pairwise(journey.flights.segments):
            gap = leaves.departs_at - lands.arrives_at
            if gap < SHORTEST_CONNECTION and _pair(lands, leaves) not in sold:
                yield _short_connection(lands, leaves, journey)


def _pair(lands: Segment, leaves: Segment) -> tuple[str, timedelta]:
    return leaves.origin, leaves.departs_at - lands.arrives_at


def _short_connection(lands: Segment, leaves: Segment, journey: Journey) -> Problem:
    gap = leaves.departs_at - lands.arrives_at
    text = (
        _("%(flight)s leaves %(origin)s on %(day)s only %(gap)s after %(earlier)s lands.")
        if gap > timedelta()
        else _("%(flight)s leaves %(origin)s on %(day)s before %(earlier)s has landed there.")
    )
    facts = _facts(leaves) | {"earlier": lands.flight, "gap": duration(abs(gap))}
    return Problem(Code.SHORT_CONNECTION, text % facts, journey.ticket, journey)


def _missed_appointment(
    timeline: Timeline, appointment: Appointment | None, now: datetime
) -> Iterator[Problem]:
    """Flights that the traveler chose, knowing that they miss it, are no problem."""
    if timeline.makes(appointment) is not False or not timeline.as_agreed().makes(appointment):
        return
    for journey in timeline.journeys:
        if journey.flights != journey.agreed and journey.flights.first.departs_at > now:
            text = _("%(flight)s now leaves on %(day)s at %(time)s, and misses the appointment.")
            facts = _facts(journey.flights.first)
            yield Problem(Code.MISSED_APPOINTMENT, text % facts, journey.ticket, journey)
            return


def _long_moves(timeline: Timeline, now: datetime) -> Iterator[Problem]:
    for journey in timeline.journeys:
        old, new = journey.agreed, journey.flights
        shift = max(
            abs(new.first.departs_at - old.first.departs_at),
            abs(new.last.arrives_at - old.last.arrives_at),
        )
        if shift >= LONG_MOVE and journey.position is not None and new.first.departs_at > now:
            text = _("The airline has moved %(origin)s to %(destination)s from %(old)s to %(new)s.")
            facts = {
                "origin": new.first.origin,
                "destination": new.last.destination,
                "old": _span(old),
                "new": _span(new),
            }
            yield Problem(Code.FLIGHT_MOVED, text % facts, journey.ticket, journey)


def _span(journey: Slice) -> str:
    leaves, lands = journey.first.departs_at, journey.last.arrives_at
    end = local(lands, "time" if lands.date() == leaves.date() else "day time")
    return f"{local(leaves, 'day time')} – {end}"


def _bedless_nights(timeline: Timeline, now: datetime) -> Iterator[Problem]:
    for wait in timeline.waits:
        if nights := nights_to_come(timeline, wait, now):
            around = [
                journey
                for journey in timeline.journeys
                if wait.after in journey.flights.segments or wait.before in journey.flights.segments
            ]
            moved = (journey for journey in around if journey.flights != journey.agreed)
            journey = next(moved, None)
            airport = find_airport(wait.after.destination)
            text = _no_bed(airport.city if airport else wait.after.destination, nights)
            yield Problem(Code.NO_BED, text, (journey or around[-1]).ticket, journey)
    for room in () if timeline.journeys else timeline.rooms:
        stay = room.offer
        if isinstance(stay, HotelOffer) and (nights := lost_nights(timeline, stay, now)):
            yield Problem(Code.NO_BED, _no_bed(stay.city, nights), room)


def lost_nights(timeline: Timeline, room: HotelOffer, now: datetime) -> list[date]:
    """On a trip without flights: those of a room's nights that no confirmed room covers."""
    covered = {night for bed in timeline.beds for night in nights_of(bed)}
    today = now.astimezone(room.zone).date()
    return [night for night in nights_of(room) if night >= today and night not in covered]


def _no_bed(city: str, nights: list[date]) -> str:
    return ngettext(
        "There is no room in %(city)s for the night of %(nights)s.",
        "There is no room in %(city)s for the nights of %(nights)s.",
        len(nights),
    ) % {"city": city, "nights": joined(local(night, "day") for night in nights)}


def _facts(flight: Segment) -> dict[str, str]:
    return {
        "flight": flight.flight,
        "origin": flight.origin,
        "destination": flight.destination,
        "day": local(flight.departs_at, "day"),
        "time": local(flight.departs_at, "time"),
    }
