from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from policy.engine import Outcome, rules
from policy.engine.fares import FareType
from policy.forms import fields
from policy.forms.base import CABINS, RuleForm
from travelagent.domain.offers import Cabin

STANCES = [
    (rules.Stance.PREFER.value, _("Preferred: shown first, and nothing else follows")),
    (rules.Stance.REQUIRE.value, _("Required: any other breaks the rule")),
    (rules.Stance.BLOCK.value, _("Blocked: these break the rule")),
]


class CabinForm(RuleForm):
    rule_type = rules.CabinRule
    title = _("Cabin")
    example = _("Economy, or business when a flight is over 8 hours.")

    cabin = fields.choice(_("Highest cabin"), CABINS)
    premium_hours = fields.number(
        _("Premium economy above (hours)"),
        most=72,
        help_text=_("Leave empty for never."),
    )
    premium_overnight_hours = fields.number(
        _("Premium economy overnight above (hours)"),
        most=72,
        help_text=_("Overnight is under way at 2 a.m., by the clock of either end."),
    )
    business_hours = fields.number(_("Business above (hours)"), most=72)
    business_overnight_hours = fields.number(_("Business overnight above (hours)"), most=72)
    measure = fields.choice(
        _("The hours are those of"),
        [
            (rules.Measure.SEGMENT.value, _("The longest single flight")),
            (rules.Measure.JOURNEY.value, _("The whole journey one way, stops included")),
        ],
    )
    upgrade_needs_approval = fields.flag(_("The higher cabin still needs approval"))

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
    title = _("Fare cap")
    example = _("Up to $600 a segment, or $1,500 a trip.")

    limit = fields.MoneyField(_("Cap"), help_text=_("For each traveler, taxes included."))
    per = fields.choice(
        _("For each"),
        [
            (
                rules.FareBasis.SEGMENT.value,
                _("Segment: the fare divided by the number of flights"),
            ),
            (rules.FareBasis.TRIP.value, _("Trip: the whole fare")),
        ],
    )


class FareTypeForm(RuleForm):
    rule_type = rules.FareTypeRule
    title = _("Fare type")
    example = _("No basic fares, or no fully flexible ones.")

    barred = fields.checkboxes(
        _("Fares to avoid"), [(fare.value, fare.capitalize()) for fare in FareType]
    )


class ExtrasForm(RuleForm):
    rule_type = rules.ExtrasRule
    title = _("Seats and bags")
    example = _("A seat up to $30, and one added bag each way.")

    seat_limit = fields.MoneyField(
        _("Most for a seat"),
        required=False,
        help_text=_("On one flight. 0 allows only free seats."),
    )
    most_bags = forms.IntegerField(
        label=_("Most bags added each way"),
        help_text=_("Besides those that the fare includes. 0 allows none."),
        required=False,
        min_value=0,
        max_value=9,
        widget=widgets.UnfoldAdminIntegerFieldWidget,
    )
    limit = fields.MoneyField(_("Most for all the seats and bags of a ticket"), required=False)

    def check(self, data: dict[str, Any]) -> None:
        # Zero is a limit here, which `one_of` would take for an empty field.
        if all(data[name] is None for name in ("seat_limit", "most_bags", "limit")):
            raise ValidationError(_("Fill in at least one limit."))


class AirlineForm(RuleForm):
    rule_type = rules.AirlineRule
    title = _("Airlines")
    example = _("Prefer, require or block them, by name or nationality.")
    one_of = ("airlines", "nationalities")

    airlines = fields.AirlinesField(_("Airlines"), help_text=_("Names or codes: United, BA"))
    nationalities = fields.CountriesField(
        _("Airlines of these countries"),
        help_text=_("The flight number on the ticket decides."),
    )
    stance = fields.choice(_("They are"), STANCES)
