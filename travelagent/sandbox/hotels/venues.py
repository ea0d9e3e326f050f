"""The place look-up: any address or venue is at a made-up point in the city that follows it."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass

from travelagent.domain.places import find_places
from travelagent.domain.spelling import name_key
from travelagent.sandbox import chance
from travelagent.sandbox.geography import displaced

FURTHEST_KM = 1.5
"""From the city's centre."""
CITY_PARTS = (3, 2, 1)
"""A city is written as "Portland, OR, US", "Berlin, DE" or "Berlin"."""


@dataclass(frozen=True, slots=True)
class Venue:
    name: str
    address: str
    latitude: float
    longitude: float

    @property
    def id(self) -> str:
        """It spells out the address, so no venue is stored."""
        return urlsafe_b64encode(self.address.encode()).decode().rstrip("=")


def find(text: str) -> Venue | None:
    parts = [part.strip() for part in text.split(",")]
    for count in CITY_PARTS:
        if len(parts) > count and (cities := find_places(", ".join(parts[-count:][:2]))):
            name, centre = parts[0], (cities[0].latitude, cities[0].longitude)
            far, turn = (chance.fraction(name_key(name), axis) for axis in ("far", "turn"))
            return Venue(name, text, *displaced(centre, FURTHEST_KM * far, turn))
    return None


def with_id(identifier: str) -> Venue | None:
    try:
        return find(urlsafe_b64decode(f"{identifier}==").decode())
    except ValueError:
        return None
