"""What differs between a request and the one before it, in words. Pure."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bookings.core import wishes
from bookings.core.labels import TRIP_KINDS, place_label, stop_label
from travelagent.domain.trips import Place, TripKind, TripRequest
from travelagent.formats import local

ROUTE_HEADINGS = {
    "kind": _("Trip"),
    "origin": _("From"),
    "destination": _("To"),
    "stops": _("Cities"),
    "region": _("Region"),
    "city_count": _("Number of cities"),
    "depart_date": _("Depart"),
    "return_date": _("Return"),
    "check_in": _("Check in"),
    "check_out": _("Check out"),
}


class FieldChange(NamedTuple):
    field: str
    now: str
    """Empty, like `was`, when the field is not set."""
    was: str

    def __str__(self) -> str:
        values = {
            "heading": ROUTE_HEADINGS.get(self.field) or wishes.heading_of(self.field),
            "now": self.now or gettext("none"),
            "was": self.was,
        }
        if self.was:
            return gettext("%(heading)s: %(now)s, was %(was)s") % values
        return gettext("%(heading)s: %(now)s") % values


def between(before: TripRequest, after: TripRequest) -> list[FieldChange]:
    old, new = _written(before), _written(after)
    for field in ROUTE_HEADINGS:
        was, now = getattr(before, field), getattr(after, field)
        if field in old and field in new and _are_close_days(was, now):
            old[field] = local(was, "weekday")
    return [
        FieldChange(field, new.get(field, ""), old.get(field, ""))
        for field in (*ROUTE_HEADINGS, *wishes.WORDINGS)
        if old.get(field) != new.get(field)
    ]


def _written(request: TripRequest) -> dict[str, str]:
    items: dict[str, list[str]] = {}
    for wish in wishes.wishes_of(request):
        items.setdefault(wish.field, []).append(wish.written)
    return dict(_route(request)) | {field: ", ".join(words) for field, words in items.items()}


def _route(request: TripRequest) -> Iterator[tuple[str, str]]:
    """Without what only follows from another field."""
    derived = {"destination"} if request.stops else set()
    if request.stay_follows_flights:
        derived |= {"check_in", "check_out"}
    if not request.wants_flight:
        derived |= {"depart_date", "return_date"}
    for field in ROUTE_HEADINGS.keys() - derived:
        match getattr(request, field):
            case TripKind() as kind:
                yield field, str(TRIP_KINDS[kind])
            case Place() as place:
                yield field, place_label(place) if request.wants_flight else place.full_name
            case date() as day:
                yield field, local(day, "long_day")
            case tuple(stops) if stops:
                yield field, "; ".join(stop_label(stop, dated=True) for stop in stops)
            case value if value:
                yield field, str(getattr(value, "name", value))


def _are_close_days(was: object, now: object) -> bool:
    """Two days of one month, so that the month need not be said twice."""
    if not (isinstance(was, date) and isinstance(now, date)):
        return False
    return was != now and was.replace(day=1) == now.replace(day=1)
