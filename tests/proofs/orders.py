"""One selection for each order in which the saga can buy, brought as far as its quote.

The enumeration and the simulation take anything with `settings`, `quote` and `consent`.
"""

from dataclasses import dataclass, replace

from django.conf import settings

from bookings.api.serializers.booking import BookingSerializer
from bookings.engine.visibility import Visibility
from bookings.services import book
from tests.bookings.credits import quote_with_credit
from tests.bookings.extras import extras_of, ids
from tests.plans.trips import quoted_plan
from tests.proofs.consents import story_of
from tests.proofs.judge import violations
from tests.world import FARES, RETURN_TRIP

PARTY = ("traveler", "colleague")


@dataclass(frozen=True)
class Order:
    fare: str | None
    room: str | None
    writes: tuple[str, ...]
    """What a clean booking sends between authorising the card and charging it."""
    flights: str = "duffel"
    hotels: str = "liteapi"
    ticketing: str = "issuance"
    party: tuple[str, ...] = ()
    """Those for whom the arranger books it."""
    card: bool = True
    extras: bool = False
    """Each traveler takes a seat on the first flight and on the last, and a bag."""
    credit: bool = False
    """An earlier trip has left a credit with the fare's airline, and the traveler spends it."""
    takes_first_remedy = False
    hours_to_settle = 1
    """How long after its last fault the enumeration judges it."""

    def __str__(self):
        sellers = dict.fromkeys((self.flights, self.hotels) if self.is_gds else ())
        marks = (self.extras and "extras", self.party and "party", not self.card and "no card")
        paid = self.credit and "credit"
        return "+".join(filter(None, (*sellers, self.fare, self.room, paid, *marks)))

    @property
    def is_gds(self):
        return self.flights != "duffel"

    @property
    def is_instant(self):
        return self.fare == "instant" or self.extras or self.credit

    @property
    def settings(self):
        return {
            "FLIGHT_SUPPLIERS": [self.flights],
            "HOTEL_SUPPLIERS": [self.hotels],
            "AMADEUS_TICKETING": self.ticketing,
            "CHARGE_CARD": self.card,
        }

    @property
    def request(self):
        if self.fare and self.room:
            return RETURN_TRIP
        return f"{'Flight from ORD to SFO' if self.fare else 'Hotel in San Francisco'}, 9 to 12 Feb"

    def quote(self, world, role="traveler"):
        """The Trip, waiting for consent."""
        if self.credit:
            return quote_with_credit(world, self.fare, self.room, role=role)
        trip = world.ask(
            self.request, role="arranger" if self.party else role, travelers=self.party
        )
        picks = [trip.find("flight", FARES[self.fare])] if self.fare else []
        if self.room:
            refundable = self.room == "refundable"
            picks.append(trip.find("hotel", lambda room: room.refundable == refundable))
        extras = _seats_and_bags(trip, picks[0]) if self.extras else []
        return trip.select(*picks, extras=ids(*extras), reason="It fits.")

    def consent(self, trip):
        confirm(trip)

    def for_two(self):
        writes = tuple(write for write in self.writes for _ in PARTY)
        return replace(self, party=PARTY, writes=writes)


def _seats_and_bags(trip, flight):
    listed, chosen = extras_of(trip, flight), []
    for place, person in enumerate(trip["travelers"]):
        theirs = [extra for extra in listed if extra["traveler"] == person["id"]]
        seats = [extra for extra in theirs if extra["kind"] == "seat"]
        bag = next(extra for extra in theirs if extra["kind"] == "bag")
        chosen += [seats[place], seats[-1 - place], bag]
    return chosen


class Plan(Order):
    """Three tickets, and a room in each of two cities."""

    def __str__(self):
        return "plan"

    def quote(self, world, role="traveler"):
        return quoted_plan(world, role=role)


ORDERS = [
    Order("voidable", "refundable", ("flight.hold", "hotel.book", "flight.ticket")),
    Order("voidable", "prepaid", ("flight.hold", "flight.ticket", "hotel.book")),
    Order("unvoidable", "prepaid", ("flight.hold", "hotel.book", "flight.ticket")),
    Order("instant", "refundable", ("hotel.book", "flight.ticket")),
    Order("instant", "prepaid", ("hotel.book", "flight.ticket")),
    Order("refundable", "prepaid", ("flight.hold", "flight.ticket", "hotel.book")),
    Order("voidable", None, ("flight.hold", "flight.ticket")),
    Order(None, "refundable", ("hotel.book",)),
]
TICKET_FIRST = ("flight.hold", "flight.ticket", "hotel.book")
ROOM_FIRST = ("flight.hold", "hotel.book", "flight.ticket")
GDS_ORDERS = [
    Order("held", "prepaid", TICKET_FIRST, "sabre"),
    Order("held", "refundable", ROOM_FIRST, "sabre", "sabre_hotels"),
    Order("held", "prepaid", TICKET_FIRST, "travelport"),
    # Amadeus declares no void, so even a prepaid room goes before the ticket.
    Order("held", "prepaid", ROOM_FIRST, "amadeus"),
    Order("queued", "refundable", ("hotel.book", "flight.ticket"), "amadeus", ticketing="queue"),
]
PARTY_ORDERS = [ORDERS[0].for_two(), ORDERS[1].for_two()]
# A flight with extras is never held, so its void window is unknown until it is bought.
EXTRAS_ORDERS = [
    Order("voidable", room, ("hotel.book", "flight.ticket"), extras=True)
    for room in ("refundable", "prepaid")
]
# The credit pays all of the first fare, and most of the second.
CREDIT_ORDERS = [
    Order(fare, "refundable", ("hotel.book", "flight.ticket"), credit=True)
    for fare in ("voidable", "penalty")
]
PLAN = Plan("instant", "refundable", ("hotel.book",) * 2 + ("flight.ticket",) * 3)


def verdict(trip, *, accepted=False, rooms_cancelled=(), took_first_remedy=False):
    """The judge's findings, from the API's own rendering of the booking."""
    booking, sandbox = trip.row, trip.world.sandbox
    story = story_of(
        booking, {*disrupted_flights(sandbox), *rooms_cancelled}, accepted, took_first_remedy
    )
    visibility = Visibility(trip.world.people[trip.role])
    shown = BookingSerializer(booking, context={"visibility": visibility}).data
    return violations(sandbox.ledger(), shown, story, card=settings.CHARGE_CARD)


def disrupted_flights(sandbox):
    return {order.locator for order in sandbox._flights.orders.all() if order.airline_changes}


def confirm(trip):
    booking = trip.row
    book.confirm_quote(booking.pk, by=trip.world.people[trip.role], digest=booking.quote.digest)


def quoted_trip(world, order, role="traveler"):
    return order.quote(world, role)
