"""Hotels that are wanted in some of a trip's cities only: "no hotel in New York"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from travelagent.assistant.grammar.message import CLAIMED, Mark, Message, Span, ending, pattern
from travelagent.assistant.grammar.route import TO_NEXT, is_origin
from travelagent.assistant.grammar.stops import PriorTrip
from travelagent.assistant.grammar.wishes import HOTEL, NO_HOTEL, NOT_NEEDED, WITHOUT
from travelagent.assistant.proposal import Wish
from travelagent.domain.places import look_up

_MAX_PLACES = 16
_CITY = f"{Mark.PLACE}+"
_CITIES = f"{_CITY}(?:(?:,|,? (?:and|n?or|&))(?: in| for)? {_CITY}){{0,4}}"
_IN = "(?:(?:while|when)(?: i'm| we're)? )?(?:in|for|at)"
_HOSTS = """(?:friends?|family|relatives?|parents?|mum|mom|dad|mother|father|sister|brother|cousin|
    aunt|uncle|son|daughter|in-laws|colleague|partner)(?:'?s'?)?(?: place| house| flat| home)?"""
# An earlier rule may have counted the hosts as travelers, so this reads the plain text.
_HOSTED = pattern(rf"""(?<!not )(?<!n't )(?:stay|sleep|crash)(?:ing)? (?:with|at)
    (?: an?| my| our| some)? {_HOSTS}|(?:have|got) (?:a place|somewhere) to (?:stay|sleep)""")
_DECLINED = pattern(rf"""(?:{NO_HOTEL.pattern})(?: (?:is )?(?:needed|required|necessary))?|
    (?:doesn'?t|does not) need an? {HOTEL}|needs no {HOTEL}""")
_NEEDED = "(?:(?:need|want|book) )?(?:the |an? )?"
_NAMING = {
    pattern(rf"""(?:{HOTEL} (?:only|just)|(?:only|just) {_NEEDED}{HOTEL}|
        no {HOTEL},? (?:except|but|apart from|other than)) {_IN} {_CITIES}|
        {HOTEL} {_IN} {_CITIES} only|(?:only|just) {_NEEDED}{_CITY} {HOTEL}"""): True,
    pattern(rf"""{WITHOUT} {_CITY} {HOTEL}|
        (?:{HOTEL} {_IN} {_CITIES}|{_CITY} {HOTEL}) {NOT_NEEDED}"""): False,
}
_BUT_NOT = pattern(rf"(?:not|none|except|(?<=everywhere )but)(?: {_IN})? {_CITIES}")
_OF_HOTELS = ending(rf"{HOTEL}(?: everywhere| {_IN} [a-z. ]{{2,30}}?)?,?(?: but| and)?")
_SCOPE = re.compile(f" {_IN} {_CITIES}")
_FRONTED = re.compile(rf"(?:^|[,.;] |(?:but|and) )(?:in|for) {_CITIES},?(?: [a-z']+){{0,3}} $")
_BESIDE = re.compile(rf"{_CITY}(?:,? (?:on |for )?{CLAIMED}+){{0,2}}(?P<joint>[a-z ,(']{{1,20}})$")
_POINTS_BACK = re.compile(r"\(|where")


class _Statement(NamedTuple):
    words: Span
    scope: Span
    """The part of the message that names the statement's cities."""
    only: bool


def find_hotel_cities(
    message: Message, named: list[Span], prior: PriorTrip
) -> tuple[tuple[Wish[str], ...], list[Span]]:
    """Returns the cities where a hotel is wanted or declined, and the places left to read."""
    if len(named) > _MAX_PLACES or not (statements := list(_statements(message, named))):
        return (), named
    city = {span: _city(message, span) for span in named}
    cities = {city.city for city in prior.cities if city}
    ends = {city[span] for span in named if _starts_trip(message, span, named)}
    if len({*cities, *city.values()} - ends) < 2:
        return (), named
    wishes: list[Wish[str]] = []
    for words, scope, only in statements:
        own = [span for span in named if scope.start <= span.start < scope.end]
        elsewhere = cities | {city[span] for span in named if span not in own}
        again = [span for span in own if city[span] in elsewhere]
        # "Hotels only in Boston and Denver" is a whole trip, with no flights.
        if only and again != own:
            continue
        wishes += [
            Wish[str](quote=quote, value=quote, wanted=only) for quote in map(message.quote, own)
        ]
        again = [span for span in again if span.start >= words.start or _is_fronted(message, words)]
        message.erase([*_without(words, own), *again])
        named = [span for span in named if span not in again]
    return tuple(wishes), named


def _statements(message: Message, named: list[Span]) -> Iterator[_Statement]:
    found = [
        _Statement(Span(*match.span()), Span(*match.span()), only)
        for rule, only in _NAMING.items()
        for match in message.find(rule)
    ]
    yield from found
    for match in message.find(_BUT_NOT):
        taken = any(other.words.start <= match.start() < other.words.end for other in found)
        if not taken and _OF_HOTELS.search(message.before(match.start())):
            yield _Statement(Span(*match.span()), Span(*match.span()), only=False)
    for match in (*message.find(_DECLINED), *_HOSTED.finditer(message.text)):
        start, end = match.span()
        if any(other.words.start <= start < other.words.end for other in found):
            continue
        if scope := _SCOPE.match(message.free, end):
            yield _Statement(Span(start, scope.end()), Span(*scope.span()), only=False)
        elif before := _scope_before(message, match, named):
            yield _Statement(Span(start, end), before, only=False)


def _scope_before(message: Message, match: re.Match[str], named: list[Span]) -> Span | None:
    """The earlier city that a "no hotel" is about. None if it is about the whole trip."""
    start, end = match.span()
    earlier = [span for span in named if span.start < start]
    if fronted := _FRONTED.search(message.free, max(0, start - 80), start):
        return Span(*fronted.span())
    if earlier and message.text.startswith(" there", end):
        return earlier[-1]
    beside = _BESIDE.search(message.free, max(0, start - 80), start)
    if not (earlier and beside):
        return None
    contrasts = re.search(r"\bwith (?:an? )?hotel", message.text[:start])
    goes_on = earlier[-1] != named[-1] and re.search(r"\bthen\b", message.after(end))
    is_its_own = match.re is _HOSTED or match[0].startswith(("does", "needs"))
    pointed = contrasts or goes_on or is_its_own or _POINTS_BACK.search(beside["joint"])
    return earlier[-1] if pointed else None


def _is_fronted(message: Message, words: Span) -> bool:
    return bool(_FRONTED.search(message.free, max(0, words.start - 80), words.start))


def _without(words: Span, places: list[Span]) -> list[tuple[int, int]]:
    inside = [edge for place in places if place.start >= words.start for edge in place]
    edges = [words.start, *inside, words.end]
    # The space before a place stays, so that it is still a word.
    return [
        (start, end - (end != words.end))
        for start, end in zip(edges[::2], edges[1::2], strict=True)
        if start < end
    ]


def _city(message: Message, span: Span) -> str:
    places = look_up(message.quote(span)).places
    return places[0].city if places else message.quote(span)


def _starts_trip(message: Message, span: Span, named: list[Span]) -> bool:
    leads = named[1:] and TO_NEXT.fullmatch(message.text, span.end, named[1].start)
    return is_origin(message, span) or bool(span == named[0] and leads)
