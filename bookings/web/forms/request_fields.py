"""The request form's inputs, section by section, each tied to a field of the request."""

from collections.abc import Callable, Mapping
from datetime import time
from typing import Any, NamedTuple

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from audit.redaction import validate_no_secret
from bookings.core.labels import CABINS, FACILITIES, SEATS
from bookings.core.wishes import TIME_LIMITS
from bookings.web.forms.appointment import MARGINS, margin_field
from bookings.web.forms.fields import ClockInput, DayField, PlaceInput, read_place
from travelagent.domain.airlines import airline_name, find_airline
from travelagent.domain.airports import find_airport
from travelagent.domain.offers import Cabin
from travelagent.domain.trips import Facility
from travelagent.locales import Text

MAX_BAGS = 9
DIRECTIONS = {"outbound": "outbound", "return": "homeward"}
"""The prefix of a direction's inputs, and its field in the request."""
APPOINTMENT = ("title", "first_day", "starts_at", "last_day", "ends_at")
HIDDEN_FOR = {
    "hotel": ("origin", "flight", "fare", "airlines", *DIRECTIONS),
    "flight": ("hotel", "hotel_wishes"),
}
"""By the kind of trip, the sections that do not apply."""


class Input(NamedTuple):
    path: str
    field: forms.Field
    show: Callable[[Any], Any] = lambda value: value
    read: Callable[[Any], Any] = lambda entered: entered
    """From what was entered, which is not empty, to the request's value."""


def sections() -> dict[str, dict[str, Input]]:
    """Made anew for each form, in the reader's language."""
    return {
        "origin": {"origin": _place("origin", _("From"))},
        "destination": {"destination": _place("destination", _("Destination"), required=True)},
        "flight": {
            "depart_date": _day("depart_date", _("Depart")),
            "return_date": _day("return_date", _("Return"), _("Leave empty for one way.")),
            "cabin": _choice("cabin", _("Cabin"), CABINS, Cabin),
            "nonstop": _tick("nonstop", _("Nonstop only")),
        },
        "fare": {
            "seat": _choice("seat", _("Seat"), SEATS, str),
            "checked_bags": Input(
                "checked_bags",
                forms.IntegerField(
                    label=_("Checked bags for each traveler"),
                    required=False,
                    min_value=0,
                    max_value=MAX_BAGS,
                ),
            ),
            "no_basic_fare": _tick("no_basic_fare", _("No basic fare")),
        },
        "airlines": {
            "airline": _airlines("airlines", _("Airlines")),
            "avoided_airlines": _airlines("avoided_airlines", _("Airlines to avoid")),
            "avoided_airports": _list("avoided_airports", _("Airports to avoid"), read=_airport),
            "return_from": _place("return_from", _("Fly home from another city")),
        },
        **{prefix: _direction(prefix, leg) for prefix, leg in DIRECTIONS.items()},
        "hotel": {
            "check_in": _day("check_in", _("Check in")),
            "check_out": _day("check_out", _("Check out")),
            "near": _words("near", _("Near"), _("An address, a venue or a district.")),
            "nightly_budget": _amount("nightly_budget", _("Most for a night")),
        },
        "hotel_wishes": {
            "hotel_name": _list("hotel_names", _("Hotels or chains")),
            "avoided_hotels": _list("avoided_hotels", _("Hotels or chains to avoid")),
            "facilities": Input(
                "facilities",
                forms.MultipleChoiceField(
                    label=_("It must have"),
                    choices=_options(FACILITIES),
                    required=False,
                    widget=forms.CheckboxSelectMultiple,
                ),
                list,
                lambda names: tuple(map(Facility, names)),
            ),
            "breakfast": _tick("breakfast", _("Breakfast included")),
        },
        "appointment": {
            "title": _words("appointment.title", _("What it is")),
            "first_day": _day("appointment.first_day", _("Day")),
            "last_day": _day("appointment.last_day", _("Last day"), _("If it takes several.")),
            "starts_at": _clock("appointment.starts_at", _("Starts at")),
            "ends_at": _clock("appointment.ends_at", _("Ends at")),
            **{
                name: Input(f"appointment.{name}", margin_field(name, required=False))
                for name in MARGINS
            },
        },
        "budget": {
            "budget": _amount("budget", _("Most for the whole trip")),
            "refundable": _tick("refundable", _("Refundable only")),
        },
        "unserved": {
            "cost_code": _words("cost_code", _("Project or cost centre")),
            "car": _tick("car", _("A rental car")),
            "rail": _tick("rail", _("By train")),
        },
    }


