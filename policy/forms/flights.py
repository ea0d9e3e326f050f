from typing import Any

from policy.engine import Outcome, rules
from policy.engine.fares import FareType
from policy.forms import fields
from policy.forms.base import CABINS, RuleForm
from travelagent.domain.offers import Cabin

STANCES = [
    (rules.Stance.PREFER.value, "Preferred: shown first, and nothing else follows"),
    (rules.Stance.REQUIRE.value, "Required: any other breaks the rule"),
    (rules.Stance.BLOCK.value, "Blocked: these break the rule"),
]


class CabinForm(RuleForm):
    rule_type = rules.CabinRule
    title = "Cabin"
    example = "Economy, or business when a flight is over 8 hours."

    cabin = fields.choice("Highest cabin", CABINS)
    premium_hours = fields.number(
        "Premium economy above (hours)", most=72, help_text="Leave empty for never."
    )
    premium_overnight_hours = fields.number(
        "Premium economy overnight above (hours)",
        most=72,
        help_text="Overnight is under way at 2 a.m., by the clock of either end.",
    )
    business_hours = fields.number("Business above (hours)", most=72)
    business_overnight_hours = fields.number("Business overnight above (hours)", most=72)
    measure = fields.choice(
        "The hours are those of",
        [
            (rules.Measure.SEGMENT.value, "The longest single flight"),
            (rules.Measure.JOURNEY.value, "The whole journey one way, stops included"),
        ],
    )
    upgrade_needs_approval = fields.flag("The higher cabin still needs approval")

    def check(self, data: dict[str, Any]) -> None:
        mild = data["action"] in (Outcome.WARNING, Outcome.NEEDS_REASON)
        if mild and data["upgrade_needs_approval"]:
            self.add_error("action", "Breaking the rule would be easier than keeping to it.")
        for prefix, cabin in (("premium", Cabin.PREMIUM_ECONOMY), ("business", Cabin.BUSINESS)):
            for name in (f"{prefix}_hours", f"{prefix}_overnight_hours"):
                if data[name] is not None and cabin.rank <= Cabin(data["cabin"]).rank:
                    self.add_error(name, "The highest cabin already allows this on any flight.")


class FareCapForm(RuleForm):
    rule_type = rules.FareCapRule
    title = "Fare cap"
    example = "Up to $600 a segment, or $1,500 a trip."

    limit = fields.MoneyField("Cap", help_text="For each traveler, taxes included.")
    per = fields.choice(
        "For each",
        [
            (rules.FareBasis.SEGMENT.value, "Segment: the fare divided by the number of flights"),
            (rules.FareBasis.TRIP.value, "Trip: the whole fare"),
        ],
    )


class FareTypeForm(RuleForm):
    rule_type = rules.FareTypeRule
    title = "Fare type"
    example = "No basic fares, or no fully flexible ones."

    barred = fields.checkboxes("Fares to avoid", [(t.value, t.capitalize()) for t in FareType])


class AirlineForm(RuleForm):
    rule_type = rules.AirlineRule
    title = "Airlines"
    example = "Prefer, require or block them, by name or nationality."
    one_of = ("airlines", "nationalities")

    airlines = fields.AirlinesField("Airlines", help_text="Names or codes: United, BA")
    nationalities = fields.CountriesField(
        "Airlines of these countries", help_text="The flight number on the ticket decides."
    )
    stance = fields.choice("They are", STANCES)
