from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminIntegerFieldWidget

from policy.engine import Outcome, rules
from policy.forms import fields
from policy.forms.base import ACTIONS, CABINS, PRODUCTS, RuleForm

_SHORT_OF_HIDING = ACTIONS[:-1]


class MarginForm(RuleForm):
    rule_type = rules.MarginRule
    title = _("Margin over comparable prices")
    example = _("Up to 20% above the lowest fare within two hours.")

    product = fields.choice(_("Applies to"), PRODUCTS[:2])
    benchmark = fields.choice(
        _("Compared with"),
        [(benchmark.value, f"The {benchmark} price") for benchmark in rules.Benchmark],
        help_text=_("Among the search’s offers for the same dates that no other rule hides."),
    )
    percent = fields.number(_("Margin in percent"), most=1000)
    amount = fields.MoneyField(
        _("Margin as an amount"),
        required=False,
        help_text=_(
            "A ticket, or a night. With both, the larger holds; with neither, there is none."
        ),
    )
    window_hours = fields.number(
        _("Only flights within (hours)"),
        most=24,
        help_text=_("Of the times that the traveler asked for, or else of the flight’s own time."),
    )
    same_cabin = fields.flag(_("Leave out flights in a lower cabin"))

    def check(self, data: dict[str, Any]) -> None:
        flight_settings = data["window_hours"] is not None or data["same_cabin"]
        if flight_settings and data["product"] != rules.Product.FLIGHT:
            self.add_error("product", _("Hours and cabins apply to flights only."))


class AdvanceForm(RuleForm):
    rule_type = rules.AdvanceRule
    title = _("Advance purchase")
    example = _("Book at least 14 days ahead.")

    product = fields.choice(_("Applies to"), PRODUCTS)
    days = forms.IntegerField(
        label=_("Days ahead"),
        min_value=1,
        max_value=365,
        widget=UnfoldAdminIntegerFieldWidget,
    )


class RefundForm(RuleForm):
    rule_type = rules.RefundRule
    title = _("Refundability")
    example = _("Refundable rooms, where there is a choice.")

    product = fields.choice(_("Applies to"), PRODUCTS)
    refundable = fields.choice(
        _("Must be"),
        [("True", _("Refundable")), ("False", _("Non-refundable"))],
    )
    where_available = fields.flag(
        _("Only where there is a choice"),
        _("When the same flights or hotel are offered on those terms."),
    )


class BudgetForm(RuleForm):
    rule_type = rules.BudgetRule
    title = _("Trip budget")
    example = _("Approval above $1,000 of flights, or $4,000 in all.")

    product = fields.choice(_("Counts"), PRODUCTS)
    limit = fields.MoneyField(_("Budget"))
    per_traveler = fields.flag(_("For each traveler"))
    lifts_caps = fields.flag(
        _("In place of other price limits"),
        _("Fare caps, hotel caps and margins then do not apply to the trips in this rule’s scope."),
    )

    def check(self, data: dict[str, Any]) -> None:
        if data["lifts_caps"] and not any(data[field.name] for field in self.scope):
            self.add_error("lifts_caps", _("Say below which trips, or no cap would ever apply."))


class StayForm(RuleForm):
    rule_type = rules.StayRule
    title = _("Nights between the flights")
    example = _("No hotel night before landing or after flying home.")

    night_before = fields.flag(_("Allow the night before, when the flight lands before 6 a.m."))


class EveryBookingForm(RuleForm):
    rule_type = rules.EveryBookingRule
    title = _("Every booking")
    example = _("Whatever the department pays for needs approval.")

    product = fields.choice(_("Applies to"), PRODUCTS)
    action = fields.choice(_("For every such booking"), ACTIONS)


class QuestionForm(RuleForm):
    rule_type = rules.QuestionRule
    title = _("Question")
    example = _("“Could you go by train?” The answer is recorded.")

    text = fields.text(_("Question"), max_length=200)
    passing = fields.SemicolonListField(
        _("Answers within policy"),
        required=True,
        help_text=_("Separated by semicolons."),
    )
    failing = fields.SemicolonListField(_("Answers outside policy"))
    product = fields.choice(_("Asked before booking"), PRODUCTS)
    from_cabin = fields.choice(
        _("Only from this cabin up"),
        [("", _("Any cabin")), *CABINS[1:]],
        required=False,
    )
    action = fields.choice(_("After an answer outside policy"), ACTIONS)

    def check(self, data: dict[str, Any]) -> None:
        if data["from_cabin"] and data["product"] == rules.Product.HOTEL:
            self.add_error("from_cabin", _("Hotels have no cabins."))
        if {*map(str.casefold, data["passing"])} & {*map(str.casefold, data["failing"])}:
            self.add_error("failing", _("An answer cannot be both within and outside policy."))


class GroundForm(RuleForm):
    rule_type = rules.GroundRule
    title = _("Ground for an exception")
    example = _("Medical need allows a higher cabin, with approval.")

    name = fields.text(
        _("Ground"),
        max_length=80,
        help_text=_("As travelers will see it: Medical need"),
    )
    excuses = fields.checkboxes(
        _("Excuses the rules on"),
        [(subject.value, subject.label.capitalize()) for subject in rules.Subject],
    )
    up_to_cabin = fields.choice(
        _("Up to this cabin"),
        [("", _("Any cabin")), *CABINS[1:]],
        required=False,
    )
    evidence = fields.text(
        _("Evidence"),
        max_length=120,
        required=False,
        help_text=_("What the approver should ask to see: a doctor’s letter"),
    )
    action = fields.choice(
        _("When the traveler claims it"),
        [(Outcome.ALLOWED.value, _("Allow it")), *_SHORT_OF_HIDING],
    )
