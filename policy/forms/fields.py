"""Form fields that parse a travel manager's input into the engine's values."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from babel.numbers import get_currency_precision
from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from unfold import widgets

from policy.currencies import validate_currency
from policy.engine import wording
from policy.engine.caps import Locality
from policy.imports.geography import find_cities, find_country, find_state
from travelagent.domain.airlines import airline_name, find_airline
from travelagent.domain.money import Money
from travelagent.domain.spelling import name_key
from travelagent.locales import Text

MAX_ITEMS = 100
MAX_ITEM_LENGTH = 80


def choice(label: Text, choices: Iterable[tuple[str, Text]], **options: Any) -> forms.Field:
    """A drop-down list whose empty value is None."""
    return forms.TypedChoiceField(
        label=label,
        choices=list(choices),
        empty_value=None,
        widget=widgets.UnfoldAdminSelectWidget,
        **options,
    )


def checkboxes(label: Text, choices: Iterable[tuple[str, Text]], **options: Any) -> forms.Field:
    widget = widgets.UnfoldAdminCheckboxSelectMultipleWidget
    return forms.MultipleChoiceField(label=label, choices=list(choices), widget=widget, **options)


def flag(label: Text, help_text: Text = "") -> forms.Field:
    widget = widgets.UnfoldBooleanWidget
    return forms.BooleanField(label=label, help_text=help_text, required=False, widget=widget)


def text(label: Text, **options: Any) -> forms.Field:
    return forms.CharField(label=label, widget=widgets.UnfoldAdminTextInputWidget, **options)


def number(label: Text, *, least: int = 0, most: int, help_text: Text = "") -> forms.Field:
    """Optional, with up to two decimals."""
    return forms.DecimalField(
        label=label,
        help_text=help_text,
        required=False,
        min_value=least,
        max_value=most,
        decimal_places=2,
        widget=widgets.UnfoldAdminDecimalFieldWidget,
    )


class MoneyWidget(forms.MultiWidget):
    template_name = "policy/widgets/money.html"

    def __init__(self) -> None:
        super().__init__(
            {
                "": widgets.UnfoldAdminDecimalFieldWidget({"step": "any", "min": "0"}),
                "currency": widgets.UnfoldAdminTextInputWidget({"aria-label": _("Currency")}),
            }
        )

    def id_for_label(self, id_: str) -> str:
        return f"{id_}_0"

    def decompress(self, value: Money | None) -> list[str | None]:
        if value is None:
            return [None, settings.COMPANY_CURRENCY]
        return [str(value.amount) if value.amount % 1 else f"{value.amount:.0f}", value.currency]


class MoneyField(forms.MultiValueField):
    def __init__(self, label: Text, *, required: bool = True, help_text: Text = "") -> None:
        parts = [
            forms.DecimalField(required=False, min_value=0, max_digits=15),
            forms.CharField(required=False, max_length=3),
        ]
        super().__init__(
            parts,
            label=label,
            required=required,
            help_text=help_text,
            require_all_fields=False,
            widget=MoneyWidget,
        )

    def compress(self, data_list: Sequence[Any]) -> Money | None:
        amount: Decimal | None = data_list[0] if data_list else None
        if amount is None:
            if self.required:
                raise ValidationError(_("Enter an amount."))
            return None
        currency = data_list[1].upper() or settings.COMPANY_CURRENCY
        validate_currency(currency)
        if amount != round(amount, places := get_currency_precision(currency)):
            raise ValidationError(f"{currency} has {wording.counted(places, 'decimal')}.")
        return Money.of(amount, currency)


class ListField(forms.Field):
    """Several names in one box."""

    widget = widgets.UnfoldAdminTextInputWidget
    separator = ", "
    splitter = re.compile(r"[,;\n]")

    def __init__(self, label: Text, *, required: bool = False, help_text: Text = "") -> None:
        super().__init__(label=label, required=required, help_text=help_text)

    def read(self, name: str) -> Any:
        return name

    def write(self, item: Any) -> str:
        return str(item)

    def prepare_value(self, value: Any) -> Any:
        return self.separator.join(map(self.write, value)) if isinstance(value, tuple) else value

    def to_python(self, value: str | None) -> tuple[Any, ...]:
        names = [name for part in self.splitter.split(value or "") if (name := part.strip())]
        if len(names) > MAX_ITEMS or any(len(name) > MAX_ITEM_LENGTH for name in names):
            raise ValidationError(
                _("List up to %(limit)s, of up to %(other_limit)s characters.")
                % {"limit": MAX_ITEMS, "other_limit": MAX_ITEM_LENGTH}
            )
        if odd := next((name for name in names if not (name_key(name) and name.isprintable())), ""):
            raise ValidationError(f"{odd!r} is not a name.")
        return tuple(dict.fromkeys(map(self.read, names)))


class SemicolonListField(ListField):
    separator = "; "
    splitter = re.compile(r"[;\n]")


class AirlinesField(ListField):
    def read(self, name: str) -> str:
        if code := find_airline(name):
            return code
        if re.fullmatch(r"[A-Za-z0-9]{2}", name):
            return name.upper()
        raise ValidationError(
            _("No airline called %(name)s is known. Give its two-letter IATA code.")
            % {"name": name}
        )

    def write(self, item: str) -> str:
        return airline_name(item)


class CountriesField(ListField):
    def read(self, name: str) -> str:
        if code := find_country(name):
            return code
        raise ValidationError(_("No country called %(name)s is known.") % {"name": name})

    def write(self, item: str) -> str:
        name = wording.territory(item).removeprefix("the ")
        # The state of Georgia is written as its code, since its name is read as the country.
        return name if self._reads_as(name, item) else item

    def _reads_as(self, name: str, code: str) -> bool:
        try:
            return self.read(name) == code
        except ValidationError:
            return False


class TerritoriesField(CountriesField):
    """Countries, US states and Canadian provinces."""

    def read(self, name: str) -> str:
        if not find_country(name) and (state := find_state(name)):
            return "-".join(state)
        return super().read(name)


class CitiesField(SemicolonListField):
    def read(self, name: str) -> Locality:
        match find_cities(name):
            case [city]:
                return city
            case []:
                raise ValidationError(
                    _("No city called %(name)s is known. Separate several cities with semicolons.")
                    % {"name": name}
                )
            case cities:
                readings = wording.listed(f"“{self.write(city)}”" for city in cities)
                raise ValidationError(
                    _("Which %(name)s is meant: %(readings)s?")
                    % {"name": name, "readings": readings}
                )

    def write(self, item: Locality) -> str:
        state = item.region if item.country in ("US", "CA") else None
        return f"{item.city}, {state or wording.territory(item.country).removeprefix('the ')}"
