"""Document numbers and accessibility needs. They come in, and are never sent back whole."""

import json
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import pycountry
from babel import Locale
from cryptography.fernet import InvalidToken
from django import forms
from django.utils.crypto import salted_hmac
from django.utils.functional import cached_property
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bookings.web.forms.fields import DayField
from bookings.web.forms.long_select import LongSelect
from travelagent.accounts.concurrent_edits import CONFLICT, MergingForm, Snapshot
from travelagent.accounts.encryption import key_ring
from travelagent.accounts.models import User
from travelagent.domain.airlines import airline_name, airline_names, find_airline
from travelagent.domain.people import Documents, HotelLoyalty, Loyalty, Need, Passport, mask
from travelagent.domain.preferences import HOTEL_PROGRAMMES
from travelagent.domain.spelling import name_key

MAX_LOYALTY_NUMBERS = 10
PASSPORT, KNOWN_TRAVELER, UNREADABLE = "passport", "known_traveler", "unreadable"
NEEDS = "accessibility"
NEED_LABELS = {
    Need.WHEELCHAIR_FOR_DISTANCES: _("Wheelchair for long distances"),
    Need.WHEELCHAIR_FOR_STEPS: _("Wheelchair, and no steps"),
    Need.WHEELCHAIR_TO_THE_SEAT: _("Wheelchair to the seat"),
    Need.BLIND: _("Blind or low vision"),
    Need.DEAF: _("Deaf or hard of hearing"),
    Need.ACCESSIBLE_ROOM: _("Accessible hotel room"),
}
PREFILLED = ("passport_country", "passport_expires_on")


@cache
def _countries() -> dict[str, str]:
    names = Locale("en").territories
    # Kosovo issues passports, and has no code in ISO 3166 but the customary one.
    codes = [*(country.alpha_2 for country in pycountry.countries), "XK"]
    return {code: names[code] for code in sorted(codes, key=lambda code: name_key(names[code]))}


@cache
def _airlines() -> dict[str, str]:
    names = {code: airline_name(code) for code in filter(None, map(find_airline, airline_names()))}
    return dict(sorted(names.items(), key=lambda item: name_key(item[1])))


class ConcealedInput(forms.TextInput):
    def __init__(self) -> None:
        super().__init__({"autocomplete": "off", "spellcheck": "false"})

    def format_value(self, value: Any) -> None:
        return None


class DocumentNumberField(forms.CharField):
    widget = ConcealedInput

    def __init__(self, *, shortest: int, longest: int, **options: Any) -> None:
        super().__init__(required=False, **options)
        self._limits = {"shortest": shortest, "longest": longest}

    def clean(self, value: Any) -> str:
        number = re.sub(r"[\s-]", "", super().clean(value))
        fits = self._limits["shortest"] <= len(number) <= self._limits["longest"]
        if number and not (fits and number.isascii() and number.isalnum()):
            message = gettext("This number has %(shortest)d to %(longest)d letters and digits.")
            raise forms.ValidationError(message, params=self._limits)
        return number.upper()


@dataclass(frozen=True)
class OnFile:
    key: str
    """What `remove` takes to remove it."""
    label: str
    masked_number: str = ""
    has_expired: bool = False


