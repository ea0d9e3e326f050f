from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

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
