"""A trip request as a plain form. Wishes that it has no field for are kept unchanged."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from audit.redaction import validate_no_secret
from bookings.core.labels import CABINS
from bookings.web.forms.fields import ClockInput, DayField, PlaceInput, read_place
from travelagent.assistant import shift_dates
from travelagent.domain.airlines import airline_name, find_airline
from travelagent.domain.money import Money
from travelagent.domain.trips import Place, TimeWindow, Transport, TripKind, TripRequest
from travelagent.locales import Text

DIRECTIONS = ("outbound", "return")
LIMITS = {
    "depart_after": _("Leave after"),
    "depart_before": _("Leave before"),
    "arrive_after": _("Land after"),
    "arrive_before": _("Land before"),
}
BUDGETS = ("budget", "nightly_budget")
OF_FLIGHTS = (
    *("origin", "depart_date", "return_date", "cabin", "airline", "nonstop"),
    "avoided_airlines",
    *(f"{direction}_{limit}" for direction in DIRECTIONS for limit in LIMITS),
)
OF_HOTELS = ("check_in", "check_out", "hotel_name", "nightly_budget")
ONLY_IN_WORDS = ("passengers", "any_order", "room_type", "house_rules", "cuisines")


def _amount(label: Text) -> forms.DecimalField:
    return forms.DecimalField(
        label=label, required=False, min_value=1, max_digits=12, decimal_places=3
    )


class RequestForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What do you need?"),
        choices=[
            ("both", _("Flight and hotel")),
            ("flight", _("Flight only")),
            ("hotel", _("Hotel only")),
        ],
        widget=forms.RadioSelect,
    )
    origin = forms.CharField(label=_("From"), required=False, max_length=200, widget=PlaceInput)
    destination = forms.CharField(label=_("Destination"), max_length=200, widget=PlaceInput)
    depart_date = DayField(label=_("Depart"), required=False)
    return_date = DayField(
        label=_("Return"), required=False, help_text=_("Leave empty for one way.")
    )
    cabin = forms.ChoiceField(
        label=_("Cabin"),
        choices=[
            ("", _("Any")),
            *((cabin.value, capfirst(name)) for cabin, name in CABINS.items()),
        ],
        required=False,
    )
    airline = forms.CharField(label=_("Airline"), required=False, max_length=80)
    avoided_airlines = forms.CharField(
        label=_("Airlines to avoid"),
        required=False,
        max_length=400,
        help_text=_("With commas between."),
    )
    nonstop = forms.BooleanField(label=_("Nonstop only"), required=False)
    check_in = DayField(label=_("Check in"), required=False)
    check_out = DayField(label=_("Check out"), required=False)
    hotel_name = forms.CharField(
        label=_("A particular hotel"),
        required=False,
        max_length=120,
        validators=[validate_no_secret],
    )
    nightly_budget = _amount(_("Most for a night"))
    budget = _amount(_("Most for the whole trip"))

    def __init__(self, earlier: TripRequest, data: QueryDict | None = None) -> None:
        super().__init__(data, initial=_initial(earlier))
        self.earlier = earlier
        if earlier.stops:
            cities = self.fields["destination"]
            cities.disabled, cities.label = True, _("Cities")
            cities.help_text = _(
                "Change them in the conversation. Their days move with the departure."
            )
        for name in BUDGETS:
            self.fields[name].label = f"{self.fields[name].label} ({self._currency(name)})"
        for direction in DIRECTIONS:
            for limit, label in LIMITS.items():
                field = forms.TimeField(label=label, required=False, widget=ClockInput())
                self.fields[f"{direction}_{limit}"] = field
        # What the page hides for this kind of trip is neither checked nor kept.
        kind = self.data.get("kind")
        self.ignored = OF_FLIGHTS if kind == "hotel" else OF_HOTELS if kind == "flight" else ()

    @property
    def times(self) -> dict[str, list[forms.BoundField]]:
        return {way: [self[f"{way}_{limit}"] for limit in LIMITS] for way in DIRECTIONS}

    @property
    def limits_times(self) -> bool:
        return any(field.value() for fields in self.times.values() for field in fields)

    def clean_origin(self) -> Place | None:
        return self._place("origin")

    def clean_destination(self) -> Place | None:
        return self._place("destination")

    def clean_airline(self) -> tuple[str, ...]:
        text = self.cleaned_data["airline"]
        if text == self.initial["airline"]:
            return self.earlier.airlines
        return (_airline(text),) if text else ()

    def clean_avoided_airlines(self) -> tuple[str, ...]:
        text = self.cleaned_data["avoided_airlines"]
        if text == self.initial["avoided_airlines"]:
            return self.earlier.avoided_airlines
        names = filter(None, map(str.strip, text.split(",")))
        return tuple(dict.fromkeys(map(_airline, names)))

    def clean(self) -> None:
        values = self.cleaned_data
        for name in self.ignored:
            self.errors.pop(name, None)
            values[name] = None
        if set(values.get("airline") or ()) & set(values.get("avoided_airlines") or ()):
            self.add_error("avoided_airlines", _("That is also the airline that you ask for."))
        needed = ["origin", "depart_date"]
        if values.get("kind") == TripKind.HOTEL:
            needed = ["check_in", "check_out"]
        elif values.get("kind") == TripKind.BOTH and not self.data.get("return_date"):
            needed.append("check_out")
        for name in needed:
            if name not in self.errors and not values.get(name):
                self.add_error(name, self.fields[name].error_messages["required"])

    def trip_request(self) -> TripRequest:
        values = {name: value or None for name, value in self.cleaned_data.items()}
        for name in BUDGETS:
            if amount := values[name]:
                values[name] = Money.of(amount, self._currency(name))
        for direction in DIRECTIONS:
            limits = {limit: values.pop(f"{direction}_{limit}") for limit in LIMITS}
            values[f"{direction}_times"] = TimeWindow(**limits)
        values["airlines"] = values.pop("airline") or ()
        values["avoided_airlines"] = values["avoided_airlines"] or ()
        return TripRequest.model_validate(values | self._kept(values))

    def _kept(self, values: dict[str, Any]) -> dict[str, Any]:
        earlier, flying = self.earlier, values["kind"] != TripKind.HOTEL
        was = earlier.depart_date or earlier.check_in
        moved = (values["depart_date" if flying else "check_in"] - was).days if was else 0
        bans = (ban for ban in earlier.banned_transport if not (flying and ban is Transport.FLIGHT))
        return {name: getattr(earlier, name) for name in ONLY_IN_WORDS} | {
            "stops": shift_dates(earlier, moved).stops,
            "banned_transport": tuple(bans),
        }

    def _place(self, name: str) -> Place | None:
        text = self.cleaned_data[name]
        if text == self.initial[name]:
            earlier: Place | None = getattr(self.earlier, name)
            return earlier
        return read_place(text) if text else None

    def _currency(self, name: str) -> str:
        earlier: Money | None = getattr(self.earlier, name)
        return earlier.currency if earlier else settings.COMPANY_CURRENCY


def _airline(name: str) -> str:
    if code := find_airline(name):
        return code
    raise forms.ValidationError(_("No airline is called “%(name)s”.") % {"name": name})


def _initial(request: TripRequest) -> dict[str, Any]:
    initial = dict(request) | {
        "kind": request.kind or (TripKind.FLIGHT if request.destination else TripKind.BOTH),
        "origin": request.origin.label if request.origin else "",
        "destination": request.destination.label if request.destination else "",
        "airline": ", ".join(map(airline_name, request.airlines)),
        "hotel_name": ", ".join(request.hotel_names),
        "avoided_airlines": ", ".join(map(airline_name, request.avoided_airlines)),
    }
    if request.stops:
        initial["destination"] = ", ".join(stop.place.city for stop in request.stops)
    if request.stay_follows_flights:
        initial |= {"check_in": None, "check_out": None}
    for name in BUDGETS:
        initial[name] = initial[name].amount if initial[name] is not None else None
    for direction in DIRECTIONS:
        initial |= {f"{direction}_{limit}": at for limit, at in initial[f"{direction}_times"]}
    return initial
