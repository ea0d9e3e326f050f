from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from unfold import widgets

from policy.engine import Outcome, rules
from policy.engine.fares import FareType
from policy.forms import fields
from policy.forms.base import CABINS, RuleForm
from travelagent.domain.offers import Cabin

STANCES = [
    (rules.Stance.PREFER.value, gettext_lazy("Preferred: shown first, and nothing else follows")),
    (rules.Stance.REQUIRE.value, gettext_lazy("Required: any other breaks the rule")),
    (rules.Stance.BLOCK.value, gettext_lazy("Blocked: these break the rule")),
]


class CabinForm(RuleForm):
    rule_type = rules.CabinRule
    title = gettext_lazy("Cabin")
    example = gettext_lazy("Economy, or business when a flight is over 8 hours.")

    cabin = fields.choice(gettext_lazy("Highest cabin"), CABINS)
    premium_hours = fields.number(
        gettext_lazy("Premium economy above (hours)"),
        most=72,
        help_text=gettext_lazy("Leave empty for never."),
    )
    premium_overnight_hours = fields.number(
        gettext_lazy("Premium economy overnight above (hours)"),
        most=72,
        help_text=gettext_lazy("Overnight is under way at 2 a.m., by the clock of either end."),
    )
    business_hours = fields.number(gettext_lazy("Business above (hours)"), most=72)
    business_overnight_hours = fields.number(
        gettext_lazy("Business overnight above (hours)"), most=72
    )
    measure = fields.choice(
        gettext_lazy("The hours are those of"),
        [
            (rules.Measure.SEGMENT.value, gettext_lazy("The longest single flight")),
            (
                rules.Measure.JOURNEY.value,
                gettext_lazy("The whole journey one way, stops included"),
            ),
        ],
    )
    upgrade_needs_approval = fields.flag(gettext_lazy("The higher cabin still needs approval"))

    def check(self, data: dict[str, Any]) -> None:
        mild = data["action"] in (Outcome.WARNING, Outcome.NEEDS_REASON)
        if mild and data["upgrade_needs_approval"]:
            self.add_error("action", _("Breaking the rule would be easier than keeping to it."))
        for prefix, cabin in (("premium", Cabin.PREMIUM_ECONOMY), ("business", Cabin.BUSINESS)):
            for name in (f"{prefix}_hours", f"{prefix}_overnight_hours"):
                if data[name] is not None and cabin.rank <= Cabin(data["cabin"]).rank:
                    self.add_error(name, _("The highest cabin already allows this on any flight."))


class FareCapForm(RuleForm):
    rule_type = rules.FareCapRule
    title = gettext_lazy("Fare cap")
    example = gettext_lazy("Up to $600 a segment, or $1,500 a trip.")

    limit = fields.MoneyField(
        gettext_lazy("Cap"), help_text=gettext_lazy("For each traveler, taxes included.")
    )
    per = fields.choice(
        gettext_lazy("For each"),
        [
            (
                rules.FareBasis.SEGMENT.value,
                gettext_lazy("Segment: the fare divided by the number of flights"),
            ),
            (rules.FareBasis.TRIP.value, gettext_lazy("Trip: the whole fare")),
        ],
    )


class FareTypeForm(RuleForm):
    rule_type = rules.FareTypeRule
    title = gettext_lazy("Fare type")
    example = gettext_lazy("No basic fares, or no fully flexible ones.")

    barred = fields.checkboxes(
        gettext_lazy("Fares to avoid"), [(fare.value, fare.capitalize()) for fare in FareType]
    )


class ExtrasForm(RuleForm):
    rule_type = rules.ExtrasRule
    title = gettext_lazy("Seats and bags")
    example = gettext_lazy("A seat up to $30, and one added bag each way.")

    seat_limit = fields.MoneyField(
        gettext_lazy("Most for a seat"),
        required=False,
        help_text=gettext_lazy("On one flight. 0 allows only free seats."),
    )
    most_bags = forms.IntegerField(
        label=gettext_lazy("Most bags added each way"),
        help_text=gettext_lazy("Besides those that the fare includes. 0 allows none."),
        required=False,
        min_value=0,
        max_value=9,
        widget=widgets.UnfoldAdminIntegerFieldWidget,
    )
    limit = fields.MoneyField(
        gettext_lazy("Most for all the seats and bags of a ticket"), required=False
    )

    def check(self, data: dict[str, Any]) -> None:
        # Zero is a limit here, which `one_of` would take for an empty field.
        if all(data[name] is None for name in ("seat_limit", "most_bags", "limit")):
            raise ValidationError(_("Fill in at least one limit."))


class AirlineForm(RuleForm):
    rule_type = rules.AirlineRule
    title = gettext_lazy("Airlines")
    example = gettext_lazy("Prefer, require or block them, by name or nationality.")
    one_of = ("airlines", "nationalities")

    airlines = fields.AirlinesField(
        gettext_lazy("Airlines"), help_text=gettext_lazy("Names or codes: United, BA")
    )
    nationalities = fields.CountriesField(
        gettext_lazy("Airlines of these countries"),
        help_text=gettext_lazy("The flight number on the ticket decides."),
    )
    stance = fields.choice(gettext_lazy("They are"), STANCES)
