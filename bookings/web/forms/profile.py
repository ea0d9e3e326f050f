"""What suppliers need to know of a traveler, and how the agent reads their words."""

import re
from datetime import date
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms

from bookings.web.forms.fields import DayField, DayInput, PlaceInput, read_place
from travelagent.accounts.models import User
from travelagent.domain.airports import find_airport

EARLIEST_BIRTH = date(1900, 1, 1)


@cache
def _time_zones() -> list[tuple[str, str]]:
    names = sorted(available_timezones())
    return [("", "My home airport’s"), *((each, each.replace("_", " ")) for each in names)]


class ProfileForm(forms.ModelForm[User]):
    born_on = DayField(label="Date of birth", widget=DayInput({"autocomplete": "bday"}))
    phone = forms.CharField(
        max_length=32,
        help_text="With its country code, such as +1 312 555 0100.",
        widget=forms.TelInput({"autocomplete": "tel"}),
    )
    home_airport = forms.CharField(
        required=False,
        max_length=200,
        help_text="Where you fly from unless you say otherwise.",
        widget=PlaceInput,
    )
    time_zone = forms.ChoiceField(
        choices=_time_zones, required=False, help_text="It decides what “tomorrow” means."
    )

    class Meta:
        model = User
        fields = [*User.TICKET_FIELDS, "home_airport", "time_zone", "locale"]
        widgets = {
            "first_name": forms.TextInput({"autocomplete": "given-name"}),
            "last_name": forms.TextInput({"autocomplete": "family-name"}),
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name in User.TICKET_FIELDS:
            self.fields[name].required = True

    def clean_born_on(self) -> date:
        born_on: date = self.cleaned_data["born_on"]
        if not EARLIEST_BIRTH <= born_on < self.instance.today:
            raise forms.ValidationError("A date of birth is in the past, and after 1900.")
        return born_on

    def clean_phone(self) -> str:
        return re.sub(r"[\s().-]", "", self.cleaned_data["phone"])

    def clean_home_airport(self) -> str:
        text: str = self.cleaned_data["home_airport"]
        if not text or find_airport(text.upper()):
            return text.upper()
        place = read_place(text)
        if len(place.airports) != 1:
            airports = ", ".join(place.airports) or "no airport"
            raise forms.ValidationError(f"{place.city} has {airports}. Name one airport.")
        return place.airports[0]
