from typing import Any

from django import forms
from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminFileFieldWidget

from policy.engine import rules
from policy.engine.rules import AnyRule
from policy.forms import fields
from policy.forms.base import RuleForm
from policy.forms.flights import STANCES
from policy.imports import gsa
from policy.imports.hotel_caps import CapFile, read_hotel_caps
from policy.models import Rule
from travelagent.sheets import MAX_BYTES, UnreadableFileError


class NightlyForm(RuleForm):
    with_tax = fields.flag(
        _("The cap includes tax"),
        _("And any fees that the hotel collects itself."),
    )
    with_breakfast = fields.flag(_("The cap includes breakfast"))
    breakfast_value = fields.MoneyField(
        _("Breakfast is worth"),
        required=False,
        help_text=_(
            "Added to a rate without breakfast, or taken off a rate with it, to match the "
            "cap. Left empty, rates are compared as they are."
        ),
    )
    by_hotel_city = fields.flag(
        _("Go by the hotel’s own city"),
        _("Otherwise the cap is that of the trip’s destination."),
    )
    market_lifts = fields.flag(
        _("Let an expensive market lift the cap"),
        _("To the median rate of the search, when that is higher."),
    )


class HotelCapForm(NightlyForm):
    rule_type = rules.HotelCapRule
    title = _("Hotel cap")
    example = _("Up to £200 a night in London, tax and breakfast included.")
    field_order = ["limit", "cities"]

    limit = fields.MoneyField(_("Cap for a night"))
    cities = fields.CitiesField(
        _("Only in these cities"),
        help_text=_("Separated by semicolons: London; Portland, Maine"),
    )


class CapTableForm(NightlyForm):
    """An upload is first shown as a preview, and saved when `checked` posts its rates back."""

    rule_type = rules.CapTableRule
    title = _("Table of hotel caps")
    example = _("Import caps by place and season: GSA’s workbook, or your own.")
    field_order = ["file", "name"]

    file = forms.FileField(
        required=False,
        widget=UnfoldAdminFileFieldWidget,
        help_text="GSA’s per diem workbook as published, or a spreadsheet or CSV file with the "
        "columns place, amount and currency, and if you like region, country, start and end.",
    )
    checked = forms.CharField(required=False, widget=forms.HiddenInput)
    name = fields.text(_("Name of the table"), max_length=80, required=False)

    imported: CapFile | None = None

    def clean_file(self) -> None:
        if upload := self.cleaned_data["file"]:
            try:
                data = upload.read(MAX_BYTES + 1)
                self.imported = read_hotel_caps(data, currency=settings.COMPANY_CURRENCY)
            except UnreadableFileError as error:
                raise ValidationError([_("Nothing was imported."), *error.problems]) from error

    def clean_checked(self) -> None:
        if (token := self.cleaned_data["checked"]) and not self.files:
            try:
                self.imported = CapFile.model_validate(signing.loads(token, salt=self.kind()))
            except signing.BadSignature:
                self.add_error("file", _("The preview was damaged. Choose the file again."))

    def check(self, data: dict[str, Any]) -> None:
        if not (self.imported or self.rule):
            self.add_error("file", _("Choose a file."))
        # Next year's file as a second table would leave the expired one in force beside it.
        elif Rule.cap_tables(self._name()).exclude(pk=self.rule.id if self.rule else 0).exists():
            self.add_error(
                "name",
                _(
                    "There is a table called “%(name)s”. To update it, open its rule and "
                    "choose the file there. For a second table, give another name."
                )
                % {"name": self._name()},
            )

    def for_confirmation(self) -> "CapTableForm":
        """The same form again, carrying the file's rates in place of the file."""
        assert self.imported is not None
        data = self.data.copy()  # type: ignore[attr-defined]
        data["checked"] = signing.dumps(self.imported.to_json(), salt=self.kind(), compress=True)
        data["name"] = self._name()
        if self.imported.from_gsa and not self.rule:
            # GSA's lodging rates are before tax.
            data.pop("with_tax", None)
        return CapTableForm(data, rule=self.rule)

    def build(self, **values: Any) -> AnyRule:
        caps = self.rule.caps if isinstance(self.rule, rules.CapTableRule) else ()
        caps = self.imported.added_to(caps) if self.imported else caps
        return super().build(name=self._name(), caps=caps, **values)

    def _name(self) -> str:
        from_gsa = self.imported and self.imported.from_gsa
        return self.cleaned_data["name"] or (gsa.TABLE_NAME if from_gsa else str(_("Hotel caps")))


class RoomForm(RuleForm):
    rule_type = rules.RoomRule
    title = _("Room and property type")
    example = _("No suites, and no private apartments.")
    one_of = ("barred", "required", "barred_properties")

    barred = fields.ListField(
        _("Rooms to avoid"),
        help_text=_("Words in a room’s name: suite, deluxe"),
    )
    required = fields.ListField(
        _("Rooms to book"),
        help_text=_("A room’s name must have one of these: standard, single"),
    )
    barred_properties = fields.ListField(
        _("Places to avoid"),
        help_text=_("Words in a property’s or room’s name: apartment, hostel"),
    )


class StarsForm(RuleForm):
    rule_type = rules.StarsRule
    title = _("Stars")
    example = _("Three to four stars.")
    one_of = ("fewest", "most")

    fewest = fields.number(_("Fewest stars"), least=1, most=5)
    most = fields.number(_("Most stars"), least=1, most=5)

    def check(self, data: dict[str, Any]) -> None:
        if data["fewest"] and data["most"] and data["fewest"] > data["most"]:
            self.add_error("most", _("This is below the fewest."))


class HotelChainForm(RuleForm):
    rule_type = rules.HotelChainRule
    title = _("Hotels and chains")
    example = _("Prefer, require or block them by name.")

    names = fields.ListField(
        _("Names"),
        required=True,
        help_text=_("Looked for in the hotel’s name and its chain’s."),
    )
    stance = fields.choice(_("They are"), STANCES)
