"""Countries and states, named in place of their cities."""

import re
from functools import cache

from travelagent.domain.gazetteer import Area, gazetteer
from travelagent.domain.places.namesakes import Lookup
from travelagent.domain.places.ranking import MAX_READINGS
from travelagent.domain.places.serving import place_of
from travelagent.domain.spelling import proper_key
from travelagent.domain.trips import Place, Region

AREA_PROMINENCE = 0.1
STATE_OF = re.compile(r"^(?:the )?(?:state|province) of | state$", re.I)
# Whoever names one of these countries or territories means its main town.
_SMALL = """AD AG AI AW BB BH BL BM CW FO GD GG GI GP GU IM JE KY LC LI MC MO MQ MT MU MV RE SC SM
    SX VA"""


def find_region(text: str) -> Region | None:
    """The state or province with this name or code, even if a city or a country shares it."""
    index, key = gazetteer(), proper_key(STATE_OF.sub("", text))
    areas = index.areas.get(key) or (index.area_codes.get(key, []) if text.isupper() else [])
    regions = [
        Region(name=area.name, code=area.region, country=area.country)
        for area in areas
        if area.region
    ]
    # WA is also Western Australia, whose people write it out for anyone abroad.
    return min(regions, key=lambda region: region.country != "US", default=None)


def find_country(text: str) -> Lookup:
    """The busiest cities of the country with this name, even if a state shares it."""
    areas = tuple(area for area in gazetteer().areas.get(proper_key(text), ()) if not area.region)
    return busiest_in(areas) if areas else Lookup()


def cities_of(region: Region) -> Lookup:
    return busiest_in((Area(region.name, region.country, region.code),))


def is_area(text: str) -> bool:
    """Whether this is the name or the code of a state or country."""
    index, key = gazetteer(), proper_key(text)
    return key in index.areas or key in index.area_codes


@cache
def busiest_in(areas: tuple[Area, ...]) -> Lookup:
    index, first = gazetteer(), areas[0]
    small = len(areas) == 1 and not first.region and first.country in _SMALL.split()
    countries = {area.country for area in areas}
    cities = [
        city
        for city in (*index.cities.values(), *index.capitals.values())
        if city.country in countries and any(area.holds(city) for area in areas)
    ]
    # A few airports are filed under a whole state, as though it were a city.
    cities = [city for city in cities if not STATE_OF.search(city.name)]
    cities = [city for city in cities if city.code in index.serving] or cities
    cities.sort(key=lambda city: -(city.traffic if small else city.prominence * city.population))
    by_airports: dict[tuple[str, ...], Place] = {}
    for place in map(place_of, cities[: MAX_READINGS * 2]):
        if place.airports:
            by_airports.setdefault(place.airports, place)
    places = tuple(by_airports.values())[: 1 if small else MAX_READINGS]
    return Lookup(places, area=first.name, prominence=AREA_PROMINENCE, small_area=small)
