"""Which of the words that could name a place do. Each becomes one token, tagged `place`.

A well-known name is a place anywhere. The less known it is, and the more like an everyday word or
an abbreviation, the more its sentence must want a place there.
"""

from travelagent.assistant.grammar.text import Match, Text
from travelagent.assistant.languages import Tags
from travelagent.domain.places import find_region, look_up

_TOWN = "name!place|everyday|used|carried"
_NAMED = "name+capital!place|used|carried|month|weekday|i|code"
_CODE = "code!place|used|carried"
_AIRPORT = f"{_CODE}+busy+unknown"
"""Three capitals that are no known word, and the code of an airport with real traffic."""
_ANY = f"( {_TOWN}!code / {_NAMED} / {_AIRPORT} / name+busy+also_city!place )"
_END = f"( {_ANY} / {_CODE}!harmless )"
_WANTS_ONE = "from|leave|arrive|visit|whereabouts|via|add|drop|instead_of|between|destination|avoid"
_ENDS = """(
    sign|date|used|on|to|from|for|in|at|with|and|or|please|instead|by|leave|back|airport|arrive|start|destination|origin
    / $ )"""
_NEXT_IN_LIST = f"place comma|and|or|then{{1,2}} [ {_NAMED}!everyday ] {_ENDS}"
_PLACES = (
    "famous!used|carried",
    f"(?! occasion|trip) [ {_END} ] arrow|to the? place",
    f"(?! occasion|trip) [ ( {_TOWN} / {_CODE}!harmless ) ] arrow|to {_END} {_ENDS}",
    f"place arrow|to the? [ {_END} ] (?! background|person|the|a|my)",
    f"fly|flight|leave to|from? [ {_END} ] {_ENDS}",
    f"[ {_AIRPORT} ] code+busy|place",
    f"place comma|and|or|slash? [ {_AIRPORT}+upper ]",
    f"place [ ( {_AIRPORT} / {_TOWN}!code ) ] date",
    f"{_WANTS_ONE} filler|is|in|at|to|the|city{{0,3}} [ {_ANY} ] {_ENDS}",
    f"""go|fly|flight|ticket|trip|rail|date|back|out|hotel|stay|occasion|venue|want
        self|of_us|filler{{0,2}} to|in|near [ {_ANY} ] {_ENDS}""",
    f"to|in|near|at|from|then|not|correction|try comma? [ {_NAMED}!everyday ]",
    f"to|in|near [ {_NAMED}+busy ] {_ENDS}",
    f"to|in|near|not [ ( {_TOWN}!code|lower / {_TOWN}+busy!code ) ] {_ENDS}",
    f"to|from|in|near|around|not|correction [ {_AIRPORT}+upper ] (?! background|occasion|someone)",
    f"start|leave|arrive|hotel|filler at|for [ {_AIRPORT}+upper ] {_ENDS}",
    f"""( ^ / stop|comma ) [ ( {_TOWN}!code / {_AIRPORT} ) ] comma|on|from|for|colon?
        date|stated|instead""",
    f"[ ( {_CODE} / {_NAMED} ) ] airport",
    f"( ^ / stop|dash|colon ) [ {_NAMED}!everyday ] ( stop|comma / $ )",
    f"[ name+busy!place|everyday ] {_TOWN}!code date",
    _NEXT_IN_LIST,
    f"[ {_NAMED}!everyday ] comma? and|or|then place",
    f"[ {_NAMED}!everyday ] and {_NAMED}!everyday",
    _NEXT_IN_LIST,  # Again, for a list whose first town has only now been found.
    f"^ [ {_AIRPORT}+upper ] on|with carried|cabin|a",
    f"^ [ ( {_TOWN} / {_CODE}+busy ) ] comma? please|instead? stop? $",
)
_ANSWERS = (f"^ harmless|num_1{{0,5}} [ {_ANY} ] please? stop? $",)
_STRANGE = "unknown!place|used|carried|name|code"
_WORDS = f"{_STRANGE} ( dash+glued? {_STRANGE}+capital ){{0,2}}"
_ONLY_A_PLACE = (
    f"( ^ / go|fly|flight|ticket|trip|date ) from|to [ {_WORDS} ] {_ENDS}",
    f"( ^ / stop|comma|from ) [ {_WORDS} ] arrow|to!dash|slash place",
    f"place arrow|to!dash|slash [ {_WORDS} ] {_ENDS}",
    f"destination|origin filler|is{{0,2}} [ {_WORDS} ]",
    f"place comma? then|and{{1,2}} [ {_STRANGE}+capital ] comma? date|then",
    f"^ [ {_WORDS} ] instead",
    f"^ drop [ {_WORDS} ] $",
)
_MAYBE_MISSPELT = (
    f"num [ {_STRANGE}+capital ] city",
    f"""from|to|in|leave|arrive|visit|destination|origin filler|is{{0,2}} [ {_STRANGE}!tells{{1,2}}
        ] {_ENDS}""",
    f"( ^ / stop|comma ) [ {_STRANGE}{{1,2}} ] ( to|arrow|date|comma / $ )",
)
_SUFFIXES = (
    "place comma? area",
    "place open? code+upper close? / place open any_airport close",
    "place airport|state_word / airport of? place / state_word of place",
    "place comma|open? place close?",
)


