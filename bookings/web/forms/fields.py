"""Inputs for days, times and places."""

from typing import Any

from django import forms
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from travelagent.domain.places import find_places
from travelagent.domain.trips import Place


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


class DayField(forms.DateField):
    """Only the form that a date picker sends, since 03/04 has two readings."""

    widget = DayInput
    input_formats = ["%Y-%m-%d"]
    default_error_messages = {"invalid": gettext_lazy("Enter a real date, as year-month-day.")}


class ClockInput(forms.TimeInput):
    input_type = "time"

    def __init__(self) -> None:
        super().__init__(format="%H:%M")


class PlaceInput(forms.TextInput):
    """Its datalist is filled as the person types. trips/_field.html renders that."""

    suggests = True

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        suggesting = {
            "list": f"{name}-places",
            "autocomplete": "off",
            "placeholder": _("City or airport"),
            "hx-get": reverse_lazy("bookings:places"),
            "hx-trigger": "input changed delay:120ms",
            "hx-target": f"#{name}-places",
            "hx-swap": "innerHTML",
            "hx-sync": "this:replace",
        }
        return super().get_context(name, value, suggesting | (attrs or {}))


def read_place(text: str) -> Place:
    match find_places(text):
        case [place]:
            return place
        case []:
            raise forms.ValidationError(
                _("No city or airport is called “%(text)s”.") % {"text": text}
            )
        case several:
            labels = "; ".join(option.label for option in several)
            raise forms.ValidationError(
                _("“%(text)s” could be several places: %(labels)s. Which one?")
                % {"text": text, "labels": labels}
            )
