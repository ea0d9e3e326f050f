"""Resolves a traveler's name for a place to a city and its airports."""

from travelagent.domain.gazetteer import Match
from travelagent.domain.places.areas import cities_of, find_country, find_region, is_area
from travelagent.domain.places.checking import can_name, find_city
from travelagent.domain.places.lookup import find_places, look_up
from travelagent.domain.places.namesakes import Lookup
from travelagent.domain.places.scanning import (
    NameFound,
    code_prominence,
    longest_name,
)
from travelagent.domain.places.serving import (
    UnknownAirportError,
    airport_name,
    kilometres_between,
    place_of_airport,
)
from travelagent.domain.places.suggestions import suggest_places

__all__ = [
    "Lookup",
    "Match",
    "NameFound",
    "UnknownAirportError",
    "airport_name",
    "can_name",
    "cities_of",
    "code_prominence",
    "find_city",
    "find_country",
    "find_places",
    "find_region",
    "is_area",
    "kilometres_between",
    "longest_name",
    "look_up",
    "place_of_airport",
    "suggest_places",
]
