"""Names the parts of a trip. Pure.

Through several cities, "hotel 2" is in the second city that was named, "flight 2" leads there,
and the highest flight leads home. A part so keeps its name in whichever order they are visited.
What is added to a booked trip is numbered after the part that it is like: "hotel 2+1".
"""

from collections.abc import Collection
from itertools import count

from travelagent.domain.trips import Place, TripRequest
from travelagent.suppliers.protocols import FlightQuery, HotelQuery, Query


def slot_of(request: TripRequest, query: Query) -> str:
    if not request.stops:
        return query.kind
    if query.kind == "hotel" and _position(query) not in map(_position, places_of(request)):
        return query.kind  # At an airport on the way.
    place = place_of(request, query) if query.kind == "hotel" else moves_of(request, query)[0][1]
    return f"{query.kind} {[*places_of(request), request.origin].index(place) + 1}"


def added_slot(like: str, taken: Collection[str]) -> str:
    base = like.partition("+")[0]
    numbered = (f"{base}+{number}" if number else base for number in count())
    return next(slot for slot in numbered if slot not in taken)


def stop_in(slot: str) -> int | None:
    """The position among the request's stops of the city that a room's slot is in."""
    kind, _, number = slot.partition("+")[0].partition(" ")
    return int(number) - 1 if kind == "hotel" and number else None


def places_of(request: TripRequest) -> list[Place]:
    alone = [request.destination] if request.destination else []
    return [stop.place for stop in request.stops] or alone


def place_of(request: TripRequest, query: HotelQuery) -> Place:
    return next(place for place in places_of(request) if _position(place) == _position(query))


def _position(where: Place | HotelQuery) -> tuple[float, float]:
    return where.latitude, where.longitude


def moves_of(request: TripRequest, query: FlightQuery) -> list[tuple[Place, Place]]:
    by_code = {place.code: place for place in (request.origin, *places_of(request)) if place}
    return [(by_code[leg.origin], by_code[leg.destination]) for leg in query.legs]
