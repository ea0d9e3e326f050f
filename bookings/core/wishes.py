"""Every wish of a request in words, and the request without one of them. Pure."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from django.utils.text import capfirst
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from bookings.core import appointments
from bookings.core.labels import CABINS, FACILITIES, SEATS, place_label
from travelagent.domain.airlines import airline_name
from travelagent.domain.trips import Transport, TripKind, TripRequest
from travelagent.domain.value import Value
from travelagent.formats import brief, local
from travelagent.locales import Text

ValueT = TypeVar("ValueT", bound=Value)


class Wording(NamedTuple):
    heading: Text
    """What a reply calls the field when it changes."""
    label: Text
    """One wish standing alone, as on a chip."""
    write: Callable[[Any], object] = str


@dataclass(frozen=True)
class Wish:
    field: str
    """Its path in the request, such as "outbound.airlines"."""
    value: Any
    """The field's value, or one item of it."""

    @property
    def id(self) -> str:
        is_item = isinstance(self.value, str) or self.field.endswith("avoided_departures")
        return f"{self.field}:{self.value}" if is_item else self.field

    @property
    def written(self) -> str:
        return str(WORDINGS[self.field].write(self.value))

    @property
    def label(self) -> str:
        text = capfirst(WORDINGS[self.field].label % {"value": self.written})
        direction = DIRECTIONS.get(self.field.partition(".")[0])
        return f"{direction}: {text}" if direction else str(text)


def _either(wanted: Text, declined: Text) -> Callable[[bool], Text]:
    return lambda value: wanted if value else declined


def _quoted(words: str) -> str:
    return gettext("“%(words)s”") % {"words": words}


def _bags(number: int) -> str:
    return ngettext("%(n)d checked bag", "%(n)d checked bags", number) % {"n": number}


def _travelers(number: int) -> str:
    return ngettext("%(n)d traveler", "%(n)d travelers", number) % {"n": number}


_ALONE = "%(value)s"
_clock = partial(local, styles="time")
_OF_A_JOURNEY = {
    "cabin": Wording(_("Cabin"), _ALONE, CABINS.get),
    "airlines": Wording(_("Airlines"), _ALONE, airline_name),
    "avoided_airlines": Wording(_("Airlines to avoid"), _("Not %(value)s"), airline_name),
    "nonstop": Wording(_("Stops"), _ALONE, _either(_("nonstop"), _("stops allowed"))),
}
_OF_A_DIRECTION = _OF_A_JOURNEY | {
    "avoided_departures": Wording(_("Departures to avoid"), _("Not the %(value)s flight"), _clock),
    "no_red_eye": Wording(_("Night flights"), _ALONE, lambda value: _("no red-eye")),
}
TIME_LIMITS = {
    "depart_after": Wording(_("Leave after"), _("Leave after %(value)s"), _clock),
    "depart_before": Wording(_("Leave before"), _("Leave before %(value)s"), _clock),
    "arrive_after": Wording(_("Land after"), _("Land after %(value)s"), _clock),
    "arrive_before": Wording(_("Land before"), _("Land before %(value)s"), _clock),
}
DIRECTIONS = {
    "outbound": _("Outbound"),
    "outbound_times": _("Outbound"),
    "homeward": _("Return"),
    "return_times": _("Return"),
}
_BANS = {
    Transport.FLIGHT: _("no flights"),
    Transport.DRIVING: _("no driving"),
    Transport.TAXI: _("no taxis"),
}
WORDINGS: dict[str, Wording] = {
    "appointment": Wording(_("Appointment"), _ALONE, appointments.describe),
    "return_from": Wording(_("Home from"), _("Home from %(value)s"), place_label),
    "any_order": Wording(_("Order of the cities"), _ALONE, lambda value: _("in any order")),
    "passengers": Wording(_("Travelers"), _("Asked for %(value)s"), _travelers),
    **_OF_A_JOURNEY,
    "avoided_airports": Wording(_("Airports to avoid"), _("Avoid %(value)s")),
    **{f"outbound.{name}": wording for name, wording in _OF_A_DIRECTION.items()},
    **{f"outbound_times.{name}": wording for name, wording in TIME_LIMITS.items()},
    **{f"homeward.{name}": wording for name, wording in _OF_A_DIRECTION.items()},
    **{f"return_times.{name}": wording for name, wording in TIME_LIMITS.items()},
    "refundable": Wording(
        _("Refunds"), _ALONE, _either(_("refundable"), _("need not be refundable"))
    ),
    "no_basic_fare": Wording(_("Fare"), _ALONE, lambda value: _("no basic fare")),
    "seat": Wording(_("Seat"), _("%(value)s seat"), SEATS.get),
    "checked_bags": Wording(_("Bags"), _ALONE, _bags),
    "use_credit": Wording(
        _("Airline credit"), _ALONE, _either(_("use airline credit"), _("keep airline credit"))
    ),
    "near": Wording(_("Hotel near"), _("Near %(value)s"), _quoted),
    "hotel_names": Wording(_("Hotels"), _("Asked for %(value)s"), _quoted),
    "avoided_hotels": Wording(_("Hotels to avoid"), _("Not %(value)s"), _quoted),
    "breakfast": Wording(
        _("Meals"), _ALONE, _either(_("with breakfast"), _("breakfast not needed"))
    ),
    "facilities": Wording(_("Facilities"), _ALONE, FACILITIES.get),
    "nightly_budget": Wording(_("Most for a night"), _("Up to %(value)s a night"), brief),
    "budget": Wording(_("Budget"), _("Up to %(value)s in all"), brief),
    "banned_transport": Wording(_("Transport"), _ALONE, _BANS.get),
    "car": Wording(_("Car"), _ALONE, _either(_("rental car"), _("no rental car"))),
    "rail": Wording(_("Rail"), _ALONE, _either(_("by train"), _("not by train"))),
    "cost_code": Wording(_("Charge to"), _("Charge to %(value)s"), _quoted),
}
"""By the field's path. House rules, room types and cuisines are shown as words not used."""
_NO_WISHES = TripRequest()


