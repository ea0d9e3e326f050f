"""Ways to bring a world to a plan."""

from bookings import worker

TWO_CITIES = "Chicago to Boston on 3 May, then New York on the 5th, home on the 8th"
"""Every day is stated, so it takes three flight searches and two for hotels."""
FREE_DAY = "Chicago to Boston on 3 May, then New York, home on the 6th"


def choose(trip, position=0, **body):
    return trip.do("selection", {"options": trip["plans"][position]["options"], **body})


def quoted_plan(world, text=TWO_CITIES, **who):
    """A trip whose cheapest plan is quoted: by default, three tickets and two refundable rooms."""
    trip = choose(world.ask(text, **who))
    assert trip["state"] == "quoted", trip.last_words
    return trip


def booked_plan(world, text=TWO_CITIES, **who):
    trip = quoted_plan(world, text, **who).confirm()
    assert trip["state"] == "confirmed", trip.last_words
    return trip


def amount(money):
    return float(money["amount"])


def offers_in(trip, plan):
    options = {option["id"]: option for option in trip["options"]}
    return [options[option] for option in plan["options"]]


def fail_after(trip, operation, successes, fault="refuse"):
    """Confirm, let so many calls of an operation succeed, and have the next go wrong."""
    world = trip.world
    enough = len(world.calls(operation)) + successes
    held = worker.claim(trip.confirm(wait=False).row.pk)
    while len(world.calls(operation)) < enough:
        held = worker.record(held, held.job.call())
    world.arm(operation, fault)
    while held:
        held = worker.record(held, held.job.call())
    world.run()
    return trip
