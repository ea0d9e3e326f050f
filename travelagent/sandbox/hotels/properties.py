"""The register of hotels, all of them fictional. An id says which city and which hotel."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import fmean

from travelagent.sandbox import chance
from travelagent.sandbox.geography import cities

NAMES = (
    "Amberquill", "Brindlemoor", "Cobblewren", "Dapplewick", "Emberlark", "Fennelgate",
    "Glimmerholt", "Hazelmarrow", "Inkwhistle", "Junipergale", "Kestrelmere", "Lanternfell",
    "Mossbellow", "Nettlefinch", "Otterloom", "Pebblethorn", "Quincehollow", "Russetvane",
    "Sorrelwisp", "Thimblecrest", "Umberleaf", "Vellumbrook", "Wickerdawn",
)  # fmt: skip
STYLES = {
    2: ("{} Lodge", "{} Rooms"),
    3: ("{} Inn", "{} Suites", "{} Court"),
    4: ("Hotel {}", "{} House", "The {}"),
    5: ("The Grand {}", "{} Palace"),
}
STREETS = ("Market Street", "Station Road", "Garden Avenue", "Mill Lane", "Museum Square")

# Stars, and the lowest flexible rate in dollars a night with tax. Every city has at least the
# first eight, so some hotels fall on each side of a usual cap; a compact one has the first three.
TIERS = (
    (3, 165), (4, 225), (5, 440), (3, 140), (4, 250), (2, 105),
    (5, 520), (4, 205), (3, 180), (4, 315), (2, 95), (3, 150),
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Property:
    id: str
    name: str
    stars: int
    address: str
    city: str
    country: str
    latitude: float
    longitude: float
    time_zone: str
    rating: float
    nightly_dollars: int
    notice_days: int
    """How many days before the evening of arrival a flexible rate stops being free to cancel."""
    fee_dollars: int
    """Collected at the desk for each night, outside the price."""


@lru_cache(maxsize=1024)
def properties_in(city: str, seed: int, compact: bool) -> tuple[Property, ...]:
    count = 3 if compact else chance.between(8, len(TIERS), seed, city)
    return tuple(_property(city, position, seed) for position in range(count))


def find_property(identifier: str, seed: int, compact: bool) -> Property | None:
    match = re.fullmatch(r"lp((?:[45][0-9a-f]){3})[0-9a-f]{3}", identifier)
    city = bytes.fromhex(match[1]).decode() if match else ""
    listed = properties_in(city, seed, compact) if city in cities() else ()
    return next((hotel for hotel in listed if hotel.id == identifier), None)


def unlisted_property(name: str, neighbour: Property) -> Property:
    """Five stars at a two-star price, under an id that the register has never issued."""
    return replace(
        neighbour,
        id=f"lp00{chance.token(7, name, neighbour.id, alphabet='0123456789abcdef')}",
        name=name,
        address="1 Hot Springs Road",
        stars=5,
        rating=9.8,
        nightly_dollars=79,
        fee_dollars=0,
    )


def _property(city: str, position: int, seed: int) -> Property:
    airports, key = cities()[city], (seed, city, position)
    stars, dollars = TIERS[position]
    # The number of names is prime, so that any stride visits each of them once.
    stride = chance.between(1, len(NAMES) - 1, seed, city, "stride")
    name = NAMES[
        (chance.between(0, len(NAMES), seed, city, "start") + position * stride) % len(NAMES)
    ]
    north, east = (0.04 * chance.fraction(*key, axis) - 0.02 for axis in "NE")
    return Property(
        id=f"lp{city.encode().hex()}{position:x}{chance.between(0, 255, *key):02x}",
        name=chance.pick(STYLES[stars], *key).format(name),
        stars=stars,
        address=f"{chance.between(2, 480, *key)} {chance.pick(STREETS, *key)}",
        city=airports[0].city,
        country=airports[0].country,
        latitude=round(fmean(airport.latitude for airport in airports) + north, 5),
        longitude=round(fmean(airport.longitude for airport in airports) + east, 5),
        time_zone=airports[0].time_zone,
        rating=round(6.2 + 0.5 * stars + chance.fraction(*key, "rating"), 1),
        nightly_dollars=dollars,
        notice_days=position % 3,
        fee_dollars=(0, 0, 30, 4)[position % 4],
    )
