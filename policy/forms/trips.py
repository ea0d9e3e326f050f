from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminIntegerFieldWidget

from policy.engine import Outcome, rules
from policy.forms import fields
from policy.forms.base import ACTIONS, CABINS, PRODUCTS, RuleForm

_SHORT_OF_HIDING = ACTIONS[:-1]


class MarginForm(RuleForm):
    rule_type = rules.MarginRule
    title = "Margin over comparable prices"
    example = "Up to 20% above the lowest fare within two hours."

    product = fields.choice("Applies to", PRODUCTS[:2])
    benchmark = fields.choice(
        "Compared with",
        [(each.value, f"The {each} price") for each in rules.Benchmark],
        help_text="Among the search’s offers for the same dates that no other rule hides.",
    )
    percent = fields.number("Margin in percent", most=1000)
    amount = fields.MoneyField(
        "Margin as an amount",
        required=False,
        help_text="A ticket, or a night. With both, the larger holds; with neither, there is none.",
    )
    window_hours = fields.number(
        "Only flights within (hours)",
        most=24,
        help_text="Of the times that the traveler asked for, or else of the flight’s own time.",
    )
    same_cabin = fields.flag("Leave out flights in a lower cabin")

    def check(self, data: dict[str, Any]) -> None:
        flight_settings = data["window_hours"] is not None or data["same_cabin"]
        if flight_settings and data["product"] != rules.Product.FLIGHT:
            self.add_error("product", "Hours and cabins apply to flights only.")


class AdvanceForm(RuleForm):
    rule_type = rules.AdvanceRule
    title = "Advance purchase"
    example = "Book at least 14 days ahead."

    product = fields.choice("Applies to", PRODUCTS)
    days = forms.IntegerField(
        label="Days ahead", min_value=1, max_value=365, widget=UnfoldAdminIntegerFieldWidget
    )


class RefundForm(RuleForm):
    rule_type = rules.RefundRule
    title = "Refundability"
    example = "Refundable rooms, where there is a choice."

    product = fields.choice("Applies to", PRODUCTS)
    refundable = fields.choice("Must be", [("True", "Refundable"), ("False", "Non-refundable")])
    where_available = fields.flag(
        "Only where there is a choice", "When the same flights or hotel are offered on those terms."
    )


class BudgetForm(RuleForm):
    rule_type = rules.BudgetRule
    title = "Trip budget"
    example = "Approval above $1,000 of flights, or $4,000 in all."

    product = fields.choice("Counts", PRODUCTS)
    limit = fields.MoneyField("Budget")
    per_traveler = fields.flag("For each traveler")
    lifts_caps = fields.flag(
        "In place of other price limits",
        "Fare caps, hotel caps and margins then do not apply to the trips in this rule’s scope.",
    )

    def check(self, data: dict[str, Any]) -> None:
        if data["lifts_caps"] and not any(data[field.name] for field in self.scope):
            self.add_error("lifts_caps", "Say below which trips, or no cap would ever apply.")


class StayForm(RuleForm):
    rule_type = rules.StayRule
    title = "Nights between the flights"
    example = "No hotel night before landing or after flying home."

    night_before = fields.flag("Allow the night before, when the flight lands before 6 a.m.")


class EveryBookingForm(RuleForm):
    rule_type = rules.EveryBookingRule
    title = "Every booking"
    example = "Whatever the department pays for needs approval."

    product = fields.choice("Applies to", PRODUCTS)
    action = fields.choice("For every such booking", ACTIONS)


class QuestionForm(RuleForm):
    rule_type = rules.QuestionRule
    title = "Question"
    example = "“Could you go by train?” The answer is recorded."

    text = fields.text("Question", max_length=200)
    passing = fields.AnswersField(
        "Answers within policy", required=True, help_text="Separated by semicolons."
    )
    failing = fields.AnswersField("Answers outside policy")
    product = fields.choice("Asked before booking", PRODUCTS)
    from_cabin = fields.choice(
        "Only from this cabin up", [("", "Any cabin"), *CABINS[1:]], required=False
    )
    action = fields.choice("After an answer outside policy", ACTIONS)

    def check(self, data: dict[str, Any]) -> None:
        if data["from_cabin"] and data["product"] == rules.Product.HOTEL:
            self.add_error("from_cabin", "Hotels have no cabins.")
        if {*map(str.casefold, data["passing"])} & {*map(str.casefold, data["failing"])}:
            self.add_error("failing", "An answer cannot be both within and outside policy.")


class GroundForm(RuleForm):
    rule_type = rules.GroundRule
    title = "Ground for an exception"
    example = "Medical need allows a higher cabin, with approval."

    name = fields.text("Ground", max_length=80, help_text="As travelers will see it: Medical need")
    excuses = fields.checkboxes(
        "Excuses the rules on", [(each.value, each.label.capitalize()) for each in rules.Subject]
    )
    up_to_cabin = fields.choice(
        "Up to this cabin", [("", "Any cabin"), *CABINS[1:]], required=False
    )
    evidence = fields.text(
        "Evidence",
        max_length=120,
        required=False,
        help_text="What the approver should ask to see: a doctor’s letter",
    )
    action = fields.choice(
        "When the traveler claims it", [(Outcome.ALLOWED.value, "Allow it"), *_SHORT_OF_HIDING]
    )