def wishes_of(request: TripRequest) -> list[Wish]:
    stated = as_stated(request)
    return [Wish(field, value) for field in WORDINGS for value in _values(stated, field)]


def as_stated(request: TripRequest) -> TripRequest:
    """Each wish once: without the limits that repeat the appointment, or a direction's airlines."""
    by_direction = {*request.outbound.airlines, *request.homeward.airlines}
    shared = tuple(code for code in request.airlines if code not in by_direction)
    return appointments.without_limits(request).replace(airlines=shared)


def heading_of(field: str) -> str:
    heading, direction = WORDINGS[field].heading, DIRECTIONS.get(field.partition(".")[0])
    return f"{heading} ({direction.lower()})" if direction else str(heading)


def without(request: TripRequest, wish: Wish) -> TripRequest:
    if wish.field == "appointment":
        request = appointments.without_limits(request)
    stored, remaining = attrgetter(wish.field)(request), attrgetter(wish.field)(_NO_WISHES)
    if isinstance(stored, tuple):
        remaining = tuple(item for item in stored if item != wish.value)
    request = with_field(request, wish.field, remaining)
    by_direction = {*request.outbound.airlines, *request.homeward.airlines}
    if wish.field.endswith(".airlines") and wish.value not in by_direction:
        return without(request, Wish("airlines", wish.value))
    if wish.value is Transport.FLIGHT and request.kind is TripKind.HOTEL:
        return request.replace(kind=TripKind.BOTH)
    return request


def with_field(holder: ValueT, field: str, value: object) -> ValueT:
    name, _dot, rest = field.partition(".")
    return holder.replace(
        **{name: with_field(getattr(holder, name), rest, value) if rest else value}
    )


def unserved(request: TripRequest) -> dict[str, str]:
    """By field, that a wish was understood and cannot be served yet."""
    notes = {}
    if request.car:
        notes["car"] = gettext("I cannot book a rental car yet, so none is included.")
    if request.rail and request.wants_flight:
        notes["rail"] = gettext("I cannot book trains yet: the options are flights, not trains.")
    elif request.rail:
        notes["rail"] = gettext("I cannot book trains yet, so the journey is not included.")
    if request.cost_code:
        note = gettext("I cannot charge a project or cost centre yet, so %(code)s is not applied.")
        notes["cost_code"] = note % {"code": _quoted(request.cost_code)}
    return notes


def unapplied(request: TripRequest, currency: str) -> dict[str, str]:
    """As `unserved`, with any budget that cannot be compared with prices in this currency."""
    budgets = {"budget": request.budget, "nightly_budget": request.nightly_budget}
    note = gettext("Prices are in %(currency)s, so your limit of %(limit)s is not applied.")
    return unserved(request) | {
        field: note % {"currency": currency, "limit": brief(budget)}
        for field, budget in budgets.items()
        if budget and budget.currency != currency
    }


def _values(request: TripRequest, field: str) -> Iterator[object]:
    value = attrgetter(field)(request)
    if isinstance(value, tuple):
        yield from value
    elif value != attrgetter(field)(_NO_WISHES):
        yield value
