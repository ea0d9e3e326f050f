"""Which of the things that share a name are likely enough to be meant."""

from travelagent.domain.gazetteer import BUSY, Area, City, Entry, Match, gazetteer
from travelagent.domain.spelling import proper_key

MAX_READINGS = 5
# A reading wins outright if it is this many times likelier. London is 30 times likelier than
# London, Ontario; Portland, Oregon is only 3 times likelier than Portland, Maine.
DOMINANCE = 4
# Small towns have these names, but whoever types one without a country does not mean the town.
MYTHS = {"atlantis", "eden", "eldorado", "paradise", "shangrila"}


def contenders(entries: list[Entry]) -> list[Entry]:
    found: list[Entry] = []
    for entry in entries[:MAX_READINGS]:
        if _contends(entry, entries[0]) and not any(_same(entry, other) for other in found):
            found.append(entry)
    return found


def city_beats_area(entry: Entry, areas: list[Area]) -> bool:
    """Singapore, New York and Washington are cities; Mexico and Georgia are not."""
    around = [area for area in areas if area.country == entry.city.country]
    if entry.matched_by is Match.MAIN_NAME or entry.is_nickname:
        return entry.weight >= BUSY and bool(around)
    return entry.city.prominence >= BUSY and any(area.name == entry.city.name for area in around)


def qualifier_of(city: City) -> str | None:
    """The state or country, unless the name alone means this city."""
    index, key = gazetteer(), proper_key(city.name)
    entries = index.names.get(key)
    if entries and key not in MYTHS and {rival.city for rival in contenders(entries)} == {city}:
        areas = index.areas.get(key)
        if not areas or city_beats_area(entries[0], areas):
            return None
    if city.country in ("US", "CA") and city.region:
        return city.region
    country = index.country_names.get(city.country)
    return None if country == city.name else country


def _same(entry: Entry, other: Entry) -> bool:
    """The data lists Bratislava twice."""
    one, two = entry.city, other.city
    close = abs(one.latitude - two.latitude) + abs(one.longitude - two.longitude) < 0.2
    return close and (one.name, one.country, entry.airport) == (
        two.name,
        two.country,
        other.airport,
    )


def _contends(entry: Entry, best: Entry) -> bool:
    if entry.weight * DOMINANCE >= best.weight:
        return True
    if entry.matched_by is not Match.MAIN_NAME or best.is_nickname:
        return False
    # Valence is the French for Valencia, but also a French city's own name.
    if best.matched_by is Match.OTHER_NAME:
        return entry.city.population > 50_000
    # Redmond, Oregon has the airport, but Redmond, Washington is the larger.
    return entry.city.name == best.city.name and entry.city.population > best.city.population
