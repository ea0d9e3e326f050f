"""The fares that a flight search finds. The same search always gives the same result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import pairwise, product

from travelagent.domain.airports import all_airports
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, SeatChoice
from travelagent.sandbox import chance
from travelagent.sandbox.flights.airlines import AIRLINES, Airline
from travelagent.sandbox.flights.combinations import count_ways, ways_to_fly
from travelagent.sandbox.flights.network import NARROW_BODY_KM, airlines_between, flies_on, path_of
from travelagent.sandbox.flights.timetable import DAILY_DEPARTURES, Flight, Journey, journey
from travelagent.sandbox.geography import airports_at, distance
from travelagent.sandbox.prices import from_dollars
from travelagent.sandbox.sizes import Size

SHORTEST_STAY = timedelta(hours=2)
KG_CO2_PER_KM = {
    Cabin.ECONOMY: 0.085,
    Cabin.PREMIUM_ECONOMY: 0.13,
    Cabin.BUSINESS: 0.25,
    Cabin.FIRST: 0.34,
}


@dataclass(frozen=True, slots=True)
class Leg:
    origin: str
    """The IATA code of an airport or a city."""
    destination: str
    day: date


@dataclass(frozen=True, slots=True)
class Query:
    legs: tuple[Leg, ...]
    seats: int
    cabin: Cabin | None
    max_connections: int


@dataclass(frozen=True, slots=True)
class Family:
    """A kind of fare, and its conditions."""

    brand: str | None
    booking_class: str
    multiple: float
    """The price as a multiple of the standard economy fare."""
    cabin: Cabin = Cabin.ECONOMY
    holdable: bool = True
    voidable: bool = True
    changeable: bool = True
    refund_penalty: float | None = None
    """The share of the price that a refund loses. None where there is no refund."""
    checked_bags: int = 1
    change_fee: int = 0
    """In dollars a seat."""
    credited: bool = False
    """What is not refunded comes back as airline credit."""
    seat_choice: SeatChoice = SeatChoice.FREE


STANDARD = Family("Economy Standard", "K", 1, change_fee=50, seat_choice=SeatChoice.PAID)
UNBRANDED = replace(STANDARD, brand=None, booking_class="L", multiple=1.01)
UNVOIDABLE = replace(STANDARD, booking_class="T", multiple=1.4, voidable=False, credited=True)
BASIC = Family(
    "Basic Economy",
    "N",
    0.84,
    holdable=False,
    changeable=False,
    checked_bags=0,
    seat_choice=SeatChoice.NOT_OFFERED,
)
LOW_COST = replace(BASIC, booking_class="U", multiple=0.7, voidable=False)
SEMI_FLEX = Family(
    "Economy Semi-Flex", "Q", 1.5, holdable=False, voidable=False, refund_penalty=0.2, change_fee=25
)
FLEX = Family("Economy Flex", "M", 1.55, refund_penalty=0)
FULL_FARE = Family("Economy Flex", "Y", 4.2, refund_penalty=0, checked_bags=2)
PREMIUM = Family("Premium Economy", "W", 2.1, Cabin.PREMIUM_ECONOMY, refund_penalty=0.25)
BUSINESS = Family("Business", "J", 4.4, Cabin.BUSINESS, refund_penalty=0.1, checked_bags=2)
FIRST = Family("First", "F", 7, Cabin.FIRST, refund_penalty=0, checked_bags=3)
ECONOMY_FARES = (BASIC, STANDARD, replace(FLEX, checked_bags=2))
"""At full size, every itinerary of a network airline has these."""
UPPER_CABINS = {family.cabin: family for family in (PREMIUM, BUSINESS, FIRST)}

# The lowest standard fare one way, in dollars, and how far above it the others go. The demo
# relies on a return between these cities costing a little over the $1,000 that needs approval.
FIXED_MARKETS = {frozenset({"NYC", "LON"}): (506.0, 0.06)}
PASSPORT_COUNTRY = "BR"
"""The one country for which a passport is required, so that the demo's routes need none."""


