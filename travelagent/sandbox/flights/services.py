"""The seats and checked bags that are sold with a fare, and which seats are taken."""

from collections.abc import Iterator
from dataclasses import dataclass

from travelagent.domain.extras import Coverage, Extra, ExtraKind
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, SeatChoice
from travelagent.domain.value import Value
from travelagent.sandbox import chance
from travelagent.sandbox.flights.fares import Fare
from travelagent.sandbox.flights.network import NARROW_BODY_KM
from travelagent.sandbox.flights.timetable import Flight
from travelagent.sandbox.prices import from_dollars

BAG_DOLLARS = 35
BAG_WEIGHT_KG = 23
MAX_BAGS = 2
SHARE_OF_SEATS_TAKEN = 0.4
EXIT_ROW = 20
EXIT_ROW_DISCLOSURE = "Passengers in an exit row must be able and willing to help in an emergency."


@dataclass(frozen=True, slots=True)
class Layout:
    rows: range
    sections: tuple[str, ...]
    """The letters of the seats between the aisles."""


# For a narrow body and for a wide one.
LAYOUTS = {
    Cabin.FIRST: (Layout(range(1, 3), ("AC", "DF")), Layout(range(1, 3), ("A", "DG", "K"))),
    Cabin.BUSINESS: (Layout(range(3, 7), ("AC", "DF")), Layout(range(3, 7), ("A", "DG", "K"))),
    Cabin.PREMIUM_ECONOMY: (
        Layout(range(7, 10), ("ABC", "DEF")),
        Layout(range(7, 10), ("AC", "DEG", "HK")),
    ),
    Cabin.ECONOMY: (
        Layout(range(14, 30), ("ABC", "DEF")),
        Layout(range(14, 34), ("ABC", "DEG", "HJK")),
    ),
}


class Service(Value):
    """A seat on one flight, or bags on one journey, for one passenger."""

    id: str
    passenger: str
    journey: int
    hops: tuple[int, ...]
    """The positions of its flights in the journey."""
    seat: str = ""
    """Empty for bags."""
    price: Money
    """Of one."""
    quantity: int = 1
    """On an offer, the most that can be bought."""

    @property
    def total(self) -> Money:
        return self.price * self.quantity

    def flights(self, fare: Fare) -> list[Flight]:
        return [fare.journeys[self.journey][hop] for hop in self.hops]

    def as_extra(self, fare: Fare) -> Extra:
        flights = self.flights(fare)
        return Extra(
            kind=ExtraKind.SEAT if self.seat else ExtraKind.BAG,
            service=self.id,
            price=self.price,
            covers=Coverage(
                journeys=(self.journey,),
                flights=tuple(f"{flight.airline}{flight.number}" for flight in flights),
                airports=(flights[0].origin, flights[-1].destination),
            ),
            seat=self.seat,
            weight_kg=None if self.seat else BAG_WEIGHT_KG,
        )


def layout_of(flight: Flight, cabin: Cabin) -> Layout:
    return LAYOUTS[cabin][flight.kilometres > NARROW_BODY_KM]


def departure_of(flight: Flight) -> str:
    """The same for every fare on that aircraft, even after it is retimed within its day."""
    return f"{flight.airline}{flight.number} {flight.origin} {flight.local_date}"


def bags(offer_id: str, fare: Fare, passenger: str) -> Iterator[Service]:
    for journey, flights in enumerate(fare.journeys):
        yield Service(
            id=_service_id(offer_id, passenger, journey),
            passenger=passenger,
            journey=journey,
            hops=tuple(range(len(flights))),
            price=from_dollars(BAG_DOLLARS, fare.listed.currency),
            quantity=MAX_BAGS,
        )


def seats(offer_id: str, fare: Fare, passenger: str) -> Iterator[Service]:
    """Every seat of the fare's cabin, taken or not. None if the fare has no choice of seat."""
    if fare.family.seat_choice is SeatChoice.NOT_OFFERED:
        return
    is_paid = fare.family.seat_choice is SeatChoice.PAID
    for journey, flights in enumerate(fare.journeys):
        for hop, flight in enumerate(flights):
            for seat, dollars in _seat_prices(layout_of(flight, fare.family.cabin)):
                yield Service(
                    id=_service_id(offer_id, passenger, journey, hop, seat),
                    passenger=passenger,
                    journey=journey,
                    hops=(hop,),
                    seat=seat,
                    price=from_dollars(dollars if is_paid else 0, fare.listed.currency),
                )


def was_sold_elsewhere(departure: str, seat: str) -> bool:
    return chance.fraction("seat", departure, seat) < SHARE_OF_SEATS_TAKEN


def _seat_prices(layout: Layout) -> Iterator[tuple[str, int]]:
    """In dollars. The front rows and the exit row cost more, and a middle seat less."""
    for row in layout.rows:
        dollars = 49 if row == EXIT_ROW else 32 if row < layout.rows[0] + 3 else 18
        for letters in layout.sections:
            for letter in letters:
                yield f"{row}{letter}", dollars - 6 * (letter in letters[1:-1])


def _service_id(*key: object) -> str:
    return f"ase_{chance.token(22, *key)}"
