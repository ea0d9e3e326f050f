"""The filters and orders of one direction's flights. Pure."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, time
from functools import cache
from itertools import pairwise

from django.utils.translation import gettext as _

from bookings.core.products.browsing import Filter, Order, Tick
from bookings.core.products.flight_wishes import is_basic
from travelagent.domain.offers import FlightOffer, SeatChoice, Slice
from travelagent.formats import local

PARTS_OF_THE_DAY = (0, 6, 9, 12, 15, 18, 21, 24)
"""The hours at which the bands of the filters on time begin and end."""


def filters(step: int) -> Iterator[Filter[FlightOffer]]:
    def of_journey(
        name: str, label: str, ticks: Callable[[Slice], Iterable[Tick]]
    ) -> Filter[FlightOffer]:
        return Filter(name, label, lambda offer: ticks(offer.slices[step]))

    stops = [_("Nonstop"), _("1 stop"), _("2 or more stops")]
    band = cache(_band)

    def by_stops(journey: Slice) -> list[Tick]:
        count = min(journey.stops, 2)
        return [Tick(str(count), stops[count], count)]

    yield of_journey("stops", _("Stops"), by_stops)
    yield of_journey("departs", _("Departs"), lambda journey: [band(journey.first.departs_at.hour)])
    yield of_journey("arrives", _("Arrives"), lambda journey: [band(journey.last.arrives_at.hour)])
    yield of_journey("airline", _("Airlines"), _airlines)
    yield of_journey("from", _("From"), lambda journey: [_airport(journey.first.origin)])
    yield of_journey("to", _("To"), lambda journey: [_airport(journey.last.destination)])
    yield of_journey("via", _("Connects at"), _connections)
    terms: list[tuple[Tick, Callable[[FlightOffer], object]]] = [
        (Tick("bag", _("Checked bag included"), 0), lambda offer: offer.checked_bags),
        (Tick("changeable", _("Can be changed"), 1), lambda offer: offer.changeable),
        (Tick("refundable", _("Refundable"), 2), lambda offer: offer.refundable),
        (Tick("seat", _("Free seat choice"), 3), _has_free_seats),
        (Tick("not-basic", _("No basic fares"), 4), lambda offer: not is_basic(offer)),
    ]
    yield Filter(
        "fare",
        _("Fare"),
        lambda offer: [tick for tick, holds in terms if holds(offer)],
        needs_all=True,
    )


def orders(step: int) -> Iterator[Order[FlightOffer]]:
    def departs(offer: FlightOffer) -> datetime:
        return offer.slices[step].first.departs_at

    yield Order("duration", _("Shortest"), lambda offer: offer.slices[step].duration)
    yield Order("departs", _("Earliest departure"), departs)
    yield Order("latest", _("Latest departure"), lambda offer: -departs(offer).timestamp())
    yield Order("arrives", _("Earliest arrival"), lambda offer: offer.slices[step].last.arrives_at)
    yield Order("stops", _("Fewest stops"), lambda offer: offer.slices[step].stops)
    yield Order("airline", _("Airline"), lambda offer: offer.slices[step].first.carrier_name)


def _band(hour: int) -> Tick:
    start, end = next(band for band in pairwise(PARTS_OF_THE_DAY) if hour < band[1])
    label = f"{local(time(start), 'time')} – {local(time(end - 1, 59), 'time')}"
    return Tick(str(start), label, start)


def _airlines(journey: Slice) -> list[Tick]:
    return [Tick(segment.carrier, segment.carrier_name) for segment in journey.segments]


def _airport(code: str) -> Tick:
    return Tick(code, code)


def _connections(journey: Slice) -> list[Tick]:
    return [_airport(segment.destination) for segment in journey.segments[:-1]]


def _has_free_seats(offer: FlightOffer) -> bool:
    return offer.seat_choice is SeatChoice.FREE
