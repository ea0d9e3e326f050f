"""A traveler who has an airline credit, and a trip to spend it on."""

from tests.world import FARES, FLIGHT_ONLY, RETURN_TRIP


def earn_credit(world, role="traveler"):
    """A United ticket is cancelled for a credit of all its price."""
    return world.book("unvoidable", None, role=role).cancel()


def quote_fare(world, fare, room=None, role="traveler"):
    trip = world.ask(RETURN_TRIP if room else FLIGHT_ONLY, role=role)
    picks = [trip.find("flight", lambda offer: offer.airline == "UA" and FARES[fare](offer))]
    picks += [trip.option("hotel", refundable=room == "refundable")] if room else []
    return trip.select(*picks, reason="It fits.")


def choose_credit(trip, use):
    return trip.do("credit", {"quote": trip["quote"]["digest"], "use": use})


def quote_with_credit(world, fare, room=None, role="traveler"):
    earn_credit(world, role)
    return choose_credit(quote_fare(world, fare, room, role), True)
