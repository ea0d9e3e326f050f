"""Searches for a trip through several cities, which is offered only as whole plans."""

from typing import Any

from bookings.core.states import State
from bookings.engine.jobs import Continue, Job, Next, Sleep
from bookings.engine.unit_of_work import transition
from bookings.messaging.replies import say, show
from bookings.models import Booking, Listing
from bookings.shopping import inquiries, searches, summarize, verify_gate
from bookings.shopping.plans import offering
from bookings.shopping.plans.queries import QueryPicker
from bookings.shopping.plans.solving import Solution


def begin(booking: Booking) -> None:
    picker = QueryPicker(booking)
    if picker.begin():
        transition(booking, booking.search)
    else:
        transition(booking, booking.collect)
        say(booking, "too_few_searches", needed=picker.least_cost, left=picker.left)


def next_step(booking: Booking, listings: list[Listing]) -> Next:
    """A search that fails rules out only the days that depend on it."""
    match inquiries.pursue(booking, [listing for listing in listings if not listing.has_failed]):
        case Listing():
            return Continue()
        case searches.OverBudget(until):
            _give_up(booking, "over_budget", until=until)
            return Continue()
        case Job() | Sleep() as work:
            return work
    if QueryPicker(booking).add_hotels(listings):
        return Continue()
    return verify_gate.next_step(listings) or offering.prepare(booking, listings).job(_present)


def _present(asked: offering.Round, booking: Booking, solution: Solution) -> None:
    if booking.state != State.SEARCHING:
        return
    advice = offering.publish(booking, asked, solution)
    failed = next((listing for listing in asked.listings if listing.has_failed), None)
    if solution.lacking and failed:
        _give_up(booking, "search_failed", kind=failed.kind, buttons=[summarize.AGAIN])
        return
    # With no plan the listings stay current, so that a remedy can be tried on them.
    transition(booking, booking.offer if solution.proposals else booking.collect)
    show(booking, advice.text, topic="plans", buttons=advice.buttons)


def _give_up(booking: Booking, topic: str, **context: Any) -> None:
    booking.listings.update(current=False)
    transition(booking, booking.collect)
    say(booking, topic, **context)
