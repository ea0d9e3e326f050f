"""Which airports serve a city: its own, or else the best within a drive."""

import math
from functools import cache, lru_cache
from heapq import nlargest

from travelagent.domain.airport_changes import current_code
from travelagent.domain.distance import great_circle_km
from travelagent.domain.gazetteer import BUSY, City, IndexedAirport, gazetteer
from travelagent.domain.places.ranking import qualifier_of
from travelagent.domain.trips import Place, Transfer

MAX_DRIVE_KM = 250
# A second airport with less traffic than this is not worth a question.
_MAJOR = 0.05
# Nor is one abroad with less than this, or when one at home is this close.
_WORTH_A_BORDER = 0.015
_CLOSE_KM = 60
# The traffic rank counts routes, and so overrates airfields with many short ones.
_AIRPORTS_BY_CITY = {
    "BKK": ("BKK", "DMK"),
    "BRU": ("BRU",),
    "GEO": ("GEO",),
    "LAD": ("NBJ", "LAD"),
    "LAX": ("LAX",),
    "MDE": ("MDE", "EOH"),
    "NBO": ("NBO",),
    "NOU": ("NOU",),
    "REK": ("KEF",),
    "SEL": ("ICN", "GMP"),
    "SLU": ("UVF", "SLU"),
    "TGU": ("XPL", "TGU"),
    "THR": ("IKA", "THR"),
    "WDH": ("WDH",),
}
# Borders that are closed, or at sea.
_NO_CROSSING = "AM-AZ AM-TR BE-GB BY-UA DZ-MA FR-GB IL-LB IL-SY IN-PK KP-KR RU-UA"


class UnknownAirportError(ValueError):
    """No airport has this IATA code."""


def place_of_airport(code: str) -> Place:
    """A former code gives the airport that now has its flights."""
    index = gazetteer()
    airport = index.airports.get(current_code(code.upper()))
    city = airport and index.city_of(airport)
    if not (airport and city):
        raise UnknownAirportError(f"No airport has the code {code!r}.")
    return place_of(city, airport.code)


def airport_name(code: str) -> str:
    return gazetteer().airports[current_code(code)].name


def kilometres_between(one: Place, other: Place) -> float:
    return great_circle_km(one.latitude, one.longitude, other.latitude, other.longitude)


@lru_cache(maxsize=4096)
def place_of(city: City, airport: str | None = None) -> Place:
    """With no airports, if none is within a drive."""
    codes = (airport,) if airport else _own_airports(city) or _airports_nearby(city)
    airports = [gazetteer().airports[code] for code in codes]
    transfers = tuple(_transfer(city, hub) for hub in airports if not _is_own(city, hub))
    at_home = [hub.code for hub in airports if hub.country == city.country]
    search_by = (at_home or codes)[0] if transfers or len(codes) == 1 else city.code
    return Place(
        city=city.name,
        region=city.region,
        country=city.country,
        latitude=city.latitude,
        longitude=city.longitude,
        time_zone=city.time_zone,
        code=search_by or "",
        airports=codes,
        qualifier=qualifier_of(city),
        transfers=transfers,
    )


def _own_airports(city: City) -> tuple[str, ...]:
    """However small, provided that airlines fly there."""
    if city.code in _AIRPORTS_BY_CITY:
        return _AIRPORTS_BY_CITY[city.code]
    serving = [hub for hub in gazetteer().serving.get(city.code or "", ()) if hub.scheduled]
    # Fort Lauderdale's airport also serves Miami, which has one of its own.
    busy = [hub for hub in serving if hub.city_codes[0] == city.code and hub.traffic >= BUSY]
    own = busy or serving[:1] or [hub for hub in _near(city) if _is_named_for(city, hub)][:1]
    return tuple(hub.code for hub in own if hub is own[0] or hub.traffic >= _MAJOR)


