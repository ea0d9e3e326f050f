"""What a name can mean, and how the rest of the trip tells between namesakes."""

from dataclasses import dataclass, replace

from babel.languages import get_official_languages

from travelagent.domain.gazetteer import Entry, Match, gazetteer
from travelagent.domain.places.ranking import MAX_READINGS, contenders
from travelagent.domain.places.serving import kilometres_between, place_of
from travelagent.domain.spelling import proper_key, proper_words
from travelagent.domain.trips import Place

# Set against a city abroad, a town in the trip's own country needs far less to be worth a question.
_DOMINANCE_ABROAD = 50
_WORLD_CITY = 0.6
_SIZEABLE = 25_000
_COMMON_NAME = 4
_MEDIUM_HAUL_KM = 4_000
# Most people who write in these languages travel within Europe.
_EUROPEAN = ("de", "fr", "he")


@dataclass(frozen=True, slots=True)
class Lookup:
    """What a name can mean, the likeliest first."""

    places: tuple[Place, ...] = ()
    area: str | None = None
    """The state or country that was named. `places` are then its busiest cities."""
    prominence: float = 0.0
    """The likeliest place's prominence: about 1 for a world city, 0.005 for a town of 100,000."""
    matched_by: Match = Match.MAIN_NAME
    small_area: bool = False
    """The area is no larger than a city, like Malta, so there is nothing to ask."""

    def __bool__(self) -> bool:
        return bool(self.places)

    @property
    def certain(self) -> Place | None:
        is_one = len(self.places) == 1 and (self.small_area or not self.area)
        return self.places[0] if is_one else None

    @property
    def respelled(self) -> bool:
        return self.matched_by is Match.RESPELLING


def likeliest(entries: list[Entry]) -> Lookup:
    if not entries:
        return Lookup()
    places = (place_of(entry.city, entry.airport) for entry in contenders(entries))
    served = tuple(place for place in places if place.airports)
    return Lookup(served, prominence=entries[0].weight, matched_by=entries[0].matched_by)


def with_local_namesakes(found: Lookup, name: str, country: str | None) -> Lookup:
    """Adds the namesakes in `country`: from Denver, "Manchester" is ambiguous."""
    countries = {place.country for place in found.places}
    if not found or found.prominence > _WORLD_CITY or country in countries:
        return found
    index, key = gazetteer(), proper_key(name)
    local = [
        entry
        for entry in index.names.get(key, [])
        if entry.city.country == country and _is_called(entry, key)
    ]
    towns = [entry for entry in local if entry.city.population > 15_000]
    if len(towns) < _COMMON_NAME and not any(
        entry.city.traffic
        and entry.city.population > _SIZEABLE
        and entry.city.prominence * _DOMINANCE_ABROAD > found.prominence
        for entry in local
    ):
        return found
    local = [entry for entry in local if entry.city.traffic] or local
    near = (place_of(entry.city) for entry in local[: MAX_READINGS - 1])
    abroad = (
        place.replace(qualifier=place.qualifier or index.country_names[place.country])
        for place in found.places
    )
    places = (*(place for place in near if place.airports), *abroad)
    return Lookup(places[:MAX_READINGS], prominence=found.prominence, matched_by=found.matched_by)


def narrowed(found: Lookup, language: str | None, other_end: Place | None) -> Lookup:
    """Keeps one of several namesakes, if the hints leave no fair doubt."""
    if len(found.places) < 2 or found.area:
        return found
    meant = _meant_from(found.places, other_end) if other_end else None
    # The language says less than the route does, so it cannot overrule a namesake at home.
    at_home = other_end and any(place.country == other_end.country for place in found.places)
    if language and not (meant or at_home):
        meant = _meant_in(found.places, language)
    return replace(found, places=(meant,)) if meant else found


def _is_called(entry: Entry, key: str) -> bool:
    """In Spain, Santiago de Compostela is called Santiago."""
    return key in (proper_key(entry.city.name), proper_words(entry.city.name)[0])


def _meant_from(places: tuple[Place, ...], other_end: Place) -> Place | None:
    at_home = [place for place in places if place.country == other_end.country]
    near = [place for place in places if kilometres_between(place, other_end) < _MEDIUM_HAUL_KM]
    if at_home:
        return _only(at_home, places)
    return _only(near, places)


def _meant_in(places: tuple[Place, ...], language: str) -> Place | None:
    if language in _EUROPEAN:
        european = [place for place in places if place.time_zone.startswith("Europe/")]
        return places[0] if european == [places[0]] else None
    if language == "en":
        return None
    spoken = [
        place
        for place in places
        if language in get_official_languages(place.country, de_facto=True)
    ]
    return _only(spoken, places)


def _only(favoured: list[Place], places: tuple[Place, ...]) -> Place | None:
    """A lesser namesake wins only if it has an airport of its own, as people fly to it by name."""
    if len(favoured) == 1 and (favoured[0] == places[0] or not favoured[0].transfers):
        return favoured[0]
    return None