@dataclass(frozen=True, slots=True)
class Fare:
    airline: str
    journeys: tuple[Journey, ...]
    family: Family
    seats: int
    listed: Money
    """The total for all seats, before any injected price rise."""

    @property
    def flights(self) -> list[Flight]:
        return [flight for flights in self.journeys for flight in flights]

    @property
    def departs_at(self) -> datetime:
        return self.journeys[0][0].departs_at

    @property
    def name(self) -> str:
        numbers = ", ".join(f"{flight.airline}{flight.number}" for flight in self.flights)
        return f"{AIRLINES[self.airline].name} {numbers}"

    @property
    def identity(self) -> str:
        flights = (
            f"{flight.airline}{flight.number} {flight.origin} {flight.departs_at.date()}"
            for flight in self.flights
        )
        return " ".join([*flights, self.family.booking_class])

    @property
    def emissions_kg(self) -> int:
        kilometres = sum(flight.kilometres + 150 for flight in self.flights)
        return round(kilometres * KG_CO2_PER_KM[self.family.cabin] * self.seats)

    @property
    def needs_passport(self) -> bool:
        ends = (code for way in self.journeys for code in (way[0].origin, way[-1].destination))
        countries = {all_airports()[code].country for code in ends}
        return PASSPORT_COUNTRY in countries and len(countries) > 1

    def rerouted(self, positions: Sequence[int], journeys: Sequence[Journey]) -> "Fare":
        new = dict(zip(positions, journeys, strict=True))
        whole = tuple(new.get(position, old) for position, old in enumerate(self.journeys))
        return replace(self, journeys=whole)


@dataclass(frozen=True, slots=True)
class FlightInventory:
    seed: int
    currency: str
    size: Size

    def fares(self, query: Query, size: Size | None) -> tuple[Fare, ...]:
        """An offer is a position in this list, so a search keeps the size that it was made at.

        One that was stored without a size is from before there were full ones.
        """
        size = size or (Size.SMALL if self.size.is_full else self.size)
        find = _combined_fares if size.is_full else _few_fares
        return find(replace(self, size=size), query)

    def alternatives(self, fare: Fare, legs: tuple[Leg, ...]) -> list[tuple[Journey, ...]]:
        """The flights on which a ticket's own airline serves those legs."""
        if not _are_flown(legs):
            return []
        airline = AIRLINES[fare.airline]
        ways = (_journeys(airline, legs, slot, self.seed) for slot in range(DAILY_DEPARTURES))
        return [way for way in ways if way]

    def value(self, fare: Fare, journeys: Sequence[Journey]) -> Money:
        """What some journeys cost on the same terms as a fare."""
        legs = [Leg(way[0].origin, way[-1].destination, way[0].local_date) for way in journeys]
        return _price(self, legs, journeys, fare.family, fare.seats)


@lru_cache(maxsize=512)
def _few_fares(inventory: FlightInventory, query: Query) -> tuple[Fare, ...]:
    on_sale = _fares_on_sale(_airlines(query), query.cabin, inventory.size is Size.COMPACT)
    return tuple(
        _fare(inventory, query, airline, journeys, family)
        for airline, departure, family in on_sale
        if query.cabin in (None, family.cabin)
        and (journeys := _journeys(airline, query.legs, departure, inventory.seed))
    )


@lru_cache(maxsize=32)
def _combined_fares(inventory: FlightInventory, query: Query) -> tuple[Fare, ...]:
    """The small inventory's odd fares join these, each in place of one with the same name."""
    airlines = _airlines(query)
    low_cost = [airline for airline in airlines if airline.low_cost][:2]
    networks = [airline for airline in airlines if not airline.low_cost][:5]
    families = [UPPER_CABINS[query.cabin]] if query.cabin in UPPER_CABINS else ECONOMY_FARES
    fares = [
        _fare(inventory, query, airline, journeys, family)
        for rank, airline in [*enumerate(networks), *((None, airline) for airline in low_cost)]
        for journeys in _itineraries(inventory, query, airline, rank)
        for family in ([LOW_COST] if airline.low_cost else families)
        if query.cabin in (None, family.cabin)
    ]
    flown = {fare.journeys for fare in fares}
    usual = {family.booking_class for family in (*families, LOW_COST)}
    fares += [
        fare
        for fare in _few_fares(inventory, query)
        if fare.journeys in flown and fare.family.booking_class not in usual
    ]
    return tuple({(fare.journeys, fare.family.brand): fare for fare in fares}.values())


def _itineraries(
    inventory: FlightInventory, query: Query, airline: Airline, rank: int | None
) -> Iterator[tuple[Journey, ...]]:
    choices = []
    for leg in query.legs:
        count = count_ways(inventory.size, rank, leg.origin, leg.destination, len(query.legs))
        ways = ways_to_fly(airline, leg.origin, leg.destination, leg.day, count, inventory.seed)
        choices.append([way for way in ways if len(way) - 1 <= query.max_connections])
    return filter(can_be_flown, product(*choices))


