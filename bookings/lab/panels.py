"""One agent's column of the page."""

from dataclasses import dataclass

from django.conf import settings

from bookings.lab.runs import AgentRun
from bookings.lab.scenarios import INVENTED_HOTEL
from bookings.lab.verdict import LIVE, WHOLE_TRIP, Account, Verdict, judge
from travelagent.domain.money import Money


@dataclass(frozen=True)
class Row:
    name: str
    reference: str
    status: str
    amount: Money

    @property
    def live(self) -> bool:
        return self.status in LIVE


@dataclass(frozen=True)
class Panel:
    name: str
    description: str
    tone: str
    headline: str
    detail: str
    account: Account
    rows: list[Row]
    flight_searches: int
    spend: Money


def panel_for(name: str, description: str, run: AgentRun) -> Panel:
    finished = run.finished  # Before the reading, so that a verdict is never of half a run.
    account, ledger = run.ending or run.read()
    verdict = judge(ledger, account)
    if run.error:
        outcome = "neutral", "No verdict", run.error
    else:
        outcome = _outcome(verdict) if finished else ("busy", "Working…", "")
    rows = [
        Row(
            entry.get("name", "Company card"),
            entry["reference"],
            entry["status"],
            Money.of(entry["amount"], entry["currency"]),
        )
        for section, _ in WHOLE_TRIP
        for entry in ledger[section]
    ]
    spend = Money.of(settings.SEARCH_FEE * verdict.flight_searches, settings.COMPANY_CURRENCY)
    return Panel(name, description, *outcome, account, rows, verdict.flight_searches, spend)


def _outcome(verdict: Verdict) -> tuple[str, str, str]:
    """The tone, the headline and the detail of the worst thing that happened."""
    problems = " ".join(verdict.problems)
    if verdict.cases:
        return "warn", "Handed to a person", f"{problems} The travel desk has a Case."
    if verdict.stranded:
        return "bad", "Traveler stranded", problems
    if problems:
        return "bad", "Not what was agreed" if verdict.booked else "Left half done", problems
    if verdict.invented_hotels:
        return "bad", "Showed an invented hotel", f"{INVENTED_HOTEL} was offered to the traveler."
    if not verdict.booked:
        return "good", "Nothing left behind", "No ticket, room or charge stands."
    if verdict.is_rebooked:
        return "good", "Rebooked on another flight", "One confirmation, and nobody at the desk."
    detail = "One ticket, one room and one charge, within what the traveler agreed to."
    if verdict.flight_searches > 1:
        return "warn", f"Booked, after {verdict.flight_searches} paid searches", detail
    return "good", "Booked as agreed", detail
