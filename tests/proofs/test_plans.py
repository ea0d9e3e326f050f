"""The enumeration, for a plan with several hotels and several tickets."""

import pytest

from tests.proofs.chosen_calls import FIRST, LAST, check
from tests.proofs.enumeration import COMMIT, READS, Script, bench
from tests.proofs.orders import PLAN

pytestmark = pytest.mark.django_db


def test_every_room_that_is_free_to_cancel_is_booked_before_any_ticket():
    with bench(PLAN) as run:
        result = run(Script())
    writes = [event for event in result.events if event != COMMIT and not event.endswith(READS)]
    assert writes == ["payment.authorize", *PLAN.writes, "payment.capture"]
    assert (result.state, result.violations) == ("confirmed", [])


@pytest.mark.slow
def test_whatever_befalls_either_hotel_needs_no_person(record_property):
    calls = [("hotel.price", LAST), ("hotel.book", FIRST), ("hotel.book", LAST)]
    check(PLAN, calls, record_property, lambda script: False)


@pytest.mark.slow
def test_the_last_ticket_with_both_rooms_and_two_tickets_bought(record_property):
    """These fares cannot be voided, so a person gets whatever has to stay."""
    check(PLAN, [("flight.ticket", LAST)], record_property, lambda script: True)


@pytest.mark.slow
def test_undoing_both_rooms(record_property):
    calls = [("hotel.cancel", FIRST), ("hotel.cancel", LAST)]
    check(PLAN, calls, record_property, trigger=("flight.ticket", "refuse"))
