"""What airlines do to a booked trip, and what its traveler does about it."""

from datetime import datetime, timedelta
from uuid import uuid4

from bookings.webhooks import events
from tests.bookings.money import at_suppliers, on_the_card

DAY = 24 * 60


def disrupt(trip, *tickets, wait=True, **what):
    """By default, every ticket of the trip. Returns the codes of its problems."""
    standing = (part for part in trip["reservations"] if part["status"] == "ticketed")
    for ticket in tickets or list(standing):
        order = trip.world.sandbox.disrupt(ticket["reference"], silent=True, **what)
        events.receive("duffel", event_id=uuid4().hex, event_type="changed", record_id=order["id"])
    if wait:
        trip.world.run()
    return codes(trip)


def codes(trip):
    return [problem["code"] for problem in trip["problems"]]


def remedy(trip, means):
    return next(option for option in trip["options"] if option["remedy"]["means"] == means)


def take(trip, option=None):
    """Select a remedy, by default the first, and confirm it."""
    return trip.select(option or trip["options"][0]).confirm()


def flights_of(part):
    return [journey["segments"] for journey in part["details"]["slices"]]


def travel_until(trip, journey, segment=0, **before):
    """Move the clock to a while before a flight of the latest ticket leaves."""
    leaves = flights_of(trip.part("flight"))[journey][segment]["departs_at"]
    trip.world.clock.move_to(datetime.fromisoformat(leaves) - timedelta(**before))
    trip.world.run()


def standing(trip, kind):
    live = ("ticketed", "booked")
    return [
        part for part in trip["reservations"] if part["kind"] == kind and part["status"] in live
    ]


def nights(trip):
    stays = (room["details"] for room in standing(trip, "hotel"))
    return sorted((stay["check_in"][-2:], stay["check_out"][-2:]) for stay in stays)


def assert_is_put_right(trip):
    assert (trip["state"], trip["problems"], trip["open_cases"]) == ("confirmed", [], 0)
    assert trip["options"] == []
    assert on_the_card(trip.world) == at_suppliers(trip.world)
