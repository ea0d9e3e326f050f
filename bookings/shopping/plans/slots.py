"""Names the parts of a trip. Pure.

Through several cities, "hotel 2" is in the second city that was named, "flight 2" leads there,
and the highest flight leads home. A part so keeps its name in whichever order they are visited.
"""

from travelagent.domain.trips import Place, TripRequest
from travelagent.suppliers.protocols import FlightQuery, HotelQuery, Query


def slot_of(request: TripRequest, query: Query) -> str:
    if not request.stops:
        return query.kind
    place = place_of(request, query) if query.kind == "hotel" else moves_of(request, query)[0][1]
    return f"{query.kind} {[*places_of(request), request.origin].index(place) + 1}"


def stop_in(slot: str) -> int | None:
    """The position among the request's stops of the city that a room's slot is in."""
    kind, _, number = slot.partition(" ")
    return int(number) - 1 if kind == "hotel" and number else None


def places_of(request: TripRequest) -> list[Place]:
    alone = [request.destination] if request.destination else []
    return [stop.place for stop in request.stops] or alone


def place_of(request: TripRequest, query: HotelQuery) -> Place:
    where = (query.latitude, query.longitude)
    return next(place for place in places_of(request) if (place.latitude, place.longitude) == where)


def moves_of(request: TripRequest, query: FlightQuery) -> list[tuple[Place, Place]]:
    by_code = {place.code: place for place in (request.origin, *places_of(request)) if place}
    return [(by_code[leg.origin], by_code[leg.destination]) for leg in query.legs]
