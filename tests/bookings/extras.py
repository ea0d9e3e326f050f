"""Ways to list seats and bags, and to bring a trip as far as a quote with some."""

from bookings.services import book
from tests.bookings.money import amount
from tests.world import FARES, FLIGHT_ONLY


def ask_for_extras(trip, option, role=None):
    client = trip.world.client(role or trip.role)
    return client.get(f"/api/v1/bookings/{trip.id}/extras/", {"option": option["id"]})


def extras_of(trip, option):
    response = ask_for_extras(trip, option)
    if response.status_code == 202:
        trip.world.run()
        response = ask_for_extras(trip, option)
    assert response.status_code == 200, response.data
    return response.json()["results"]


def cheapest(extras, kind, **wanted):
    fitting = (extra for extra in extras if extra.items() >= {"kind": kind, **wanted}.items())
    return min(fitting, key=lambda extra: amount(extra["price"]))


def ids(*extras):
    return [extra["id"] for extra in extras]


def quote_with_extras(trip, *rooms, fare="voidable"):
    """Selects a flight with its cheapest seat and bag, and returns those two."""
    flight = trip.find("flight", FARES[fare])
    listed = extras_of(trip, flight)
    chosen = [cheapest(listed, "seat"), cheapest(listed, "bag")]
    trip.select(flight, *rooms, extras=ids(*chosen))
    return chosen


def wishing(world, text=FLIGHT_ONLY, *, role="traveler", travelers=(), **wishes):
    """A trip with options, whose request has those wishes."""
    trip = world.offered(text, role=role, travelers=travelers)
    book.submit_request(trip.id, by=world.people[role], request=trip.row.request.replace(**wishes))
    world.run()
    return trip


def in_ledger(world):
    """The names of the extras of each flight order."""
    flights = world.sandbox.ledger()["flights"]
    return [[extra["name"] for extra in flight["extras"]] for flight in flights]


def names(*extras):
    return [extra["name"] for extra in extras]
