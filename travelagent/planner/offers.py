"""Suppliers' offers as items of a catalogue."""

from collections.abc import Sequence

from travelagent.domain.layovers import airport_nights
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.domain.trips import Place
from travelagent.planner.catalogue import Fare, Leg, Rate


def city_of(place: Place) -> str:
    """The planner's name for a place, which its wording also uses."""
    return place.full_name


def fare_of(offer: FlightOffer, item_id: str, moves: Sequence[tuple[Place, Place]]) -> Fare:
    """`moves` are each slice's searched places, needed because an airport serves many towns."""
    legs = (
        Leg(
            origin=city_of(origin),
            destination=city_of(destination),
            departs_at=journey.first.departs_at,
            arrives_at=journey.last.arrives_at,
            stops=journey.stops,
            airport_nights=len(airport_nights(journey)),
        )
        for journey, (origin, destination) in zip(offer.slices, moves, strict=True)
    )
    carriers = (
        code for segment in offer.segments for code in (segment.carrier, segment.operating_carrier)
    )
    return Fare(
        id=item_id,
        name=offer.name,
        price=offer.price,
        legs=tuple(legs),
        airline=offer.airline,
        carriers=tuple(dict.fromkeys(filter(None, carriers))),
        cabins=tuple(dict.fromkeys(segment.cabin for segment in offer.segments if segment.cabin)),
    )


def rate_of(offer: HotelOffer, item_id: str, place: Place) -> Rate:
    return Rate(
        id=item_id,
        name=offer.name,
        price=offer.price,
        city=city_of(place),
        check_in=offer.check_in,
        check_out=offer.check_out,
    )
