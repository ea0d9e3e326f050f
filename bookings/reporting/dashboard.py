"""Every panel, by the name that its download has."""

from collections.abc import Callable

from django.db import transaction

from audit.log import record
from bookings.reporting import process, running_costs, spend, whereabouts
from bookings.reporting.panels import Panel
from bookings.reporting.period import Period
from bookings.reporting.spreadsheet import to_csv
from travelagent.accounts.models import User

REPORTS_CHAIN = "reports"

PANELS: dict[str, Callable[[Period], Panel]] = {
    "spend": spend.by_month,
    "groups": spend.by_group,
    "suppliers": spend.by_supplier,
    "airlines-and-hotels": spend.by_vendor,
    "policy": process.in_policy,
    "savings": spend.savings_missed,
    "approvals": process.approval_time,
    "co2": spend.emissions,
    "rollbacks": process.rollbacks,
    "cases": process.open_cases,
    "searches": running_costs.searches,
    "model": running_costs.model_calls,
    "whereabouts": whereabouts.who_is_where,
}


def export_panel(name: str, period: Period, *, by: User) -> bytes:
    """A panel as CSV. One that names people is audited, by an event that names none of them."""
    panel = PANELS[name](period)
    if panel.names_people:
        summary = f"Downloaded {name} for {period.on}: {len(panel.rows)} listed."
        payload = {"panel": name, "day": period.on.isoformat(), "people": len(panel.rows)}
        with transaction.atomic():
            record(REPORTS_CHAIN, "report.downloaded", {"summary": summary, **payload}, actor=by)
    return to_csv(panel)
