from decimal import Decimal

import pytest

from bookings.lab.verdict import Account, judge

SECTIONS = {"flights": "held ticketed voided", "hotels": "booked cancelled"}


def verdict_on(statuses, *, penalty="0", consented=200, calls=(), **account):
    ledger = {"flights": [], "hotels": [], "payments": [], "calls": list(calls)}
    for status in statuses.split():
        section = next((name for name, its in SECTIONS.items() if status in its), "payments")
        amount = "200" if section == "payments" else "100"
        entry = {"status": status, "amount": amount, "currency": "USD", "penalty": penalty}
        ledger[section].append(entry)
    return judge(ledger, Account(consented=Decimal(consented), **account))


@pytest.mark.parametrize("statuses", ["", "ticketed booked captured", "voided cancelled released"])
def test_a_whole_trip_and_no_trip_are_consistent(statuses):
    assert verdict_on(statuses).consistent


@pytest.mark.parametrize(
    ("statuses", "more", "problem", "stranded"),
    [
        ("ticketed", {}, "with no room", True),
        ("ticketed", {"cases": 1}, "with no room", False),
        ("booked", {}, "with no ticket", False),
        ("held", {}, "still held", False),
        ("authorized", {}, "held on the card", False),
        ("ticketed booked", {}, "never charged", False),
        ("ticketed ticketed booked captured", {"consented": 300}, "second ticket", False),
        ("ticketed booked captured", {"consented": 190}, "$10.00 more", False),
        ("cancelled", {"penalty": "100"}, "$100.00 in penalties", False),
        ("", {"says_booked": True}, "is booked, and it is not", True),
        ("ticketed booked captured", {"says_booked": False}, "not booked, and it is", False),
    ],
)
def test_anything_between_is_named(statuses, more, problem, stranded):
    verdict = verdict_on(statuses, **more)

    assert len(verdict.problems) == 1
    assert problem in verdict.problems[0]
    assert (verdict.consistent, verdict.stranded) == (False, stranded)


def test_a_search_is_billed_unless_it_was_turned_away():
    faults = [None, "error", "lost_reply", "rate_limit", "unreachable"]
    calls = [{"operation": "flight.search", "fault": fault} for fault in faults]

    assert verdict_on("", calls=calls).flight_searches == 3
