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


def panel_for(viewer: User, name: str, period: Period) -> Panel:
    """Phone numbers are for those who may read people's profiles."""
    if PANELS[name] is whereabouts.who_is_where:
        return whereabouts.who_is_where(period, with_phones=viewer.has_perm("accounts.view_user"))
    return PANELS[name](period)


def export_panel(name: str, period: Period, *, by: User) -> bytes:
    """A panel as CSV. One that names people is audited, by an event that names none of them."""
    panel = panel_for(by, name, period)
    if panel.names_people:
        summary = f"Downloaded {name} for {period.on}: {len(panel.rows)} listed."
        payload: dict[str, object] = {
            "panel": name,
            "day": period.on.isoformat(),
            "people": len(panel.rows),
        }
        payload |= {"until": period.until, "country": period.country}
        with transaction.atomic():
            record(REPORTS_CHAIN, "report.downloaded", {"summary": summary, **payload}, actor=by)
    return to_csv(panel)
