"""No crash, and no outcome of any call, strands a traveler or misleads them."""

import pytest

from tests.proofs.enumeration import (
    COMMIT,
    READS,
    TOO_LATE,
    Script,
    bench,
    explore,
    payment_needs_a_person,
)
from tests.proofs.orders import CREDIT_ORDERS, EXTRAS_ORDERS, GDS_ORDERS, ORDERS, PARTY_ORDERS

pytestmark = pytest.mark.django_db

DISTINCT = [order for order in ORDERS if order.fare != "refundable"]
"""A refundable fare is bought in the same order as a voidable one."""
TICKET_FIRST = ORDERS[1]
PAYMENT_LOST = ("flight.ticket", "error")
UNDOS = ("flight.cancel", "hotel.cancel", "payment.release")


def calls(events, start=0):
    return [index for index, event in enumerate(events) if event != COMMIT and index >= start]


def calls_after(events, operation):
    """Those after the commit that records the first call of that operation."""
    return calls(events, events.index(COMMIT, events.index(operation)))


def needs_a_person(order, script, *, last_purchase_refused):
    """Whether the run met something that no supplier's API can put right."""
    operation, fault, options = script.fault
    if fault == "authentication_required" or payment_needs_a_person(script):
        return True
    if fault == "refuse" and operation in (*UNDOS, "flight.cancel_quote", "payment.capture"):
        return True
    if fault == "refuse" and operation.endswith(("look_up", "search")):
        # A supplier that rejects a plain read before a write has a problem with our account.
        return True
    unsendable = order.is_instant and operation == "flight.ticket"
    if unsendable and options == TOO_LATE:
        return True  # A ticket that cannot be voided was issued after we gave it up.
    if order.room != "prepaid" or order.writes[-1] != "flight.ticket":
        return False
    # A prepaid room had to go first, as the quote said, and stands if no ticket follows it.
    no_ticket = operation == "flight.ticket" and fault in (
        "refuse",
        "price_up",
        "expired",
        "seat_gone",
    )
    # Duffel forbids resending an order or a payment, even one that may never have left.
    order_lost = unsendable or script.crash_at is not None or (operation, fault) == PAYMENT_LOST
    return last_purchase_refused or no_ticket or order_lost


def check(runs, order, record_property, *, last_purchase_refused=False):
    failures, count = [], 0
    for script, result in runs:
        count += 1
        findings = list(result.violations)
        if order.is_gds:
            findings += result.needless
        elif not needs_a_person(order, script, last_purchase_refused=last_purchase_refused):
            findings += [f"needless Case: {case}" for case in result.cases]
        if findings:
            failures.append((script.fault, script.fault_at, script.crash_at, findings))
    record_property("runs", count)
    assert count
    assert not failures, "\n".join(map(str, failures))


@pytest.mark.parametrize("order", [*ORDERS, *GDS_ORDERS, PARTY_ORDERS[1], *EXTRAS_ORDERS], ids=str)
@pytest.mark.long
def test_purchases_are_ordered_by_what_can_be_undone(order):
    with bench(order) as run:
        result = run(Script())
    writes = [event for event in result.events if event != COMMIT and not event.endswith(READS)]
    bought = [] if order.ticketing == "queue" else ["payment.capture"]
    assert writes == ["payment.authorize", *order.writes, *bought]
    first = result.events[: result.events.index("payment.authorize")]
    parts = (bool(order.fare) + bool(order.room)) * max(len(order.party), 1)
    assert sum(call.endswith(".price") for call in first) == parts
    assert (result.state, result.violations) == ("confirmed", [])


@pytest.mark.parametrize(("trigger", "commits"), [(None, 8), (("hotel.book", "refuse"), 9)])
def test_the_enumeration_sees_a_commit_before_and_after_every_operation(trigger, commits):
    """A path around the hook would lose crash points, and every other test would still pass."""
    with bench(TICKET_FIRST, trigger=trigger) as run:
        events = run(Script()).events
    operations = " ".join(events).split(COMMIT)
    writes = [[call for call in calls.split() if not call.endswith(READS)] for calls in operations]
    assert events.count(COMMIT) == commits
    assert (events[0], events[-1], max(map(len, writes))) == (COMMIT, COMMIT, 1)


@pytest.mark.slow
@pytest.mark.parametrize("trigger", [None, ("hotel.book", "refuse")], ids=str)
def test_a_crash_needs_no_person_except_just_before_a_payment(trigger):
    """That one cannot be told from a crash just after a 500, which Duffel may not list."""
    with bench(TICKET_FIRST, trigger=trigger) as run:
        events = run(Script()).events
        payment = events.index("flight.ticket")
        claim = max(instant for instant in range(payment) if events[instant] == COMMIT)
        for instant in range(len(events)):
            result = run(Script(crash_at=instant))
            assert (result.violations, result.cases) == ([], []), instant
            assert result.asked_the_desk == (claim < instant <= payment), instant
            assert result.state in ("confirmed", "rolled_back")


