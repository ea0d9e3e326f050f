"""The register of hotels, all fictional, even in a real chain. An id says which, and where."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from travelagent.domain.trips import Facility
from travelagent.sandbox import chance
from travelagent.sandbox.geography import centre_of, cities, displaced
from travelagent.sandbox.sizes import Size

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
BRANDS = {
    2: (("Wyndham", "Days Inn"), ("Accor", "ibis"), ("Choice Hotels", "Sleep Inn")),
    3: (
        ("Hilton", "Hampton Inn"), ("Marriott", "Courtyard"), ("IHG", "Holiday Inn Express"),
        ("Hyatt", "Hyatt Place"), ("Best Western", "Best Western Plus"),
    ),
    4: (
        ("Marriott", "Marriott"), ("Hilton", "Hilton"), ("Hyatt", "Hyatt Regency"),
        ("Marriott", "Westin"), ("IHG", "Crowne Plaza"), ("Marriott", "Sheraton"),
        ("Accor", "Novotel"),
    ),
    5: (("IHG", "InterContinental"), ("Accor", "Fairmont"), ("Marriott", "JW Marriott")),
}  # fmt: skip
"""Each chain and its brand, by stars."""
QUARTERS = ("Square", "Park", "Gardens", "Quarter")
STREETS = ("Market Street", "Station Road", "Garden Avenue", "Mill Lane", "Museum Square")

# Stars, and the lowest flexible rate in dollars a night with tax. Every city has at least the
# first eight, so some hotels fall on each side of a usual cap; a compact one has the first three.
TIERS = (
    (3, 165), (4, 225), (5, 440), (3, 140), (4, 250), (2, 105),
    (5, 520), (4, 205), (3, 180), (4, 315), (2, 95), (3, 150),
)  # fmt: skip
MOST_HOTELS = 100
"""Also the most that Sabre's hotel codes can number."""
LARGE_CITY_TRAFFIC = 0.1
SHARE_WITH = {
    Facility.WIFI: 0.9,
    Facility.GYM: 0.55,
    Facility.PARKING: 0.45,
    Facility.POOL: 0.25,
    Facility.AIRPORT_SHUTTLE: 0.15,
}
"""Of three-star hotels. Each further star adds a tenth."""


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
    chain: str | None = None
    review_count: int = 0
    facilities: tuple[Facility, ...] = ()


@lru_cache(maxsize=1024)
def properties_in(city: str, seed: int, size: Size) -> tuple[Property, ...]:
    """A larger inventory begins with the hotels of a smaller one, whose offers so stay valid."""
    count = 3 if size is Size.COMPACT else chance.between(8, len(TIERS), seed, city)
    if size.is_full:
        traffic = sum(airport.traffic for airport in cities()[city])
        count = max(len(TIERS), round(MOST_HOTELS * min(traffic / LARGE_CITY_TRAFFIC, 1)))
    return tuple(_property(city, position, seed) for position in range(count))


def find_property(identifier: str, seed: int, size: Size) -> Property | None:
    match = re.fullmatch(r"lp((?:[45][0-9a-f]){3})[0-9a-f]{3,4}", identifier)
    city = bytes.fromhex(match[1]).decode() if match else ""
    listed = properties_in(city, seed, size) if city in cities() else ()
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
    stars, dollars = TIERS[position % len(TIERS)]
    chain, name = _name(city, position, seed)
    kilometres = 0.2 + 2 * chance.fraction(*key, "distance")
    if position >= len(TIERS):
        kilometres = 0.2 + 6 * chance.fraction(*key, "distance") ** 1.5
        dollars = round(dollars * (1 - kilometres / 30 + 0.25 * chance.fraction(*key, "price")))
    latitude, longitude = displaced(centre_of(city), kilometres, chance.fraction(*key, "bearing"))
    return Property(
        id=f"lp{city.encode().hex()}{position:x}{chance.between(0, 255, *key):02x}",
        name=name,
        stars=stars,
        address=f"{chance.between(2, 480, *key)} {chance.pick(STREETS, *key)}",
        city=airports[0].city,
        country=airports[0].country,
        latitude=latitude,
        longitude=longitude,
        time_zone=airports[0].time_zone,
        rating=round(6.2 + 0.5 * stars + chance.fraction(*key, "rating"), 1),
        nightly_dollars=dollars,
        notice_days=position % 3,
        fee_dollars=(0, 0, 30, 4)[position % 4],
        chain=chain,
        review_count=chance.between(40, 4200, *key, "reviews"),
        facilities=tuple(
            facility
            for facility, share in SHARE_WITH.items()
            if chance.fraction(*key, facility) < share + (stars - 3) / 10
        ),
    )


def _name(city: str, position: int, seed: int) -> tuple[str | None, str]:
    """The chain, and the hotel's own name. The first in each city are independent."""
    stars, _ = TIERS[position % len(TIERS)]
    # The number of names is prime, so that any stride visits each of them once.
    stride = chance.between(1, len(NAMES) - 1, seed, city, "stride")
    start = chance.between(0, len(NAMES), seed, city, "start")
    name = NAMES[(start + position * stride) % len(NAMES)]
    if position < len(NAMES):
        return None, chance.pick(STYLES[stars], seed, city, position).format(name)
    earlier = sum(TIERS[other % len(TIERS)][0] == stars for other in range(position))
    chain, brand = BRANDS[stars][earlier % len(BRANDS[stars])]
    return chain, f"{brand} {name} {QUARTERS[position // len(NAMES) - 1]}"
