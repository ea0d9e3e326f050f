"""How a traveler's rooms must change to fit other flights. Pure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import groupby
from math import inf

from bookings.core.nights import DAY, Stay
from bookings.models import Reservation
from bookings.shopping.plans.slots import places_of
from bookings.shopping.searches import hotel_query
from bookings.shopping.shortlist import Candidate, rank
from bookings.summary.problems import lost_nights, nights_to_come
from bookings.summary.timeline import Timeline, Wait, are_close, nights_of
from policy.engine import Outcome
from travelagent.domain.airports import find_airport
from travelagent.domain.landmarks import Landmark
from travelagent.domain.offers import AnyOffer, HotelOffer
from travelagent.domain.places import place_of_airport
from travelagent.domain.trips import MAX_NIGHTS, TripRequest
from travelagent.suppliers.protocols import CancellationTerms, HotelQuery

ABOUT_AS_NEAR_KM = 3


@dataclass(frozen=True)
class Need:
    """A room to book, one to give up, or both."""

    query: HotelQuery | None
    old: Reservation | None = None
    """The room to give up."""
    beside: Reservation | None = None
    """A room at the hotel where the traveler would rather stay."""
    is_saving: bool = False
    """No night lacks a bed without it. It only gives back nights that will not be used."""


def needs_of(
    timeline: Timeline,
    request: TripRequest,
    terms: Mapping[int, CancellationTerms | None],
    now: datetime,
) -> Iterator[Need]:
    """A room moves only where cancelling it is free. Otherwise, only missing nights are added."""
    for room in () if timeline.journeys else timeline.rooms:
        if isinstance(room.offer, HotelOffer):
            for stay in _stays(lost_nights(timeline, room.offer, now))[:1]:
                yield Need(_query_like(room, stay), old=room)
    for wait in timeline.waits:
        missing = nights_to_come(timeline, wait, now)
        for room, spare in rooms_with_spare_nights(timeline, wait):
            release = terms.get(room.pk)
            kept = [night for night in _nights(room) if night not in spare]
            stays = _stays(sorted([*kept, *missing]))
            if release and not (release.penalty or release.credit) and len(stays) <= 1:
                query = _query_like(room, stays[0]) if stays else None
                yield Need(query, old=room, beside=room, is_saving=not missing)
                missing = []
        lost = [room for room in timeline.rooms if not room.is_secured]
        for stay in _stays(missing):
            old = next((room for room in lost if _overlaps(room, stay)), None)
            lost = [room for room in lost if room != old]
            beside = _room_to_extend(timeline, wait, stay, now)
            like = old or beside
            query = _query_like(like, stay) if like else None
            yield Need(query or _query_at_airport(wait, stay, request), old=old, beside=beside)


def rooms_with_spare_nights(
    timeline: Timeline, wait: Wait
) -> Iterator[tuple[Reservation, list[date]]]:
    """Not a night that was booked beyond the flights on purpose, as before an early landing."""
    for room in timeline.rooms:
        if room.is_secured and room.offer in wait.rooms and not room.has_begun:
            elsewhere = (night for night in _nights(room) if not _is_spent(timeline, wait, night))
            if spare := [night for night in elsewhere if night in timeline.planned_nights]:
                yield room, spare


def best_room(need: Need, candidates: Sequence[Candidate]) -> AnyOffer | None:
    """The same room at the same hotel if it can be had. A saving is worth no move."""
    allowed = rank(candidates, TripRequest()).fitting
    booked = need.beside and need.beside.offer
    if isinstance(booked, HotelOffer):
        same_hotel = [
            found.offer
            for found in allowed
            if isinstance(found.offer, HotelOffer) and found.offer.property_id == booked.property_id
        ]
        if same_hotel:
            return min(
                same_hotel,
                key=lambda rate: (rate.room != booked.room, not rate.refundable, rate.price.amount),
            )
    if not allowed or need.is_saving:
        return None
    is_at_airport = need.old is None and need.beside is None
    return (min(allowed, key=_nearness) if is_at_airport else allowed[0]).offer


def _nearness(found: Candidate) -> tuple[bool, float]:
    """Hotels that are about as near keep their rank."""
    distance = found.offer.distance_km if isinstance(found.offer, HotelOffer) else None
    needs_approval = found.verdict.outcome is Outcome.NEEDS_APPROVAL
    return needs_approval, inf if distance is None else distance // ABOUT_AS_NEAR_KM


def _is_spent(timeline: Timeline, wait: Wait, night: date) -> bool:
    """Whether the traveler is in that place, on this or another visit."""
    here = wait.after.destination
    visits = (other for other in timeline.waits if are_close(other.after.destination, here))
    return any(night in visit.nights for visit in visits)


def _room_to_extend(
    timeline: Timeline, wait: Wait, stay: Stay, now: datetime
) -> Reservation | None:
    """Whoever has checked out is better off at the airport."""
    for room in timeline.rooms:
        booked = room.offer
        if room.is_secured and isinstance(booked, HotelOffer) and booked in wait.rooms:
            is_over = booked.check_out <= now.astimezone(booked.zone).date()
            if stay.check_out == booked.check_in or (
                stay.check_in == booked.check_out and not is_over
            ):
                return room
    return None


def _query_like(room: Reservation, stay: Stay) -> HotelQuery | None:
    query = room.search.query if room.search else None
    return query.replace(**stay._asdict()) if isinstance(query, HotelQuery) else None


def _query_at_airport(wait: Wait, stay: Stay, request: TripRequest) -> HotelQuery | None:
    airport = find_airport(wait.before.origin if wait.before else wait.after.destination)
    if airport is None:
        return None
    named = (place for place in places_of(request) if airport.code in place.airports)
    place = next(named, None) or place_of_airport(airport.code)
    near = Landmark(name=airport.name, latitude=airport.latitude, longitude=airport.longitude)
    return hotel_query(place, *stay, near)


def _nights(room: Reservation) -> list[date]:
    return nights_of(room.offer) if isinstance(room.offer, HotelOffer) else []


def _overlaps(room: Reservation, stay: Stay) -> bool:
    return any(stay.check_in <= night < stay.check_out for night in _nights(room))


def _stays(nights: Sequence[date]) -> list[Stay]:
    """Each run of nights, as far as one booking can have them."""
    runs = groupby(enumerate(nights), key=lambda numbered: numbered[1] - DAY * numbered[0])
    stays = ([night for _, night in run][:MAX_NIGHTS] for _, run in runs)
    return [Stay(stay[0], stay[-1] + DAY) for stay in stays]