@pytest.mark.slow
@pytest.mark.parametrize("order", [*DISTINCT, *EXTRAS_ORDERS, *CREDIT_ORDERS], ids=str)
def test_every_crash_under_every_outcome_going_forwards(order, record_property):
    with bench(order) as run:
        check(explore(run, order, calls(run(Script()).events)), order, record_property)


@pytest.mark.slow
@pytest.mark.parametrize("order", [*DISTINCT[:4], *DISTINCT[5:]], ids=str)
def test_every_crash_under_every_outcome_after_the_last_purchase_fails(order, record_property):
    """Left out is an instant fare after a prepaid room, where nothing can be undone."""
    with bench(order, trigger=(order.writes[-1], "refuse")) as run:
        positions = calls_after(run(Script()).events, order.writes[-1])
        check(explore(run, order, positions), order, record_property, last_purchase_refused=True)


@pytest.mark.slow
def test_every_crash_under_every_outcome_of_looking_for_a_pending_payment(record_property):
    """The order is read, and then its payments."""
    trigger = ("flight.ticket", "payment_pending")
    options = {"seconds": 60, "error": True}
    with bench(TICKET_FIRST, trigger=trigger, **options) as run:
        positions = calls_after(run(Script()).events, "flight.ticket")[:2]
        check(explore(run, TICKET_FIRST, positions), TICKET_FIRST, record_property)


@pytest.mark.slow
@pytest.mark.parametrize("order", [ORDERS[0], CREDIT_ORDERS[0]], ids=str)
def test_every_crash_under_every_outcome_after_a_stop_with_everything_bought(
    order, record_property
):
    with bench(order) as run:
        stop_at = run(Script()).events.index("flight.ticket")
        events = run(Script(stop_at=stop_at)).events
        assert [event for event in events if event in UNDOS] == list(UNDOS)
        positions = calls(events, events.index(COMMIT, stop_at))
        check(explore(run, order, positions, stop_at=stop_at), order, record_property)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("operation", "fault", "recovery_calls"),
    [
        *((write, "lost_reply", 1) for write in ("payment.authorize", *TICKET_FIRST.writes)),
        ("flight.ticket", "price_up", 8),
    ],
)
def test_every_crash_under_every_outcome_of_a_recovery(
    operation, fault, recovery_calls, record_property
):
    with bench(TICKET_FIRST, trigger=(operation, fault)) as run:
        positions = calls_after(run(Script()).events, operation)[:recovery_calls]
        check(explore(run, TICKET_FIRST, positions), TICKET_FIRST, record_property)


@pytest.mark.slow
def test_every_crash_under_every_outcome_after_a_seat_has_gone(record_property):
    """The room and the card are given up, and then the flight is priced for a new quote."""
    order = EXTRAS_ORDERS[0]
    with bench(order, trigger=("flight.ticket", "seat_gone")) as run:
        positions = calls_after(run(Script()).events, "flight.ticket")
        check(explore(run, order, positions), order, record_property)


def calls_to_the_gds(result, order, positions):
    """The card's and LiteAPI's calls are enumerated above."""
    return [at for at in positions if result.suppliers[at] == order.flights]


@pytest.mark.slow
@pytest.mark.parametrize("order", GDS_ORDERS, ids=str)
def test_every_crash_under_every_outcome_in_a_gds_going_forwards(order, record_property):
    with bench(order) as run:
        clean = run(Script())
        positions = calls_to_the_gds(clean, order, calls(clean.events))
        check(explore(run, order, positions), order, record_property)


@pytest.mark.slow
@pytest.mark.parametrize("order", GDS_ORDERS[:4], ids=str)
def test_every_crash_under_every_outcome_in_a_gds_during_rollback(order, record_property):
    with bench(order, trigger=(order.writes[-1], "refuse")) as run:
        clean = run(Script())
        positions = calls_to_the_gds(clean, order, calls_after(clean.events, order.writes[-1]))
        check(explore(run, order, positions), order, record_property)


@pytest.mark.slow
def test_every_crash_under_every_outcome_of_withdrawing_a_queued_order(record_property):
    order = GDS_ORDERS[4]
    with bench(order) as run:
        stop_at = run(Script()).events.index("flight.ticket")
        clean = run(Script(stop_at=stop_at))
        later = calls(clean.events, clean.events.index(COMMIT, stop_at))
        positions = calls_to_the_gds(clean, order, later)
        check(explore(run, order, positions, stop_at=stop_at), order, record_property)
