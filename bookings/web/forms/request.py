"""A trip request as a plain form. Wishes that it has no field for are kept unchanged."""

from operator import attrgetter
from typing import Any

from django import forms
from django.conf import settings
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from bookings.core import appointments
from bookings.core.labels import TRIP_KINDS
from bookings.core.wishes import as_stated, with_field
from bookings.web.forms import request_fields as fields
from bookings.web.forms.request_fields import APPOINTMENT, DIRECTIONS, Input
from travelagent.assistant import shift_dates
from travelagent.domain.money import Money
from travelagent.domain.trips import Appointment, Transport, TripKind, TripRequest

BUDGETS = ("budget", "nightly_budget")
_EMPTY = TripRequest(appointment=Appointment())


class RequestForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What do you need?"), choices=TRIP_KINDS.items(), widget=forms.RadioSelect
    )

    def __init__(self, earlier: TripRequest, data: QueryDict | None = None) -> None:
        self.earlier, self.shown = earlier, _as_shown(earlier)
        self.sections = fields.sections()
        self.inputs = {
            name: entry for section in self.sections.values() for name, entry in section.items()
        }
        initial = {name: entry.show(self._shown(entry)) for name, entry in self.inputs.items()}
        initial["kind"] = earlier.kind or (
            TripKind.FLIGHT if earlier.destination else TripKind.BOTH
        )
        super().__init__(data, initial=initial)
        self.fields |= {name: entry.field for name, entry in self.inputs.items()}
        if earlier.stops:
            self.initial["destination"] = ", ".join(stop.place.city for stop in earlier.stops)
            cities = self.fields["destination"]
            cities.disabled, cities.label = True, _("Cities")
            cities.help_text = _(
                "Change them in the conversation. Their days move with the departure."
            )
        for name in BUDGETS:
            self.fields[name].label = f"{self.fields[name].label} ({self._currency(name)})"

    @property
    def groups(self) -> dict[str, list[forms.BoundField]]:
        return {title: [self[name] for name in names] for title, names in self.sections.items()}

    @property
    def in_use(self) -> set[str]:
        """The sections that have something in them, and so are not folded away."""
        return {
            title
            for title, section in self.groups.items()
            for field in section
            if field.errors or (field.value() and not field.name.startswith("minutes_"))
        }

    def clean(self) -> None:
        values, kind = self.cleaned_data, self.data.get("kind", "")
        # What the page hides for this kind of trip is neither checked nor kept.
        for title in fields.HIDDEN_FOR.get(kind, ()):
            for name in self.sections[title]:
                self.errors.pop(name, None)
                values[name] = None
        for name, entry in self.inputs.items():
            if name not in self.errors:
                try:
                    values[name] = self._read(name, entry)
                except forms.ValidationError as error:
                    self.add_error(name, error)
        for name in self._needed(kind):
            if name not in self.errors and not values.get(name):
                self.add_error(name, self.fields[name].error_messages["required"])
        if not self.errors:
            self._check_together(self.trip_request())

    def trip_request(self) -> TripRequest:
        request = self.shown.replace(kind=TripKind(self.cleaned_data["kind"]))
        for name, entry in self.inputs.items():
            request = with_field(request, entry.path, self.cleaned_data[name])
        named = (*request.airlines, *request.outbound.airlines, *request.homeward.airlines)
        was = self.earlier.depart_date or self.earlier.check_in
        start = request.depart_date if request.wants_flight else request.check_in
        lifted = Transport.FLIGHT if request.wants_flight else None
        request = request.replace(
            airlines=_in_order(named, self.earlier.airlines),
            stops=shift_dates(self.earlier, (start - was).days if start and was else 0).stops,
            banned_transport=tuple(ban for ban in request.banned_transport if ban is not lifted),
            stay_follows_flights=False,
        )
        return self._with_appointment(request)

    def _needed(self, kind: str) -> list[str]:
        values = self.cleaned_data
        needed = ["check_in", "check_out"] if kind == TripKind.HOTEL else ["origin", "depart_date"]
        if kind == TripKind.BOTH and not self.data.get("return_date"):
            needed.append("check_out")
        if values.get("return_from"):
            needed.append("return_date")
        is_timed = any(values.get(name) for name in ("starts_at", "ends_at", "last_day"))
        if is_timed and not self._keeps_its_appointment():
            needed.append("first_day")
        return needed

    def _read(self, name: str, entry: Input) -> Any:
        """A field that was left alone keeps its value, even one that it could not spell out."""
        entered = self.cleaned_data[name]
        if entered == self.initial[name]:
            return self._shown(entry)
        if entered in (None, "", []) or entered is False:
            return attrgetter(entry.path)(_EMPTY)
        return Money.of(entered, self._currency(name)) if name in BUDGETS else entry.read(entered)

    def _with_appointment(self, request: TripRequest) -> TripRequest:
        """A limit of time that was entered by hand wins over the appointment's."""
        appointment = request.appointment
        if appointment is None or not any(getattr(appointment, name) for name in APPOINTMENT):
            return request.replace(appointment=None)
        if appointment.ends_at and not appointment.last_day and not self._keeps_its_appointment():
            appointment = appointment.replace(last_day=appointment.first_day)
        timed = request.with_appointment(appointment)
        for path in ("outbound_times.arrive_before", "return_times.depart_after"):
            if limit := attrgetter(path)(request):
                timed = with_field(timed, path, limit)
        return timed

    def _keeps_its_appointment(self) -> bool:
        return not set(APPOINTMENT).intersection(self.changed_data)

    def _check_together(self, request: TripRequest) -> None:
        for direction in DIRECTIONS.values():
            leg = request.leg(homeward=direction == "homeward")
            if set(leg.airlines) & set(leg.avoided_airlines):
                problem = _("That is also the airline that you ask for.")
                self.add_error("avoided_airlines", problem)
                break
        appointment = request.appointment or Appointment()
        first, last = appointment.first_day, appointment.last_day
        start, end = appointment.starts_at, appointment.ends_at
        if first and last and (last < first or (first == last and start and end and end <= start)):
            self.add_error("last_day", _("The appointment ends before it starts."))
        elif missed := appointments.misfit(request):
            self.add_error("first_day", missed)

    def _shown(self, entry: Input) -> Any:
        return attrgetter(entry.path)(self.shown)

    def _currency(self, name: str) -> str:
        earlier: Money | None = getattr(self.earlier, name)
        return earlier.currency if earlier else settings.COMPANY_CURRENCY


def _as_shown(request: TripRequest) -> TripRequest:
    """Without whatever follows from another field, since that is worked out again."""
    request = as_stated(request)
    if request.stay_follows_flights:
        request = request.replace(check_in=None, check_out=None)
    return request.replace(appointment=request.appointment or Appointment())


def _in_order(codes: tuple[str, ...], earlier: tuple[str, ...]) -> tuple[str, ...]:
    return earlier if set(codes) == set(earlier) else tuple(dict.fromkeys(codes))
