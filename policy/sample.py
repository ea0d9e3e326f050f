"""The sample company's policy, which the demo starts with."""

from django.db import transaction

from policy.engine import Outcome
from policy.engine.rules import (
    AirlineRule,
    AnyRule,
    BudgetRule,
    CabinRule,
    FareCapRule,
    HotelCapRule,
    Product,
    Stance,
)
from policy.models import Rule, Settings, Version
from policy.publishing import lock_draft, publish
from travelagent.domain.money import Money

SAMPLE_ALLOWANCE = 2500
SAMPLE_RULES: tuple[AnyRule, ...] = (
    CabinRule(action=Outcome.HIDDEN),
    FareCapRule(limit=Money.of(600, "USD"), action=Outcome.HIDDEN),
    HotelCapRule(limit=Money.of(350, "USD"), action=Outcome.HIDDEN),
    AirlineRule(stance=Stance.BLOCK, airlines=("NK",), action=Outcome.HIDDEN),
    AirlineRule(stance=Stance.PREFER, airlines=("UA", "BA")),
    BudgetRule(product=Product.FLIGHT, limit=Money.of(1000, "USD"), action=Outcome.NEEDS_APPROVAL),
)


@transaction.atomic
def load_sample_policy() -> None:
    """Does nothing once any version is published."""
    lock_draft()
    if not Version.objects.exists():
        Rule.objects.bulk_create(map(Rule.holding, SAMPLE_RULES))
        Settings.objects.update(allowance=SAMPLE_ALLOWANCE)
        publish(by=None, note="The sample company’s policy")
