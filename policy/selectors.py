"""Reads the published policy and the draft."""

from datetime import date, timedelta
from functools import lru_cache
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from policy import engine
from policy.engine import Policy
from policy.models import ExchangeRate, FareFamily, Rule, Settings, Version
from travelagent.compiled_queries import compiled_once


def policy_for_today() -> Policy:
    """The latest version with the rates in force, in two queries once it has been parsed."""
    return published_policy().replace(rates=rates_in_force())


def is_published() -> bool:
    return bool(_latest_token())


def published_policy() -> Policy:
    return next(map(_parsed, _latest_token()), None) or Policy()


@compiled_once
def _latest_token() -> QuerySet[Version, UUID]:
    return Version.objects.values_list("token", flat=True)[:1]


def draft_policy() -> Policy:
    settings = Settings.objects.first() or Settings()
    families = [row.value for row in FareFamily.objects.all()]
    return Policy(
        rules=[row.value for row in Rule.objects.all()],
        fare_families=sorted(families, key=lambda family: family.name),
        approvals=settings.approvals,
        rate_max_age_days=settings.rate_max_age_days,
    )


def rates_in_force() -> tuple[engine.ExchangeRate, ...]:
    """The latest rate of each currency pair, leaving out those too old for any policy."""
    today = timezone.localdate()
    return tuple(
        row.value for row in _latest_rates(today - timedelta(Settings.LONGEST_RATE), today)
    )


@compiled_once
def _latest_rates(first_day: date, last_day: date) -> QuerySet[ExchangeRate]:
    rows = ExchangeRate.objects.filter(day__gte=first_day, day__lte=last_day)
    newer = rows.filter(base=OuterRef("base"), quote=OuterRef("quote"), day__gt=OuterRef("day"))
    return rows.exclude(Exists(newer))


@lru_cache(maxsize=4)
def _parsed(token: UUID) -> Policy:
    return Version.objects.get(token=token).policy
