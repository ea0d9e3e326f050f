"""Which airlines fly between two places, and through which hub."""

from functools import lru_cache
from itertools import pairwise, product

from travelagent.domain.airports import Airport, all_airports
from travelagent.sandbox import chance
from travelagent.sandbox.flights.airlines import AIRLINES, Airline
from travelagent.sandbox.geography import airports_at, distance

Path = tuple[Airport, ...]

LONGEST_FLIGHT_KM = 15_500
SHORTEST_FEEDER_KM = 100
NARROW_BODY_KM = 4_500
THIN_TRAFFIC = 0.03
NEVER_FLOWN = {"PVD", "RAI"}  # As in Duffel's test mode.


def flies_on(origin: str, destination: str, weekday: int) -> bool:
    """A route between two small airports has no flights on two days of the week."""
    if {origin, destination} == NEVER_FLOWN:
        return False
    if max(airports_at(code)[0].traffic for code in (origin, destination)) >= THIN_TRAFFIC:
        return True
    return (weekday - chance.between(0, 6, *sorted((origin, destination)))) % 7 not in (0, 3)


@lru_cache(maxsize=1024)
def airlines_between(origin: str, destination: str) -> tuple[Airline, ...]:
    """The best suited first. At least one is a network airline."""
    start, end = airports_at(origin)[0], airports_at(destination)[0]
    direct = distance(start, end)
    costs = {
        airline: _cost(airline, path_of(airline, origin, destination))
        for airline in AIRLINES.values()
        if _may_fly(airline, start, end)
    }
    ranked = sorted(costs, key=lambda airline: round(costs[airline] / 200))
    networks = [airline for airline in ranked if not airline.low_cost]
    if not networks:
        return (_nearest_network(start),)
    tolerable = costs[networks[0]] + 0.3 * direct + 1_200
    return tuple(airline for airline in ranked if costs[airline] <= tolerable)


@lru_cache(maxsize=16_384)
def path_of(airline: Airline, origin: str, destination: str) -> Path:
    """Nonstop from a hub, else through one, unless every hub is absurdly far out of the way."""
    pairs = [
        (start, end)
        for start, end in product(airports_at(origin), airports_at(destination))
        if start != end
    ]
    paths: list[Path] = [
        (start, end) for start, end in pairs if {start.code, end.code} & set(airline.hubs)
    ]
    paths += [
        (start, hub, end)
        for (start, end), hub in product(pairs, _hubs(airline))
        if hub not in (start, end)
    ]
    best = min(paths, key=lambda path: _cost(airline, path))
    direct = distance(*pairs[0])
    return pairs[0] if direct < 2_000 and _length(best) > 2 * direct + 1_500 else best


def path_through_hub(airline: Airline, origin: str, destination: str) -> Path:
    """By way of the airline's best placed hub. Empty if that is far out of the way."""
    direct = path_of(airline, origin, destination)
    start, end = direct[0], direct[-1]
    paths = [
        (start, hub, end)
        for hub in _hubs(airline)
        if min(distance(start, hub), distance(hub, end)) >= SHORTEST_FEEDER_KM
    ]
    best: Path = min(paths, key=_length, default=())
    return best if _length(best) < 1.4 * distance(start, end) + 500 else ()


def _hubs(airline: Airline) -> list[Airport]:
    return [all_airports()[code] for code in airline.hubs]


def _length(path: Path) -> float:
    return sum(distance(start, end) for start, end in pairwise(path))


def _nearest_network(airport: Airport) -> Airline:
    networks = (airline for airline in AIRLINES.values() if not airline.low_cost)
    return min(networks, key=lambda airline: _from_hub(airline, airport))


def _from_hub(airline: Airline, airport: Airport) -> float:
    return min(distance(hub, airport) for hub in _hubs(airline))


def _may_fly(airline: Airline, start: Airport, end: Airport) -> bool:
    if start.country == end.country:
        return start.country in {hub.country for hub in _hubs(airline)}
    return not airline.low_cost or distance(start, end) < NARROW_BODY_KM


def _cost(airline: Airline, path: Path) -> float:
    """Kilometres, plus a penalty in kilometres for each thing that makes the path unlikely."""
    start, end = path[0], path[-1]
    cost = _length(path) + 600 * (len(path) - 2) - 300 * min(start.traffic, end.traffic)
    if airline.country not in (start.country, end.country):
        cost += 900
    if not {airport.code for airport in path} & set(airline.hubs):
        cost += 2_000 + 2 * _from_hub(airline, start)
    for here, there in pairwise(path):
        length = distance(here, there)
        cost += 3_000 * (length < SHORTEST_FEEDER_KM and len(path) > 2)
        # Small airports have only short flights.
        reach = min(LONGEST_FLIGHT_KM, 1_500 + 70_000 * min(here.traffic, there.traffic))
        cost += 2 * max(0, length - reach) + 20_000 * (length > LONGEST_FLIGHT_KM)
    return cost