class DocumentsForm(MergingForm, forms.Form):
    """An empty field keeps what is on file."""

    passport_number = DocumentNumberField(label=_("Passport number"), shortest=5, longest=15)
    passport_country = forms.ChoiceField(
        label=_("Issued by"),
        required=False,
        widget=LongSelect,
        choices=lambda: {"": "—"} | _countries(),
    )
    passport_expires_on = DayField(label=_("Expires on"), required=False)
    known_traveler_number = DocumentNumberField(
        label=_("Known Traveler number"),
        help_text=_("From TSA PreCheck, Global Entry, NEXUS or SENTRI."),
        shortest=9,
        longest=10,
    )
    loyalty_airline = forms.ChoiceField(
        label=_("Loyalty airline"),
        required=False,
        widget=LongSelect,
        choices=lambda: {"": "—"} | _airlines(),
    )
    loyalty_number = DocumentNumberField(label=_("Loyalty number"), shortest=4, longest=20)
    hotel_programme = forms.ChoiceField(
        label=_("Hotel programme"),
        required=False,
        choices={"": "—"} | {key: programme.name for key, programme in HOTEL_PROGRAMMES.items()},
    )
    hotel_number = DocumentNumberField(label=_("Hotel programme number"), shortest=4, longest=20)
    needs = forms.TypedMultipleChoiceField(
        label=_("Accessibility needs"),
        required=False,
        choices=[(need.value, label) for need, label in NEED_LABELS.items()],
        coerce=Need,
        widget=forms.CheckboxSelectMultiple,
    )
    # Any value is taken, since removing what is already gone does no harm.
    remove = forms.Field(required=False, widget=forms.CheckboxSelectMultiple)

    max_loyalty_numbers = MAX_LOYALTY_NUMBERS
    snapshot_name = "documents_shown"
    pending_numbers = ""
    """Encrypted: the numbers that were typed on a page that met a conflict, for its next save."""

    def __init__(self, data: Any, *, person: User) -> None:
        super().__init__(data)
        self._person_id, self._today = person.pk, person.today
        readable = person.readable_documents
        self.is_unreadable = readable is None
        self._stored = readable or Documents()
        if passport := self._stored.passport:
            self.initial["passport_country"] = passport.country
            self.initial["passport_expires_on"] = passport.expires_on
        self._lost_numbers = False
        if data and data.get("pending_numbers"):
            self._restore_numbers(data.copy())

    @cached_property
    def stored(self) -> Snapshot:
        """The page holds no number, so each document is there as a keyed hash."""
        prefilled = {name: str(self.initial.get(name, "")) for name in PREFILLED}
        return {**prefilled, **self._fingerprints(self._stored)}

    def was_left_alone(self, name: str) -> bool:
        """A typed passport number belongs with the country and the expiry that stood beside it."""
        return not self.data.get("passport_number", "").strip() and super().was_left_alone(name)

    @property
    def on_file(self) -> list[OnFile]:
        if self.is_unreadable:
            return [OnFile(UNREADABLE, gettext("Documents that cannot be read"))]
        masked, rows = self._stored.masked(), []
        if passport := masked.passport:
            has_expired = passport.expires_on < self._today
            rows.append(OnFile(PASSPORT, gettext("Passport"), passport.number, has_expired))
        if known := masked.known_traveler_number:
            rows.append(OnFile(KNOWN_TRAVELER, gettext("Known Traveler number"), known))
        for account in masked.loyalty:
            rows.append(OnFile(account.airline, airline_name(account.airline), account.number))
        for card in masked.hotel_loyalty:
            rows.append(OnFile(card.programme, HOTEL_PROGRAMMES[card.programme].name, card.number))
        if self._stored.needs:
            rows.append(OnFile(NEEDS, gettext("Accessibility needs"), mask("")))
        return rows

    def clean(self) -> dict[str, Any]:
        """Adds `documents`, unless they are to stay as they are."""
        if self._lost_numbers:
            raise forms.ValidationError(
                gettext(
                    "The numbers that you typed earlier can no longer be read. Type them again."
                )
            )
        if self.errors:
            return self.cleaned_data
        removed = self.cleaned_data["remove"] or []
        kept_number = "" if KNOWN_TRAVELER in removed else self._stored.known_traveler_number
        kept_needs = () if NEEDS in removed else self._stored.needs
        documents = Documents(
            passport=self._passport(None if PASSPORT in removed else self._stored.passport),
            known_traveler_number=self.cleaned_data["known_traveler_number"] or kept_number,
            loyalty=self._loyalty(
                [card for card in self._stored.loyalty if card.airline not in removed]
            ),
            hotel_loyalty=self._hotel_loyalty(
                [card for card in self._stored.hotel_loyalty if card.programme not in removed]
            ),
            needs=tuple(need for need in Need if need in self.cleaned_data["needs"]) or kept_needs,
        )
        if self.is_unreadable and UNREADABLE in removed:
            return self.cleaned_data | {"documents": documents}
        if documents == self._stored:
            return self.cleaned_data
        if self.is_unreadable:
            raise forms.ValidationError(
                gettext("To enter documents again, also tick Remove beside the unreadable ones.")
            )
        self._refuse_unseen_changes(documents)
        return self.cleaned_data | {"documents": documents}

    def ask_for_numbers_again(self) -> None:
        """Number fields are blank when the form is shown again, so ask before they are lost."""
        for name in self._typed_numbers():
            self.add_error(name, gettext("Not saved yet. Type this number again."))

    def keep_numbers(self) -> None:
        """Carry the typed numbers through a conflict, so that saving again is enough."""
        if numbers := self._typed_numbers():
            content = json.dumps([self._person_id, numbers])
            self.pending_numbers = key_ring().encrypt(content.encode()).decode()
        text = gettext("The number that you typed, %(number)s, is kept for when you save again.")
        for name, number in numbers.items():
            self[name].help_text = text % {"number": mask(number)}

    def _typed_numbers(self) -> dict[str, str]:
        return {
            name: self.cleaned_data[name]
            for name, field in self.fields.items()
            if isinstance(field, DocumentNumberField) and self.cleaned_data.get(name)
        }

    def _restore_numbers(self, data: Any) -> None:
        try:
            person_id, numbers = json.loads(key_ring().decrypt(data["pending_numbers"]))
        except (InvalidToken, ValueError):
            person_id, numbers = None, None
        self._lost_numbers = not isinstance(numbers, dict) or person_id != self._person_id
        if not self._lost_numbers:
            for name, number in numbers.items():
                data[name] = data.get(name, "").strip() or number
            self.data = data

    def _fingerprints(self, documents: Documents) -> dict[str, str]:
        """A keyed hash of each document, by the key that `remove` takes."""
        contents = {
            PASSPORT: documents.passport and documents.passport.model_dump_json(),
            KNOWN_TRAVELER: documents.known_traveler_number,
            **{loyalty.airline: loyalty.number for loyalty in documents.loyalty},
            **{card.programme: card.number for card in documents.hotel_loyalty},
            NEEDS: " ".join(documents.needs),
        }
        salt = f"travelagent.documents.shown.{self._person_id}"
        return {
            key: salted_hmac(salt, content, algorithm="sha256").hexdigest()
            for key, content in contents.items()
            if content
        }

    def _refuse_unseen_changes(self, edited: Documents) -> None:
        """A document that changed after the page was opened is not replaced or removed unasked."""
        before, after = self._fingerprints(self._stored), self._fingerprints(edited)
        text = gettext(
            "%(document)s was changed since this page was opened, and is now %(number)s. "
            "Save again to replace or remove it."
        )
        for document in self.on_file:
            key = document.key
            if self.was_changed_meanwhile(key) and before[key] != after.get(key):
                details = {"document": document.label, "number": document.masked_number}
                self.add_error(None, forms.ValidationError(text, CONFLICT, details))

    def _passport(self, kept: Passport | None) -> Passport | None:
        entered = {
            part: self.cleaned_data[f"passport_{part}"] or (kept and getattr(kept, part))
            for part in ("number", "country", "expires_on")
        }
        is_removed = self._stored.passport and not entered["number"]
        if is_removed or not any(entered.values()):
            return None
        if missing := [part for part, value in entered.items() if not value]:
            for part in missing:
                message = gettext("A passport needs its number, its country and its expiry.")
                self.add_error(f"passport_{part}", message)
            return None
        passport = Passport.model_validate(entered)
        if passport != kept and passport.expires_on < self._today:
            self.add_error("passport_expires_on", gettext("This passport has expired."))
        return passport

    def _loyalty(self, kept: list[Loyalty]) -> tuple[Loyalty, ...]:
        airline, number = self.cleaned_data["loyalty_airline"], self.cleaned_data["loyalty_number"]
        others = [account for account in kept if account.airline != airline]
        if airline and not number:
            self.add_error("loyalty_number", gettext("Enter the number, or choose no airline."))
        elif number and not airline:
            self.add_error("loyalty_airline", gettext("Choose the airline that gave the number."))
        elif number and len(others) >= MAX_LOYALTY_NUMBERS:
            message = gettext("A profile holds up to %(limit)d loyalty numbers. Remove one first.")
            self.add_error("loyalty_airline", message % {"limit": MAX_LOYALTY_NUMBERS})
        elif number:
            return (*others, Loyalty(airline=airline, number=number))
        return tuple(kept)

    def _hotel_loyalty(self, kept: list[HotelLoyalty]) -> tuple[HotelLoyalty, ...]:
        programme, number = self.cleaned_data["hotel_programme"], self.cleaned_data["hotel_number"]
        if programme and not number:
            self.add_error("hotel_number", gettext("Enter the number, or choose no programme."))
        elif number and not programme:
            self.add_error("hotel_programme", gettext("Choose the programme that gave the number."))
        elif number:
            others = (card for card in kept if card.programme != programme)
            return (*others, HotelLoyalty(programme=programme, number=number))
        return tuple(kept)
