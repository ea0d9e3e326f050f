from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from unfold.widgets import UnfoldAdminIntegerFieldWidget

from policy.engine import Outcome, rules
from policy.forms import fields
from policy.forms.base import ACTIONS, CABINS, PRODUCTS, RuleForm

_SHORT_OF_HIDING = ACTIONS[:-1]


class MarginForm(RuleForm):
    rule_type = rules.MarginRule
    title = gettext_lazy("Margin over comparable prices")
    example = gettext_lazy("Up to 20% above the lowest fare within two hours.")

    product = fields.choice(gettext_lazy("Applies to"), PRODUCTS[:2])
    benchmark = fields.choice(
        gettext_lazy("Compared with"),
        [(benchmark.value, f"The {benchmark} price") for benchmark in rules.Benchmark],
        help_text=gettext_lazy(
            "Among the search’s offers for the same dates that no other rule hides."
        ),
    )
    percent = fields.number(gettext_lazy("Margin in percent"), most=1000)
    amount = fields.MoneyField(
        gettext_lazy("Margin as an amount"),
        required=False,
        help_text=gettext_lazy(
            "A ticket, or a night. With both, the larger holds; with neither, there is none."
        ),
    )
    window_hours = fields.number(
        gettext_lazy("Only flights within (hours)"),
        most=24,
        help_text=gettext_lazy(
            "Of the times that the traveler asked for, or else of the flight’s own time."
        ),
    )
    same_cabin = fields.flag(gettext_lazy("Leave out flights in a lower cabin"))

    def check(self, data: dict[str, Any]) -> None:
        flight_settings = data["window_hours"] is not None or data["same_cabin"]
        if flight_settings and data["product"] != rules.Product.FLIGHT:
            self.add_error("product", _("Hours and cabins apply to flights only."))


class AdvanceForm(RuleForm):
    rule_type = rules.AdvanceRule
    title = gettext_lazy("Advance purchase")
    example = gettext_lazy("Book at least 14 days ahead.")

    product = fields.choice(gettext_lazy("Applies to"), PRODUCTS)
    days = forms.IntegerField(
        label=gettext_lazy("Days ahead"),
        min_value=1,
        max_value=365,
        widget=UnfoldAdminIntegerFieldWidget,
    )


class RefundForm(RuleForm):
    rule_type = rules.RefundRule
    title = gettext_lazy("Refundability")
    example = gettext_lazy("Refundable rooms, where there is a choice.")

    product = fields.choice(gettext_lazy("Applies to"), PRODUCTS)
    refundable = fields.choice(
        gettext_lazy("Must be"),
        [("True", gettext_lazy("Refundable")), ("False", gettext_lazy("Non-refundable"))],
    )
    where_available = fields.flag(
        gettext_lazy("Only where there is a choice"),
        gettext_lazy("When the same flights or hotel are offered on those terms."),
    )


class BudgetForm(RuleForm):
    rule_type = rules.BudgetRule
    title = gettext_lazy("Trip budget")
    example = gettext_lazy("Approval above $1,000 of flights, or $4,000 in all.")

    product = fields.choice(gettext_lazy("Counts"), PRODUCTS)
    limit = fields.MoneyField(gettext_lazy("Budget"))
    per_traveler = fields.flag(gettext_lazy("For each traveler"))
    lifts_caps = fields.flag(
        gettext_lazy("In place of other price limits"),
        gettext_lazy(
            "Fare caps, hotel caps and margins then do not apply to the trips in this rule’s scope."
        ),
    )

    def check(self, data: dict[str, Any]) -> None:
        if data["lifts_caps"] and not any(data[field.name] for field in self.scope):
            self.add_error("lifts_caps", _("Say below which trips, or no cap would ever apply."))


class StayForm(RuleForm):
    rule_type = rules.StayRule
    title = gettext_lazy("Nights between the flights")
    example = gettext_lazy("No hotel night before landing or after flying home.")

    night_before = fields.flag(
        gettext_lazy("Allow the night before, when the flight lands before 6 a.m.")
    )


class EveryBookingForm(RuleForm):
    rule_type = rules.EveryBookingRule
    title = gettext_lazy("Every booking")
    example = gettext_lazy("Whatever the department pays for needs approval.")

    product = fields.choice(gettext_lazy("Applies to"), PRODUCTS)
    action = fields.choice(gettext_lazy("For every such booking"), ACTIONS)


class QuestionForm(RuleForm):
    rule_type = rules.QuestionRule
    title = gettext_lazy("Question")
    example = gettext_lazy("“Could you go by train?” The answer is recorded.")

    text = fields.text(gettext_lazy("Question"), max_length=200)
    passing = fields.SemicolonListField(
        gettext_lazy("Answers within policy"),
        required=True,
        help_text=gettext_lazy("Separated by semicolons."),
    )
    failing = fields.SemicolonListField(gettext_lazy("Answers outside policy"))
    product = fields.choice(gettext_lazy("Asked before booking"), PRODUCTS)
    from_cabin = fields.choice(
        gettext_lazy("Only from this cabin up"),
        [("", gettext_lazy("Any cabin")), *CABINS[1:]],
        required=False,
    )
    action = fields.choice(gettext_lazy("After an answer outside policy"), ACTIONS)

    def check(self, data: dict[str, Any]) -> None:
        if data["from_cabin"] and data["product"] == rules.Product.HOTEL:
            self.add_error("from_cabin", _("Hotels have no cabins."))
        if {*map(str.casefold, data["passing"])} & {*map(str.casefold, data["failing"])}:
            self.add_error("failing", _("An answer cannot be both within and outside policy."))


class GroundForm(RuleForm):
    rule_type = rules.GroundRule
    title = gettext_lazy("Ground for an exception")
    example = gettext_lazy("Medical need allows a higher cabin, with approval.")

    name = fields.text(
        gettext_lazy("Ground"),
        max_length=80,
        help_text=gettext_lazy("As travelers will see it: Medical need"),
    )
    excuses = fields.checkboxes(
        gettext_lazy("Excuses the rules on"),
        [(subject.value, subject.label.capitalize()) for subject in rules.Subject],
    )
    up_to_cabin = fields.choice(
        gettext_lazy("Up to this cabin"),
        [("", gettext_lazy("Any cabin")), *CABINS[1:]],
        required=False,
    )
    evidence = fields.text(
        gettext_lazy("Evidence"),
        max_length=120,
        required=False,
        help_text=gettext_lazy("What the approver should ask to see: a doctor’s letter"),
    )
    action = fields.choice(
        gettext_lazy("When the traveler claims it"),
        [(Outcome.ALLOWED.value, gettext_lazy("Allow it")), *_SHORT_OF_HIDING],
    )
