"""How long suppliers take. Counted in the shared cache, so any process can report on all."""

from bisect import bisect_left
from contextlib import suppress
from itertools import accumulate, product
from math import inf
from typing import Any

from django.core.cache import cache
from prometheus_client.metrics_core import HistogramMetricFamily
from prometheus_client.utils import floatToGoString
from redis import RedisError

from bookings.providers import counters, registry
from travelagent.suppliers.outcomes import Done, NotSent, Outcome, Refused, Unknown

BOUNDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 130, inf)
OUTCOMES = {Done: "done", Refused: "refused", NotSent: "not_sent", Unknown: "unknown"}
MICROSECONDS = "microseconds"


def label(outcome: Outcome[Any]) -> str:
    return OUTCOMES[type(outcome)]


def observe(supplier: str, outcome: Outcome[Any], seconds: float, batch: counters.Batch) -> None:
    series = (supplier, label(outcome))
    batch.increases[_key(*series, BOUNDS[bisect_left(BOUNDS, seconds)])] = 1
    batch.increases[_key(*series, MICROSECONDS)] = round(seconds * 1e6)


def histogram() -> HistogramMetricFamily:
    family = HistogramMetricFamily(
        "travelagent_supplier_call_seconds",
        "How long an operation at a supplier took.",
        labels=["supplier", "outcome"],
    )
    every_series = list(product(registry.SUPPLIERS, OUTCOMES.values()))
    keys = [_key(*series, part) for series in every_series for part in (*BOUNDS, MICROSECONDS)]
    with suppress(RedisError):
        counts = cache.get_many(keys)
        for series in every_series:
            totals = list(accumulate(counts.get(_key(*series, bound), 0) for bound in BOUNDS))
            if totals[-1]:
                buckets = list(zip(map(floatToGoString, BOUNDS), totals, strict=True))
                family.add_metric(series, buckets, counts.get(_key(*series, MICROSECONDS), 0) / 1e6)
    return family


def _key(supplier: str, outcome: str, part: float | str) -> str:
    return f"latency:{supplier}:{outcome}:{part}"
