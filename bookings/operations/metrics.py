"""Prometheus metrics. Every query reads a partial index, so finished bookings cost nothing."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Count, Min, Q
from django.utils import timezone
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from bookings.core.states import CaseKind, StepStatus
from bookings.engine import sweeper
from bookings.models import Case, Notice, Step
from bookings.operations import heartbeat, hold
from bookings.providers import latency


class Metrics(Collector):
    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily(
            "travelagent_oldest_overdue_booking_seconds",
            "How long the booking that has waited longest for a worker has waited.",
            _age(sweeper.longest_waiting_since()),
        )
        yield from _steps()
        yield from _cases()
        yield from _mail()
        yield GaugeMetricFamily(
            "travelagent_beat_heartbeat_age_seconds",
            "How long ago a worker last ran one of beat's sweeps. +Inf if none is known.",
            heartbeat.seconds_since_last(),
        )
        yield GaugeMetricFamily(
            "travelagent_awaiting_reconciliation",
            "1 while a restored database holds all work back.",
            hold.is_on(),
        )
        yield latency.histogram()


def _steps() -> Iterator[Metric]:
    in_doubt = Step.objects.filter(status=StepStatus.IN_DOUBT)
    found = in_doubt.aggregate(count=Count("pk"), oldest=Min("sent_at"))
    yield GaugeMetricFamily(
        "travelagent_steps_in_doubt",
        "Supplier writes with no known outcome, including those under way.",
        found["count"],
    )
    yield GaugeMetricFamily(
        "travelagent_oldest_step_in_doubt_seconds",
        "How long ago the oldest of those was sent.",
        _age(found["oldest"]),
    )


def _cases() -> Iterator[Metric]:
    opened = Case.objects.filter(closed_at=None)
    counts = dict(opened.order_by().values_list("kind").annotate(Count("pk")))
    by_kind = GaugeMetricFamily("travelagent_open_cases", "Work for a person.", labels=["kind"])
    for kind in CaseKind.values:
        by_kind.add_metric([kind], counts.get(kind, 0))
    yield by_kind
    yield GaugeMetricFamily(
        "travelagent_overdue_cases",
        "Open Cases past their deadline.",
        opened.filter(deadline__lt=timezone.now()).count(),
    )


def _mail() -> Iterator[Metric]:
    found = Notice.objects.unsent().aggregate(
        count=Count("pk"), given_up=Count("pk", filter=Q(due_at=None)), oldest=Min("created_at")
    )
    yield GaugeMetricFamily(
        "travelagent_unsent_emails",
        "E-mails that the mail server has not taken, including those given up on.",
        found["count"],
    )
    yield GaugeMetricFamily(
        "travelagent_oldest_unsent_email_seconds",
        "How long ago the oldest of those was written.",
        _age(found["oldest"]),
    )
    yield GaugeMetricFamily(
        "travelagent_abandoned_emails",
        "Those of them that have had their last attempt.",
        found["given_up"],
    )


def _age(moment: datetime | None) -> float:
    return max((timezone.now() - moment).total_seconds(), 0) if moment else 0