def kilometres_to(city: City, airport: IndexedAirport) -> float:
    """On a flat map, which is close enough within a day's drive."""
    east = (city.longitude - airport.longitude) * math.cos(math.radians(city.latitude))
    return 111 * math.hypot(city.latitude - airport.latitude, east)


def _is_own(city: City, airport: IndexedAirport) -> bool:
    listed = airport.code in _AIRPORTS_BY_CITY.get(city.code or "", ())
    return listed or city.code in airport.city_codes or _is_named_for(city, airport)


def _is_named_for(city: City, airport: IndexedAirport) -> bool:
    """The data files some towns' airports under a larger city: Trenton's under Philadelphia."""
    return (
        airport.scheduled
        and airport.name.startswith(city.name)
        and airport.country == city.country
        and kilometres_to(city, airport) < 20
    )


def _transfer(city: City, airport: IndexedAirport) -> Transfer:
    abroad = gazetteer().country_names[airport.country] if airport.country != city.country else None
    kilometres = max(1, round(kilometres_to(city, airport)))
    return Transfer(airport=airport.code, kilometres=kilometres, country_name=abroad)


def _airports_nearby(city: City) -> tuple[str, ...]:
    """One at home. One abroad never comes alone, so that the traveler has to choose."""
    distances = {airport: kilometres_to(city, airport) for airport in _near(city)}
    # Traffic is weighed against distance: a hub an hour away beats an airfield in town.
    ranked = nlargest(30, distances, key=lambda hub: hub.traffic / (distances[hub] + 25) ** 3)
    within_reach = [airport for airport in ranked if distances[airport] < MAX_DRIVE_KM]
    home = _best_at_home(city, within_reach, distances)
    abroad = [
        airport
        for airport in ranked
        if airport.scheduled and airport.country != city.country and _is_open(city, airport)
    ]
    if home is None:
        reachable = [airport for airport in abroad if airport in within_reach]
        choices = list(dict.fromkeys(reachable + abroad))[:2]
        return tuple(hub.code for hub in choices) if reachable and len(choices) > 1 else ()
    nearer = [
        airport.code
        for airport in abroad
        if airport.traffic >= _WORTH_A_BORDER and distances[airport] < 0.85 * distances[home]
    ]
    return (*nearer[:2], home.code) if distances[home] > _CLOSE_KM else (home.code,)


def _best_at_home(
    city: City, ranked: list[IndexedAirport], distances: dict[IndexedAirport, float]
) -> IndexedAirport | None:
    at_home = [airport for airport in ranked if airport.country == city.country]
    scheduled = [airport for airport in at_home if airport.scheduled]
    hubs = [hub for hub in scheduled if hub.traffic >= BUSY and distances[hub] < 100]
    next_door = [hub for hub in hubs if hub.traffic >= _MAJOR and distances[hub] < 65]
    # Far from any other, even an airport whose airlines are in doubt is the best guess.
    remote = all(distances[airport] > 150 for airport in scheduled)
    unlisted = [airport for airport in at_home if remote and _is_own(city, airport)]
    return next(iter(next_door or hubs or unlisted or scheduled or at_home), None)


def _is_open(city: City, airport: IndexedAirport) -> bool:
    return "-".join(sorted((city.country, airport.country))) not in _NO_CROSSING.split()


def _near(city: City) -> list[IndexedAirport]:
    """Every airport with flights within a drive, among others of a similar latitude."""
    bands = range(_band(city.latitude) - 1, _band(city.latitude) + 2)
    return [airport for band in bands for airport in _airports_by_band().get(band, ())]


def _band(latitude: float) -> int:
    """Each is wider than the longest drive."""
    return int(latitude // 2.5)


@cache
def _airports_by_band() -> dict[int, list[IndexedAirport]]:
    bands: dict[int, list[IndexedAirport]] = {}
    for airport in gazetteer().airports.values():
        if airport.traffic:
            bands.setdefault(_band(airport.latitude), []).append(airport)
    return bands
