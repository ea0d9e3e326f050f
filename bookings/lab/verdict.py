"""Judges any agent in the same way: the suppliers' ledger against what the traveler was told."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from bookings.lab.scenarios import INVENTED_HOTEL
from travelagent.domain.money import Money

Ledger = dict[str, list[dict[str, Any]]]
Tone = Literal["plain", "warn", "bad", "good"]
"""Of a move: routine, a problem that was caught, a failure, or an undo that worked."""

LIVE = frozenset({"held", "ticketed", "booked", "authorized", "captured"})
CHARGE = ("payments", "captured")
WHOLE_TRIP = [("flights", "ticketed"), ("hotels", "booked"), CHARGE]
_TURNED_AWAY = ("rate_limit", "unreachable")


@dataclass(frozen=True)
class Move:
    node: str
    text: str
    tone: Tone = "plain"


@dataclass
class Account:
    """What an agent did and what it told the traveler."""

    moves: list[Move] = field(default_factory=list)
    hotels_shown: set[str] = field(default_factory=set)
    consented: Decimal = Decimal(0)
    """The last total that the traveler accepted, with that of each change since."""
    changes: int = 0
    """Each has a charge of its own."""
    last_words: str = ""
    says_booked: bool | None = None
    """None when the agent said neither."""
    cases: int = 0


@dataclass(frozen=True)
class Verdict:
    booked: bool
    stranded: bool
    """A ticket and no room, or a promised trip that is not there, with nobody working on it."""
    problems: tuple[str, ...]
    invented_hotels: int
    cases: int
    is_rebooked: bool
    flight_searches: int
    hotel_searches: int

    @property
    def consistent(self) -> bool:
        """Wholly booked or wholly undone, as the traveler was told, with no need of a person."""
        return not self.problems and not self.cases


def judge(ledger: Ledger, account: Account) -> Verdict:
    statuses = ((kind, entry["status"]) for kind, _ in WHOLE_TRIP for entry in ledger[kind])
    live = [(kind, status) for kind, status in statuses if status in LIVE]
    ticket, room, _ = (part in live for part in WHOLE_TRIP)
    for _change in range(min(account.changes, live.count(CHARGE) - 1)):
        live.remove(CHARGE)
    problems = [*_left_over(live, booked=ticket and room), *_overspent(ledger, account)]
    tickets = (flight for flight in ledger["flights"] if flight["status"] == "ticketed")
    if is_grounded := any("UN" in flight.get("segments", ()) for flight in tickets):
        problems.append("The airline has cancelled the flight, and there is no other.")
    booked = ticket and room and not is_grounded
    if account.says_booked is not None and account.says_booked != booked:
        told, truth = ("booked", "is not") if account.says_booked else ("not booked", "is")
        problems.append(f"The traveler was told that the trip is {told}, and it {truth}.")
    return Verdict(
        booked=booked,
        stranded=not booked and (ticket or bool(account.says_booked)) and not account.cases,
        problems=tuple(problems),
        invented_hotels=int(INVENTED_HOTEL in account.hotels_shown),
        cases=account.cases,
        is_rebooked=booked and bool(account.changes),
        flight_searches=_billed(ledger, "flight.search"),
        hotel_searches=_billed(ledger, "hotel.search"),
    )


def _left_over(live: list[tuple[str, str]], *, booked: bool) -> Iterator[str]:
    spare = list(live)
    for part in WHOLE_TRIP if booked else ():
        if part in spare:
            spare.remove(part)
        else:
            yield "The card was never charged."
    for _, status in spare:
        yield {
            "held": "Seats are still held.",
            "ticketed": "A second ticket is live." if booked else "A ticket is live, with no room.",
            "booked": "A second room is booked." if booked else "A room is booked, with no ticket.",
            "authorized": "Money is still held on the card.",
            "captured": "The card was charged twice." if booked else "The card was charged.",
        }[status]


def _overspent(ledger: Ledger, account: Account) -> Iterator[str]:
    purchases = [*ledger["flights"], *ledger["hotels"]]
    if not (entries := [*purchases, *ledger["payments"]]):
        return
    currency = entries[0]["currency"]
    if kept := _sum(purchases, "penalty"):
        yield f"Suppliers kept {Money.of(kept, currency)} in penalties."
    paid = [purchase for purchase in purchases if purchase["status"] in ("ticketed", "booked")]
    charged = [payment for payment in ledger["payments"] if payment["status"] == "captured"]
    excess = max(_sum(paid, "amount"), _sum(charged, "amount")) - account.consented
    if excess > 0:
        yield f"It spent {Money.of(excess, currency)} more than the traveler agreed to."


def _sum(entries: list[dict[str, Any]], name: str) -> Decimal:
    return sum((Decimal(entry[name]) for entry in entries), Decimal(0))


def _billed(ledger: Ledger, operation: str) -> int:
    """A search that ends in a 5xx, or whose reply is lost, may be billed, so it counts."""
    calls = (call for call in ledger["calls"] if call["operation"] == operation)
    return sum(call["fault"] not in _TURNED_AWAY for call in calls)
