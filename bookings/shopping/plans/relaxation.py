"""A remedy as a button, and what pressing it does to the request. Pure."""

from collections.abc import Iterable
from math import ceil

from django.utils.text import capfirst
from pydantic import TypeAdapter

from bookings.models import Button
from bookings.shopping.plans.problem import UNDOABLE
from travelagent.domain.money import Money
from travelagent.domain.trips import TripRequest
from travelagent.planner import Relaxation, city_of
from travelagent.planner import constraints as c
from travelagent.planner.wording import listed

ACTION = "ease"

Eased = dict[str, c.Constraint | None]

_CHANGES = TypeAdapter(tuple[Relaxation, ...])
_WISHED = {
    "cabin": "cabin",
    "airline": "airlines",
    "avoided_airlines": "avoided_airlines",
    "avoided_airports": "avoided_airports",
    "no_basic_fare": "no_basic_fare",
    "hotel_name": "hotel_names",
    "avoided_hotels": "avoided_hotels",
    "breakfast": "breakfast",
}
"""The request's field for each subject of a wish."""


def button_for(changes: Iterable[Relaxation]) -> Button:
    """The button omits `unmet_by`, which is computed again when the trip is replanned."""
    changes = tuple(
        change.replace(constraint=change.constraint.replace(unmet_by=()))
        if isinstance(change.constraint, c.Wish)
        else change
        for change in changes
    )
    label = capfirst(listed([change.text for change in changes]))
    return Button(label=label, action=ACTION, argument=_CHANGES.dump_json(changes).decode())


ALLOW_PREPAID = button_for([Relaxation(constraint=UNDOABLE, becomes=None, text=UNDOABLE.waiver)])


def apply(button: Button, request: TripRequest, *, party: int) -> tuple[TripRequest, Eased]:
    """The request as it now reads, and the changes that a request cannot express exactly."""
    eased: Eased = {}
    for change in _CHANGES.validate_json(button.argument):
        request = _reworded(request, change, party)
        if isinstance(change.constraint, c.MaxStops | c.Connection | c.MinNights | c.Wish):
            eased[change.constraint.name] = change.becomes
    return request, eased


def _reworded(request: TripRequest, change: Relaxation, party: int) -> TripRequest:
    match change.becomes or change.constraint:
        case c.Budget(limit=limit):
            return request.replace(budget=limit)
        case c.NightlyBudget(limit=limit):
            per_person = Money.from_minor_units(ceil(limit.minor_units / party), limit.currency)
            return request.replace(nightly_budget=per_person)
        case c.MaxStops():
            return request.replace(nonstop=None)
        case c.TimeLimit(homeward=homeward, bound=bound, at=at):
            name = "return_times" if homeward else "outbound_times"
            return request.replace(**{name: getattr(request, name).replace(**{bound: at})})
        case c.Order():
            return request.replace(any_order=True)
        case c.ArriveOn(city=city, day=day):
            return _at_stop(request, city, arrive_on=day)
        case c.MinNights(city=city, nights=nights):
            return _at_stop(request, city, nights=nights if change.becomes else 0)
        case c.Wish(subject=subject) if subject in _WISHED:
            field = _WISHED[subject]
            return request.replace(**{field: TripRequest.model_fields[field].default})
    return request


def _at_stop(request: TripRequest, city: str, **changes: object) -> TripRequest:
    stops = (
        stop.replace(**changes) if city_of(stop.place) == city else stop for stop in request.stops
    )
    return request.replace(stops=tuple(stops))
