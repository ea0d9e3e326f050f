"""Lays out the map of hotels, in pixels from its middle. It is drawn here, by no map service."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import asinh, cos, floor, log2, pi, radians, sqrt, tan
from typing import NamedTuple

from bookings.web.presenters.results import Panel, Row
from travelagent.domain.landmarks import Landmark
from travelagent.domain.offers import HotelOffer

EQUATOR_KM = 40_075
FIT = (125, 120)
"""How far from the middle the first hotels are drawn, across and up. A phone shows that much."""
VIEW = (480, 160)
"""The same for anything, on the widest screen."""
PRICED = 12
"""The first so many set the scale, and show their price."""
LEAST_REACH_KM = 0.4
RINGS_KM = (0.25, 0.5, 1, 2, 5, 10, 20, 50)
LEAST_RING = 45
LABEL = (62, 28)
"""The room that a price takes."""
TILE = 256


class Pin(NamedTuple):
    x: int
    y: int
    row: Row
    link: str
    """What puts its card on the page. Empty if it is there."""


class Ring(NamedTuple):
    radius: int
    km: float

    @property
    def corner(self) -> int:
        """How far east and south its label is."""
        return round(self.radius / sqrt(2))


class Tile(NamedTuple):
    x: int
    y: int
    size: int
    url: str


@dataclass(frozen=True)
class HotelMap:
    centre: Landmark
    priced: list[Pin]
    dots: list[Pin]
    """Hotels whose price would cover a better one's, and those beyond the first."""
    rings: list[Ring]
    tiles: list[Tile]


def lay_out(panel: Panel, tiles_url: str) -> HotelMap | None:
    """None if no position is known."""
    hotels = [(row, row.offer) for row in panel.matching if isinstance(row.offer, HotelOffer)]
    centre = next((offer.measured_from for _, offer in hotels if offer.measured_from), None)
    if centre is None:
        return None
    middle = _mercator(centre.latitude, centre.longitude)
    placed = [
        (_offset(middle, _mercator(offer.latitude, offer.longitude)), row, count)
        for count, (row, offer) in enumerate(hotels, start=1)
        if offer.latitude is not None and offer.longitude is not None
    ]
    if not placed:
        return None
    world_km = EQUATOR_KM * cos(radians(centre.latitude))
    first = [offset for offset, _, _ in placed[:PRICED]]
    reaches = (max(abs(east) / FIT[0], abs(south) / FIT[1]) for east, south in first)
    world = 1 / max([LEAST_REACH_KM / world_km / FIT[1], *reaches])
    priced: list[Pin] = []
    dots: list[Pin] = []
    for (east, south), row, count in placed:
        link = panel.link_showing(count) if count > len(panel.rows) else ""
        pin = Pin(round(east * world), round(south * world), row, link)
        if count <= PRICED and not any(_overlaps(pin, other) for other in priced):
            priced.append(pin)
        elif abs(pin.x) <= VIEW[0] and abs(pin.y) <= VIEW[1]:
            dots.append(pin)
    rings = [Ring(round(km / world_km * world), km) for km in RINGS_KM]
    rings = [ring for ring in rings if LEAST_RING <= ring.radius <= VIEW[0]][:3]
    tiles = list(_tiles(middle, world, tiles_url)) if tiles_url else []
    return HotelMap(centre, priced, dots, rings, tiles)


def _mercator(latitude: float, longitude: float) -> tuple[float, float]:
    """East and south, as fractions of the square world that tiles divide."""
    return longitude / 360 + 0.5, 0.5 - asinh(tan(radians(latitude))) / (2 * pi)


def _offset(middle: tuple[float, float], point: tuple[float, float]) -> tuple[float, float]:
    """The short way round, also across the date line."""
    return (point[0] - middle[0] + 0.5) % 1 - 0.5, point[1] - middle[1]


def _overlaps(pin: Pin, other: Pin) -> bool:
    return abs(pin.x - other.x) < LABEL[0] and abs(pin.y - other.y) < LABEL[1]


def _tiles(middle: tuple[float, float], world: float, url: str) -> Iterator[Tile]:
    """`world` is the width of the whole world, in pixels."""
    zoom = max(round(log2(world / TILE)), 0)
    count = 2**zoom
    size = world / count
    x, y = middle[0] * world, middle[1] * world
    for column in range(floor((x - VIEW[0]) / size), floor((x + VIEW[0]) / size) + 1):
        for row in range(floor((y - VIEW[1]) / size), floor((y + VIEW[1]) / size) + 1):
            address = url.format(z=zoom, x=column % count, y=row)
            yield Tile(floor(column * size - x), floor(row * size - y), floor(size) + 1, address)
