"""What suppliers need to know of a traveler, and how the agent reads their words."""

import re
from datetime import date
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bookings.web.forms.fields import DayField, DayInput, PlaceInput, read_place
from bookings.web.forms.long_select import LongSelect
from travelagent.accounts.concurrent_edits import MergingForm
from travelagent.accounts.models import User
from travelagent.domain.airlines import airline_name, find_airline
from travelagent.domain.airports import find_airport
from travelagent.domain.names import UnticketableNameError, spell
from travelagent.domain.preferences import HOTEL_PROGRAMMES, MAX_AIRLINES, MAX_CHECKED_BAGS

EARLIEST_BIRTH = date(1900, 1, 1)
SPELLINGS = {"first_name": "ticket_first_name", "last_name": "ticket_last_name"}


@cache
def _time_zones() -> list[tuple[str, Any]]:
    names = sorted(available_timezones())
    return [("", _("The home airport’s")), *((name, name.replace("_", " ")) for name in names)]


class AirlinesField(forms.CharField):
    """Names or codes with commas between, kept as a list of codes."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        # A name that does not read back as the same airline is shown as its code.
        names = {code: airline_name(code) for code in value}
        return ", ".join(
            name if find_airline(name) == code else code for code, name in names.items()
        )

    def clean(self, value: Any) -> list[str]:
        names = filter(None, map(str.strip, super().clean(value).split(",")))
        codes = list(dict.fromkeys(map(self._code_of, names)))
        if len(codes) > MAX_AIRLINES:
            message = gettext("Name up to %(limit)d airlines.")
            raise forms.ValidationError(message, params={"limit": MAX_AIRLINES})
        return codes

    def _code_of(self, name: str) -> str:
        if code := find_airline(name) or find_airline(name.upper()):
            return code
        message = gettext("No airline is called “%(name)s”. Try its two-letter code.")
        raise forms.ValidationError(message, params={"name": name})


class ProfileForm(MergingForm, forms.ModelForm[User]):
    born_on = DayField(label=_("Date of birth"), widget=DayInput({"autocomplete": "bday"}))
    gender = forms.ChoiceField(
        label=_("Gender"),
        choices=[("", "—"), *User.Gender.choices],
        help_text=_("As airlines will record it."),
    )
    phone = forms.CharField(
        label=_("Phone"),
        max_length=32,
        help_text=_("With its country code, such as +1 312 555 0100."),
        widget=forms.TelInput({"autocomplete": "tel"}),
    )
    home_airport = forms.CharField(
        label=_("Home airport"),
        required=False,
        max_length=200,
        help_text=_("Where a trip starts, unless the request says otherwise."),
        widget=PlaceInput,
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=_time_zones,
        widget=LongSelect,
        required=False,
        help_text=_("It decides what “tomorrow” means."),
    )
    preferred_seat = forms.ChoiceField(
        label=_("Seat"), required=False, choices=[("", _("No preference")), *User.Seat.choices]
    )
    usual_checked_bags = forms.IntegerField(
        label=_("Checked bags"), required=False, min_value=0, max_value=MAX_CHECKED_BAGS
    )
    preferred_airlines = AirlinesField(
        label=_("Preferred airlines"),
        required=False,
        max_length=300,
        help_text=_("With commas between, such as United, Lufthansa."),
    )
    hotel_programmes = forms.MultipleChoiceField(
        label=_("Preferred hotel programmes"),
        required=False,
        choices=[(key, programme.name) for key, programme in HOTEL_PROGRAMMES.items()],
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = User
        fields = [
            *(*User.TICKET_FIELDS, *SPELLINGS.values(), *User.PREFERENCE_FIELDS),
            *("home_airport", "time_zone", "locale"),
        ]
        labels = {"first_name": _("Given names"), "last_name": _("Family name")}
        help_texts = {"last_name": _("With only one name, leave either field empty.")}
        widgets = {
            "first_name": forms.TextInput({"autocomplete": "given-name"}),
            "last_name": forms.TextInput({"autocomplete": "family-name"}),
        }

    def __init__(self, *args: Any, is_own: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        if not is_own:
            # The browser would offer the details of whoever is typing.
            for field in self.fields.values():
                field.widget.attrs["autocomplete"] = "off"

    @property
    def keeps_old_spelling(self) -> bool:
        """Whether a part of the legal name changed, and the correction of that part did not."""
        changed = self.changed_data
        return any(
            legal in changed and spelled not in changed and self.cleaned_data[spelled]
            for legal, spelled in SPELLINGS.items()
        )

    def clean_first_name(self) -> str:
        return " ".join(self.cleaned_data["first_name"].split())

    def clean_last_name(self) -> str:
        return " ".join(self.cleaned_data["last_name"].split())

    def clean_born_on(self) -> date:
        born_on: date = self.cleaned_data["born_on"]
        if not EARLIEST_BIRTH <= born_on < self.instance.today:
            raise forms.ValidationError(gettext("A date of birth is in the past, and after 1900."))
        return born_on

    def clean_phone(self) -> str:
        return re.sub(r"[\s().-]", "", self.cleaned_data["phone"])

    def clean_home_airport(self) -> str:
        text: str = self.cleaned_data["home_airport"]
        if not text or find_airport(text.upper()):
            return text.upper()
        place = read_place(text)
        if len(place.airports) != 1:
            airports = ", ".join(place.airports) or gettext("no airport")
            raise forms.ValidationError(
                gettext("%(city)s has %(airports)s. Name one airport."),
                params={"city": place.city, "airports": airports},
            )
        return place.airports[0]

    def clean(self) -> None:
        super().clean()
        entered = self.cleaned_data
        if any(map(self.has_error, [*SPELLINGS, *SPELLINGS.values()])):
            return
        if not any(char.isalpha() for char in entered["first_name"] + entered["last_name"]):
            self.add_error("last_name", gettext("A name is required."))
            return
        for legal, spelled in SPELLINGS.items():
            try:
                spell(entered[spelled] or entered[legal])
            except UnticketableNameError:
                message = gettext("Enter it in Latin letters, as at the foot of the passport.")
                self.add_error(spelled, message)


class GuestForm(ProfileForm):
    class Meta(ProfileForm.Meta):
        fields = [*(name for name in ProfileForm.Meta.fields if name != "locale"), "contact_email"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["contact_email"].required = True

    def clean_contact_email(self) -> str:
        address: str = self.cleaned_data["contact_email"]
        return address.lower()


class ArrangerForm(forms.Form):
    email = forms.EmailField(
        label=_("Arranger’s e-mail address"), widget=forms.EmailInput({"autocomplete": "off"})
    )
