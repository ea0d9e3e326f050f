"""A state named in place of its cities: "visit 3 cities in Texas"."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from travelagent.assistant.grammar.message import Message, Span, pattern
from travelagent.assistant.grammar.route import cue_before, is_origin
from travelagent.assistant.grammar.vocabulary import NUMBER, number
from travelagent.assistant.proposal import Stated, StopWords
from travelagent.domain.places import find_region, look_up
from travelagent.domain.spelling import name_key

_GROUPS = {"a couple of": 2, "a pair of": 2, "a duo of": 2, "a trio of": 3}
_NOT_DESCRIBING = """(?:in|to|for|from|and|or|on|at|with|people|persons?|days?|nights?|weeks?|us|
    travell?ers?|adults?|(?!wyoming)[a-z]+ing)(?![a-z])"""
_CITIES = pattern(
    rf"""(?:(?P<count>{NUMBER}|{"|".join(_GROUPS)})(?: \(\d\))?|several|a few|some|multiple|various)
    (?P<between>(?:,? (?:(?!{_NOT_DESCRIBING})[a-z'-]+|interesting|exciting|charming)){{0,4}}?)
    [ -](?:cities|towns|(?:city|town)(?! cent| hotel| to (?:another|the))|
    (?:destinations|locations|places|spots|stops)(?= (?:in|within|across|around|throughout) ))"""
)
_NUMBER_OF = pattern(
    rf"""(?:number of cities|city count|cities to visit)(?P<between>(?: [a-z]+){{0,5}}:?)
    [ ](?P<count>{NUMBER})"""
)
_UNCOUNTED = pattern("(?P<count>)(?P<between>)cities(?= (?:in|of|within|across|around) )")
_WITHIN = re.compile(
    r"""(?:[ ][a-z]+){0,2}?[ ](?:in|of|within|across|around|throughout|through|inside)
    (?:[ ]the)?(?:[ ][a-z]+){0,3}?[ ]""",
    re.VERBOSE,
)
_CAPITALISED = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)?")
_CODE = re.compile(r" (?:in|within|across) ([A-Z]{2})\b")
_LISTED = re.compile(",? (?:and |then |and then )?")
_AS_COUNTRY = pattern("country|republic|caucasus")


class Cities(NamedTuple):
    span: Span
    number: int | None
    area: Span | None
    """The state or country, if it was part of the phrase, as in "three Texan cities"."""


def find_cities(message: Message) -> Cities | None:
    """Finds "3 cities". Runs early, so that the number is not taken for anything else."""
    matches = [match for match in message.find(_CITIES) if _counts_cities(message, match)]
    matches = matches or message.find(_NUMBER_OF) or message.find(_UNCOUNTED)
    message.claim(match.span() for match in matches)
    if not matches:
        return None
    # "Two cities in Ohio, with two days in one city."
    match = max(matches, key=lambda match: _count(match) or 0)
    names = _CAPITALISED.finditer(message.typed, *match.span("between"))
    area = next((Span(*name.span()) for name in names if _is_area(name[0])), None)
    if (code := _CODE.match(message.typed, match.end())) and find_region(code[1]):
        area = Span(*code.span(1))
        message.claim([area])
    return Cities(Span(*match.span()), _count(match), area)


def read_region(message: Message, cities: Cities, spans: list[Span]) -> dict[str, Any] | None:
    """The place fields of a proposal, if the cities are those of a state or a country."""
    area = cities.area or _area_among(message, cities, spans)
    if area is None:
        return None
    name = message.quote(area)
    if cities.number == 1 and look_up(name).certain:
        return None
    others = [
        span
        for span in spans
        if span != area and (is_origin(message, span) or not _same_name(message, span, area))
    ]
    origin = _origin_among(message, others, name, before=min(area.start, cities.span.start))
    named = {
        name_key(quote): StopWords(quote=quote, action="visit")
        for span in others
        if not (origin and _same_name(message, span, origin))
        and cue_before(message, span.start) != "passing"
        and _lies_in(quote := message.quote(span), name)
    }
    return {
        "region": name,
        "region_is_country": message.take_last(_AS_COUNTRY),
        "origin": origin and message.quote(origin),
        "stops": tuple(named.values()),
    }


def state_count(message: Message, cities: Cities | None) -> Stated[int] | None:
    if cities is None or cities.number is None:
        return None
    return Stated[int](quote=message.quote(cities.span), value=cities.number)


def _count(match: re.Match[str]) -> int | None:
    return (_GROUPS.get(match["count"]) or number(match["count"])) if match["count"] else None


def _counts_cities(message: Message, match: re.Match[str]) -> bool:
    """True for "2 stops in Texas", not for "2 stops in Denver" or "one room in Kansas City"."""
    if match[0].endswith(("cities", "towns")):
        return True
    if match[0].endswith(("city", "town")):
        return bool(match["count"]) and match["between"] in ("", " single", " main", " specific")
    name = _CAPITALISED.search(message.typed, match.end(), match.end() + 40)
    return bool(name and find_region(name[0]))


def _is_area(name: str) -> bool:
    return bool(find_region(name) or look_up(name).area)


def _area_among(message: Message, cities: Cities, spans: list[Span]) -> Span | None:
    """New York is the state in "3 cities in New York", and the city in a list of three."""
    areas = [span for span in spans if _is_area(message.quote(span))]
    for area in areas:
        follows = _WITHIN.fullmatch(message.text, cities.span.end, area.start)
        if follows and not is_origin(message, area):
            return area
    areas = [span for span in areas if not is_origin(message, span)]
    plain = [span for span in areas if look_up(message.quote(span)).area]
    listed = {
        span
        for pair in pairwise(spans)
        if _LISTED.fullmatch(message.text, pair[0].end, pair[1].start)
        for span in pair
    }
    alone = [span for span in areas if span not in listed]
    return next(reversed(plain or alone), None)


def _origin_among(message: Message, spans: list[Span], area: str, *, before: int) -> Span | None:
    stated = (span for span in spans if is_origin(message, span))
    free = [span for span in spans if cue_before(message, span.start) != "passing"]
    implied = (
        span for span in free if span.start < before or not _lies_in(message.quote(span), area)
    )
    return next(stated, None) or next(implied, None)


def _same_name(message: Message, one: Span, other: Span) -> bool:
    names = (message.quote(span) for span in (one, other))
    keys = {name_key(region.name if (region := find_region(name)) else name) for name in names}
    return len(keys) == 1


def _lies_in(city: str, area: str) -> bool:
    region = find_region(area)
    return bool(look_up(f"{city}, {region.name if region else area}", respell=False))
