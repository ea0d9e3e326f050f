"""No crash, and no outcome of any call, strands a traveler or misleads them."""

import pytest

from tests.proofs.enumeration import COMMIT, TOO_LATE, Script, bench, explore
from tests.proofs.orders import ORDERS

pytestmark = pytest.mark.django_db

TWO_PARTS = ORDERS[:5]
TICKET_FIRST = ORDERS[1]
UNDOS = ("flight.cancel", "hotel.cancel", "payment.release")


def calls(events, start=0):
    return [index for index, each in enumerate(events) if each != COMMIT and index >= start]


def rollback_calls(events, order):
    """The calls after the commit that records the refusal."""
    return calls(events, events.index(COMMIT, events.index(order.writes[-1])))


def needs_a_person(order, script, *, last_purchase_refused):
    """Whether the run met something that no supplier's API can put right."""
    operation, fault, options = script.fault
    if fault == "authentication_required":
        return True
    buying = operation in ("payment.authorize", *order.writes) or operation.endswith("price")
    if fault == "refuse" and not buying:
        return True
    if order.fare == "instant" and operation == "flight.ticket" and options == TOO_LATE:
        return True  # A ticket that cannot be voided was issued after we gave it up.
    prepaid_first = order.room == "prepaid" and order.writes[-1] == "flight.ticket"
    no_ticket = operation.startswith("flight") and fault in ("refuse", "price_up", "expired")
    return prepaid_first and (no_ticket or last_purchase_refused)


def check(runs, order, record_property, *, last_purchase_refused=False):
    failures, count = [], 0
    for script, result in runs:
        count += 1
        findings = list(result.violations)
        excused = needs_a_person(order, script, last_purchase_refused=last_purchase_refused)
        if result.cases and not excused:
            findings.append(f"needless Cases: {result.cases}")
        if findings:
            failures.append((script.fault, script.fault_at, script.crash_at, findings))
    record_property("runs", count)
    assert count
    assert not failures, "\n".join(map(str, failures))


@pytest.mark.parametrize("order", ORDERS, ids=str)
def test_purchases_are_ordered_by_what_can_be_undone(order):
    with bench(order) as run:
        result = run(Script())
    writes = [each for each in result.events if each != COMMIT and not each.endswith("look_up")]
    prices = [each for each in writes if each.endswith(".price")]
    assert writes == [*prices, "payment.authorize", *order.writes, "payment.capture"]
    assert (result.state, result.violations) == ("confirmed", [])


@pytest.mark.parametrize("refuse", [None, "hotel.book"])
def test_a_crash_at_any_instant_needs_no_person(refuse):
    with bench(TICKET_FIRST, refuse=refuse) as run:
        for instant in range(len(run(Script()).events)):
            result = run(Script(crash_at=instant))
            assert (result.violations, result.cases) == ([], []), instant
            assert result.state in ("confirmed", "rolled_back")


@pytest.mark.slow
@pytest.mark.parametrize("order", TWO_PARTS, ids=str)
def test_every_crash_under_every_outcome_going_forwards(order, record_property):
    with bench(order) as run:
        check(explore(run, calls(run(Script()).events)), order, record_property)


@pytest.mark.slow
@pytest.mark.parametrize("order", TWO_PARTS[:4], ids=str)
def test_every_crash_under_every_outcome_after_the_last_purchase_fails(order, record_property):
    """The fifth order is left out: its room stands, and it has nothing else to undo."""
    with bench(order, refuse=order.writes[-1]) as run:
        positions = rollback_calls(run(Script()).events, order)
        check(explore(run, positions), order, record_property, last_purchase_refused=True)


@pytest.mark.slow
def test_every_crash_under_every_outcome_after_a_stop_with_everything_bought(record_property):
    order = ORDERS[0]
    with bench(order) as run:
        stop_at = run(Script()).events.index("flight.ticket")
        events = run(Script(stop_at=stop_at)).events
        assert [each for each in events if each in UNDOS] == list(UNDOS)
        positions = calls(events, events.index(COMMIT, stop_at))
        check(explore(run, positions, stop_at=stop_at), order, record_property)
