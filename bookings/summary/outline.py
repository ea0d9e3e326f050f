"""Where and when a booked trip goes. A change, an airline or a cancellation may have altered it."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from bookings.core.products import PRODUCTS
from bookings.summary.timeline import Timeline, are_close
from travelagent.domain.offers import AnyOffer, Slice
from travelagent.domain.places import place_of_airport
from travelagent.domain.trips import TripKind, TripRequest


class Outline(NamedTuple):
    route: TripRequest
    """The places that were asked for, with the kinds and the days of what is booked."""
    has_gaps: bool = False
    """Some flights or rooms of the route are booked and others are not, so it would mislead."""
    days: tuple[date, date] | None = None
    """From setting out to the last flight or room, with whatever was added to the route."""


def outline_of(request: TripRequest, offers: Sequence[AnyOffer]) -> Outline:
    if not offers:
        return Outline(request)
    journeys = [journey for offer in offers for journey in offer.journeys]
    journeys.sort(key=lambda journey: journey.first.departs_at)
    rooms = [offer for offer in offers if PRODUCTS[offer.kind].is_lodging]
    cities = max(len(request.stops), 1)
    has_every_flight = len(journeys) == cities + bool(request.return_date)
    kind = TripKind.BOTH if journeys and rooms else TripKind(offers[0].kind)
    route = request.replace(
        kind=kind,
        depart_date=journeys[0].first.departs_at.date() if journeys else None,
        return_date=journeys[-1].first.departs_at.date()
        if request.return_date and len(journeys) > 1
        else None,
        check_in=min((room.first_day for room in rooms), default=None),
        check_out=max((room.last_day for room in rooms), default=None),
    )
    if has_every_flight and not request.any_order:
        route = _with_arrivals(route, journeys)
    lacks_flights = bool(journeys) and not has_every_flight
    hotels = cities - sum(not stop.hotel for stop in request.stops)
    days = [journey.first.departs_at.date() for journey in journeys]
    first_day = min(days or [room.first_day for room in rooms])
    last_day = max([*days, *(room.last_day for room in rooms)])
    has_gaps = lacks_flights or len(rooms) not in (0, hotels)
    return Outline(route, has_gaps, (first_day, last_day))


def follow_parts(request: TripRequest, timeline: Timeline) -> TripRequest:
    """The request with the days of what is booked, from which "one more night" is counted."""
    if request.stops:
        return request
    if journeys := [journey.flights for journey in timeline.journeys]:
        out, last = journeys[0].first, journeys[-1]
        is_round = are_close(last.last.destination, out.origin)
        request = request.replace(
            origin=request.origin or place_of_airport(out.origin),
            depart_date=out.departs_at.date(),
            return_date=last.first.departs_at.date() if is_round else None,
        )
    if beds := timeline.beds:
        stay = min(bed.check_in for bed in beds), max(bed.check_out for bed in beds)
        if stay != (request.check_in, request.check_out):
            request = request.replace(
                check_in=stay[0], check_out=stay[1], stay_follows_flights=False
            )
    return request.replace(kind=TripKind.BOTH) if journeys and beds else request


def _with_arrivals(route: TripRequest, journeys: Sequence[Slice]) -> TripRequest:
    stops = (
        stop.replace(arrive_on=stop.arrive_on and journey.last.arrives_at.date())
        for stop, journey in zip(route.stops, journeys, strict=False)
    )
    return route.replace(stops=tuple(stops))
