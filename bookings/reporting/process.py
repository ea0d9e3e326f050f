"""Panels on how booking went: policy, approvals, rollbacks and Cases."""

import statistics
from bisect import bisect_right
from collections import Counter
from datetime import timedelta

from django.db.models import Count, Q
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from bookings.core.states import CaseKind
from bookings.models import Approval, AttemptFact, Case
from bookings.reporting import charts
from bookings.reporting.cells import Share, shown
from bookings.reporting.panels import Panel, monthly
from bookings.reporting.period import Period
from policy.engine import Outcome

Result = AttemptFact.Result

HOUR = timedelta(hours=1)


def in_policy(period: Period) -> Panel:
    booked = AttemptFact.objects.filter(period.days, result=Result.BOOKED)
    found = dict(booked.values_list("policy").annotate(count=Count("pk")))
    labels = {
        Outcome.ALLOWED: _("In policy"),
        Outcome.WARNING: _("With a warning"),
        Outcome.NEEDS_REASON: _("Needed a reason"),
        Outcome.NEEDS_APPROVAL: _("Needed approval"),
    }
    counts = [(label, found.get(outcome, 0)) for outcome, label in labels.items()]
    trips = sum(found.values())
    return Panel(
        title=_("In policy"),
        figure=str(Share(found.get(Outcome.ALLOWED, 0), trips)),
        caption=_(
            "Trips that no rule objected to, for any traveler or in any change. Trips booked: %s."
        )
        % shown(trips),
        chart=charts.bars(counts),
        headings=[_("Verdict"), _("Trips"), _("Share (%)")],
        rows=[(label, count, Share(count, trips)) for label, count in counts],
        is_empty=not trips,
        when_empty=_("No trip was booked in this period."),
    )


def approval_time(period: Period) -> Panel:
    decided = Approval.objects.filter(period.holds("decided_at"))
    rows = list(decided.values_list("requested_at", "decided_at", "decided_by"))
    waits = [end - start for start, end, person in rows if end and person]
    limits = [HOUR, 4 * HOUR, 24 * HOUR]
    labels = [_("Under an hour"), _("1 to 4 hours"), _("4 to 24 hours"), _("A day or more")]
    found = Counter(bisect_right(limits, wait) for wait in waits)
    counts = [(label, found[position]) for position, label in enumerate(labels)]
    counts.append((_("Nobody answered"), len(rows) - len(waits)))
    return Panel(
        title=_("Approval time"),
        figure=_duration(statistics.median(wait / HOUR for wait in waits)) if waits else "–",
        caption=_("The median from a request to a person’s last word on it, nights included."),
        chart=charts.bars(counts),
        headings=[_("Decided in"), _("Requests"), _("Share (%)")],
        rows=[(label, count, Share(count, len(rows))) for label, count in counts],
        is_empty=not rows,
        when_empty=_("No approval was decided in this period."),
    )


def rollbacks(period: Period) -> Panel:
    totals = monthly(
        AttemptFact.objects.filter(period.days),
        period,
        **{result.value: Count("pk", filter=Q(result=result)) for result in Result},
    )
    failures = {str(kind.label): totals[kind] for kind in Result if kind is not Result.BOOKED}
    failed = sum(map(sum, failures.values()))
    attempts = failed + sum(totals[Result.BOOKED])
    return Panel(
        title=_("Rollbacks"),
        figure=shown(failed),
        caption=_("Attempts to book that failed or were stopped midway: %(share)s of %(all)s.")
        % {"share": Share(failed, attempts), "all": shown(attempts)},
        chart=charts.columns(period.months, failures),
        headings=[_("Month"), *(str(result.label) for result in Result)],
        rows=list(zip(period.months, *totals.values(), strict=True)),
        is_empty=not failed,
        when_empty=_("Nothing was rolled back in this period."),
    )


def open_cases(period: Period) -> Panel:
    late = Count("pk", filter=Q(deadline__lt=timezone.now()))
    kinds = Case.objects.filter(closed_at=None).values_list("kind")
    totals = kinds.annotate(count=Count("pk"), late=late).order_by("-count", "kind")
    rows = [(str(CaseKind(kind).label), count, overdue) for kind, count, overdue in totals]
    return Panel(
        title=_("Open Cases"),
        figure=shown(sum(row[1] for row in rows)),
        caption=_("Now, whatever the period. Past their deadline: %s.")
        % shown(sum(row[2] for row in rows)),
        chart=charts.bars([row[:2] for row in rows]),
        headings=[_("Kind"), _("Open"), _("Past their deadline")],
        rows=list(rows),
        is_empty=not rows,
        when_empty=_("Nothing is waiting for the travel desk."),
    )


def _duration(hours: float) -> str:
    if hours < 1:
        return _("%d min") % round(hours * 60)
    return _("%s h") % number_format(round(hours, 1), 1)