def can_be_flown(journeys: Sequence[Journey]) -> bool:
    return all(
        after[0].departs_at >= before[-1].arrives_at + SHORTEST_STAY
        for before, after in pairwise(journeys)
    )


def _airlines(query: Query) -> list[Airline]:
    legs = query.legs
    if not _are_flown(legs):
        return []
    return [
        airline
        for airline in airlines_between(legs[0].origin, legs[0].destination)
        if all(
            len(path_of(airline, leg.origin, leg.destination)) - 2 <= query.max_connections
            for leg in legs
        )
    ]


def _fare(
    inventory: FlightInventory,
    query: Query,
    airline: Airline,
    journeys: tuple[Journey, ...],
    family: Family,
) -> Fare:
    if family.brand == STANDARD.brand and airline.country == "US":
        family = replace(family, brand="Main Cabin")
    price = _price(inventory, query.legs, journeys, family, query.seats)
    return Fare(airline.code, journeys, family, query.seats, price)


def _are_flown(legs: Sequence[Leg]) -> bool:
    return all(flies_on(leg.origin, leg.destination, leg.day.weekday()) for leg in legs)


def _price(
    inventory: FlightInventory,
    legs: Sequence[Leg],
    journeys: Sequence[Journey],
    family: Family,
    seats: int,
) -> Money:
    markets = (_market(leg, inventory.seed) for leg in legs)
    dollars = family.multiple * sum(
        lowest * (1 + spread * chance.fraction(inventory.seed, first.airline, first.departs_at))
        for (lowest, spread), (first, *_) in zip(markets, journeys, strict=True)
    )
    return from_dollars(round(dollars, 1) * seats, inventory.currency)


def _fares_on_sale(
    airlines: list[Airline], cabin: Cabin | None, compact: bool
) -> Iterator[tuple[Airline, int, Family]]:
    """Each fare on sale, as an airline, one of its daily departures and a family."""
    for airline in [airline for airline in airlines if airline.low_cost][: 1 if compact else 2]:
        yield airline, 4, LOW_COST
    networks = [airline for airline in airlines if not airline.low_cost][: 2 if compact else 5]
    if not networks:
        return
    first, last = networks[0], networks[-1]
    if cabin in UPPER_CABINS:
        for airline in networks:
            yield from ((airline, departure, UPPER_CABINS[cabin]) for departure in (0, 2, 4))
        return
    yield from ((first, 2, FULL_FARE), (first, 2, BUSINESS))
    if compact:
        yield from ((first, 0, STANDARD), (last, 1, STANDARD), (first, 0, FLEX))
        yield from ((first, 3, LOW_COST), (first, 4, UNVOIDABLE), (first, 1, SEMI_FLEX))
        return
    for rank, airline in enumerate(networks):
        departures = range(rank % 2, DAILY_DEPARTURES, 2) if len(networks) > 3 else range(5)
        yield from ((airline, departure, STANDARD) for departure in departures)
        if rank < 3:
            yield airline, departures[1], FLEX
        if rank < 2:
            yield from ((airline, departures[0], BASIC), (airline, departures[1], PREMIUM))
    yield from ((last, 3, BUSINESS), (first, 5, UNBRANDED))
    yield from ((first, 5, UNVOIDABLE), (first, 1, SEMI_FLEX))


def _journeys(
    airline: Airline, legs: tuple[Leg, ...], departure: int, seed: int
) -> tuple[Journey, ...]:
    """One for each leg, or none if a leg would have to leave before the last one lands."""
    journeys: list[Journey] = []
    for leg in legs:
        path = path_of(airline, leg.origin, leg.destination)
        if journeys:
            departure = (departure + 3) % DAILY_DEPARTURES
        for later in range(departure, DAILY_DEPARTURES):
            flights = journey(airline, path, leg.day, later, seed)
            if not journeys or flights[0].departs_at >= journeys[-1][-1].arrives_at + SHORTEST_STAY:
                journeys.append(flights)
                break
        else:
            return ()
    return tuple(journeys)


@lru_cache(maxsize=1024)
def _market(leg: Leg, seed: int) -> tuple[float, float]:
    start, end = airports_at(leg.origin)[0], airports_at(leg.destination)[0]
    if fixed := FIXED_MARKETS.get(frozenset({start.city_codes[0], end.city_codes[0]})):
        return fixed
    kilometres = distance(start, end)
    dollars = 65 + 0.033 * kilometres + 120 * (kilometres > NARROW_BODY_KM)
    demand = 0.95 + 0.15 * chance.fraction(seed, start.code, end.code, leg.day)
    return dollars * demand, 0.35