def find_cities_with_states(text: Text) -> None:
    """It runs before airlines and hotels, whose names include AZ, UK and NH."""
    text.rewrite("name!harmless comma? area+upper!glued", lambda match: _in_state(text, match))


def find_places(text: Text, *, expected: bool) -> None:
    """If a place is `expected`, a lone word is taken for one."""
    for pattern in (*_PLACES, *(_ANSWERS if expected else ())):
        for match in text.find(pattern):
            text.tag(match.tokens, place=text.words(match.tokens))
            text.untag(match.tokens, "unknown")
    for match in text.find("[ place!famous ] background|venue+capital in place"):
        text.untag(match.tokens, "place")  # The Mayo Clinic is not in Mayo.
    for pattern in _MAYBE_MISSPELT:
        text.rewrite(pattern, lambda match: _respelled(text, match))
    lone = (f"^ [ {_WORDS} ] stop? $",) if expected else ()
    for pattern in (*_ONLY_A_PLACE, *lone):
        text.rewrite(pattern, lambda match: _strange(text, match))
    for pattern in _SUFFIXES:
        text.rewrite(pattern, lambda match: _qualified(text, match))
    text.rewrite("place or!slash place", lambda match: {"place": _either(match), "either": True})


def _in_state(text: Text, match: Match) -> Tags | None:
    words = text.words(match.tokens)
    return {"place": words} if look_up(words, respell=False) else None


def _respelled(text: Text, match: Match) -> Tags | None:
    words = text.words(match.tokens)
    found = look_up(words) if len(words) > 4 else None
    return {"place": words} if found and found.respelled else None


def _strange(text: Text, match: Match) -> Tags | None:
    words = text.words(match.tokens)
    return {"place": words, "strange": True} if len(words) > 3 else None


def _either(match: Match) -> str:
    return f"{match.tokens[0]['place']} or {match.tokens[-1]['place']}"


def _qualified(text: Text, match: Match) -> Tags | None:
    """Makes one place each of "Portland, Maine", "Paris CDG" and "Munich airport"."""
    first, last, words = match.tokens[0], match.tokens[-1], text.words(match.tokens)
    if "state_word" in match:
        return {"place": words, "region": True} if find_region(words) else None
    if "airport" in match:
        return {"place": match["place"], "at_airport": True}
    other = next((token for token in match.tokens[1:] if not token.has("sign")), last)
    # "London on Monday" is not in Ontario, nor "Portland or Seattle" in Oregon.
    if "harmless" in other and "upper" not in other and "any_airport" not in other:
        return None
    city, second = look_up(first["place"]), look_up(text.quote(other), respell=False)
    if "area" in other or "any_airport" in other:
        # A Paris in Idaho is unknown, and must not become the one in France.
        is_area = "comma" in match and second.area and not (second.certain or city.area)
        if look_up(words, respell=False) or is_area:
            return {"place": words}
    airport = second.certain
    if airport and airport.settled and any(airport.code in place.airports for place in city.places):
        return {"place": text.quote(other)}
    is_same = airport and city.certain and airport.is_same_city(city.certain)
    return {"place": first["place"]} if is_same else None
