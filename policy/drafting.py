"""Writes to the draft, and to the exchange rates."""

from collections.abc import Sequence

from django.db import transaction

from policy import engine
from policy.engine.rules import AnyRule, CapTableRule
from policy.imports.hotel_caps import CapFile
from policy.models import ExchangeRate, Rule
from policy.publishing import lock_draft


@transaction.atomic
def save_rule(rule: AnyRule) -> Rule:
    """Adds the rule to the draft, or replaces the rule that has the same id."""
    lock_draft()
    row = Rule.holding(rule)
    row.save()
    return row


@transaction.atomic
def import_caps(file: CapFile, *, name: str) -> Rule:
    """Updates the draft's table of that name, or adds one whose breaches need approval."""
    lock_draft()
    for row in Rule.cap_tables(name):
        if isinstance(table := row.value, CapTableRule):
            return save_rule(table.replace(caps=file.added_to(table.caps)))
    # GSA's lodging rates are before tax.
    return save_rule(CapTableRule(name=name, caps=file.caps, with_tax=not file.from_gsa))


def save_rates(rates: Sequence[engine.ExchangeRate]) -> None:
    ExchangeRate.objects.bulk_create(
        [ExchangeRate(**rate.model_dump()) for rate in rates],
        update_conflicts=True,
        unique_fields=["base", "quote", "day"],
        update_fields=["rate", "source"],
    )