def _direction(prefix: str, leg: str) -> dict[str, Input]:
    inputs = {
        **{
            limit: _clock(f"{prefix}_times.{limit}", wording.heading)
            for limit, wording in TIME_LIMITS.items()
        },
        "cabin": _choice(f"{leg}.cabin", _("Cabin"), CABINS, Cabin),
        "airlines": _airlines(f"{leg}.airlines", _("Airlines")),
        "avoided_airlines": _airlines(f"{leg}.avoided_airlines", _("Airlines to avoid")),
        "avoided_departures": _list(
            f"{leg}.avoided_departures", _("Departures to avoid"), "{:%H:%M}".format, _departure
        ),
        "nonstop": _tick(f"{leg}.nonstop", _("Nonstop only")),
        "no_red_eye": _tick(f"{leg}.no_red_eye", _("No red-eye")),
    }
    return {f"{prefix}_{name}": entry for name, entry in inputs.items()}


def _place(path: str, label: Text, *, required: bool = False) -> Input:
    field = forms.CharField(label=label, required=required, max_length=200, widget=PlaceInput)
    return Input(path, field, lambda place: place.label if place else "", read_place)


def _day(path: str, label: Text, help_text: str = "") -> Input:
    return Input(path, DayField(label=label, required=False, help_text=help_text))


def _clock(path: str, label: Text) -> Input:
    return Input(path, forms.TimeField(label=label, required=False, widget=ClockInput()))


def _tick(path: str, label: Text) -> Input:
    return Input(path, forms.BooleanField(label=label, required=False), bool)


def _amount(path: str, label: Text) -> Input:
    field = forms.DecimalField(
        label=label, required=False, min_value=1, max_digits=12, decimal_places=3
    )
    return Input(path, field, lambda money: money.amount if money else None)


def _choice(path: str, label: Text, names: Mapping[Any, Text], read: Callable[[str], Any]) -> Input:
    choices = [("", _("Any")), *_options(names)]
    field = forms.ChoiceField(label=label, choices=choices, required=False)
    return Input(path, field, lambda value: value or "", read)


def _options(names: Mapping[Any, Text]) -> list[tuple[str, str]]:
    return [(str(value), capfirst(str(name))) for value, name in names.items()]


def _words(path: str, label: Text, help_text: str = "") -> Input:
    field = forms.CharField(
        label=label,
        required=False,
        max_length=400,
        help_text=help_text,
        validators=[validate_no_secret],
        widget=forms.TextInput({"dir": "auto"}),
    )
    return Input(path, field, lambda words: words or "")


def _list(
    path: str, label: Text, show: Callable[[Any], str] = str, read: Callable[[str], Any] = str
) -> Input:
    def read_all(text: str) -> tuple[Any, ...]:
        items = filter(None, map(str.strip, text.split(",")))
        return tuple(dict.fromkeys(map(read, items)))

    field = _words(path, label, _("With commas between.")).field
    return Input(path, field, lambda items: ", ".join(map(show, items)), read_all)


def _airlines(path: str, label: Text) -> Input:
    return _list(path, label, airline_name, _airline)


def _airline(name: str) -> str:
    if code := find_airline(name):
        return code
    raise forms.ValidationError(_("No airline is called “%(name)s”.") % {"name": name})


def _airport(code: str) -> str:
    if airport := find_airport(code.upper()):
        return airport.code
    raise forms.ValidationError(_("No airport has the code “%(code)s”.") % {"code": code})


def _departure(text: str) -> time:
    problem = _("“%(text)s” is not a time such as 06:00.") % {"text": text}
    departure: time = forms.TimeField(error_messages={"invalid": problem}).clean(text)
    return departure
