"""Names that are kept as written: a cost code, a hotel, and somewhere to be near.

They are read before places, since a street or a project can be called anything: "Van Ness".
"""

from collections.abc import Iterator

from travelagent.assistant.grammar.refusals import mark_refusals
from travelagent.assistant.grammar.text import SENTENCE, Match, Text, first_with
from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.languages import Tags
from travelagent.assistant.proposal import Wish

MAX_LETTERS = 120

_JOINED = "( dash|dot|slash+glued? _+glued!sign )"
_NAMING = "( filler|is|to|on|for|number_word|cost_code|the|comma|it|open / dot+glued ){0,5}"
_CODES = (
    f"[ cost_code+upper dash+glued _+glued!sign {_JOINED}{{0,6}} ]",
    "_!stop [ cost_code+capital!upper capital+unknown{1,2} ] (?! glued)",
    f"cost_code|charge {_NAMING} [ word|amount|numeric {_JOINED}{{1,7}} ] (?! month|unit)",
    f"cost_code|charge {_NAMING} [ amount|numeric|iso ] (?! month|unit|person|currency|scale)",
    f"cost_code|charge {_NAMING} [ word!lower|harmless|document capital+unknown? digits!year? ]",
    f"cost_code {_NAMING} [ unknown ] ( sign|please / $ )",
    f"[ word+capital {_JOINED}{{1,7}} ] as the cost_code",
    f"cost_code _!stop{{1,3}} it+is [ word+upper {_JOINED}{{1,7}} ]",
)

_NAME = "capital!month|weekday|date|money|i|want|from|in|on|for|and|or|near|please|back|cabin"
_NAME += "!seat|sure_carrier|at|is|not|check_in|check_out|refundable|breakfast|spot|meridiem|oclock"
_MORE_OF_IT = f"( dash+glued? {_NAME} )"
_HOTELS = (
    f"{_NAME}!harmless|famous{{0,2}} chain ( chain|lodging_kind / {_NAME} ){{0,3}}",
    """the|at [ ( unknown!famous / name+everyday ) ( unknown / name / dash+glued / word dash+glued
        ){0,5} lodging_kind!hotel ]""",
    f"hotel+capital+lodging_kind unknown+lower? {_NAME}+unknown!famous|code {_MORE_OF_IT}{{0,4}}",
    f"{_NAME}+unknown {_MORE_OF_IT}{{0,2}} lodging_kind+capital!hotel",
    f"the [ {_NAME} {_MORE_OF_IT}{{0,2}} lodging_kind|hotel+capital ] (?! occasion)",
    f"""( stay|hotel|book self? at|called|colon? the / self in the )
        [ {_NAME}!airport {_MORE_OF_IT}{{0,3}} ]
        (?! airport|flight|occasion|background|venue|capital)""",
    f"""stay|hotel at|called [ {_NAME}+unknown!famous|code {_MORE_OF_IT}{{0,3}} ] (?!
        airport|flight)""",
    f"""hotel|stay as|also{{0,2}} comma|colon the?
        [ {_NAME}+unknown!famous|code|carrier {_MORE_OF_IT}{{0,2}} ] ( stop|please|if / $ )""",
    f"""hotel_name or|comma the? [ {_NAME}+unknown!famous {_MORE_OF_IT}{{0,2}} ] (
        sign|or|near|in|with / $ )""",
    f"( ^ / sign ) the? [ {_NAME}+unknown!famous {_MORE_OF_IT}{{0,2}} ] comma? or the? hotel_name",
)

_LINK = "( of|the / dash|and+glued / unknown+lower )"
_PROPER = f"""( digits|venue of? the? ){{0,2}} {_NAME}!hotel|hotel_name
    ( ( {_LINK}{{0,2}} / dot+glued (?= venue) ) {_NAME}!hotel|hotel_name
      / written / unknown+lower (?= digits) )*
    ( digits (?! unit|person|currency|through|counted|oclock|meridiem) )? venue|airport{{0,2}}"""
_COMMON = """digits? unknown|venue|name|airport|occasion!to|in|on|from|the|seat
    ( of|the|dash{0,2} unknown|venue|airport|written ){0,3}"""
_LODGING = "hotel|hotel_name|stay|somewhere unit|num|a|only|please|is|want|filler|somewhere{0,3}"
_NEAR = (
    "near of|to|from|filler{0,2}",
    f"{_LODGING} in|at|by|around",
    "hotel|hotel_name|stay|unit_night|nightly|money _!stop{0,12} around",
)
_VENUE = f"occasion|arrive _!stop|hotel|hotel_name{{0,8}} at the? [ {_PROPER} ]"


def find_cost_codes(text: Text) -> None:
    for pattern in _CODES:
        text.rewrite(pattern, lambda match: {"charged_to": text.words(match.tokens)[:MAX_LETTERS]})


def find_hotels_and_spots(text: Text) -> None:
    if text.tagged("hotel"):
        text.rewrite(
            f"comma by the? [ {_PROPER} ] (?! meridiem|oclock)",
            lambda match: _named_spot(text, match),
        )
    text.rewrite(f"( near of|to? / hotel by ) the? [ {_PROPER} ]", lambda match: _spot(text, match))
    for pattern in _HOTELS:
        text.rewrite(pattern, lambda match: _hotel(text, match))
    for lead in _NEAR:
        for name in (f"the|my? [ {_PROPER} ]", f"[ the|my? {_COMMON} ]"):
            text.rewrite(f"{lead} {name}", lambda match: _spot(text, match))
    if text.tagged("hotel"):
        text.rewrite(f"sign [ {_PROPER} ] area_word", lambda match: _spot(text, match))
    text.rewrite(_VENUE, lambda match: None if _is_city(match.tokens) else _venue(text, match))


def _hotel(text: Text, match: Match) -> Tags | None:
    """There is no hotel's name in "my Hilton number", nor in "Book A Cheap Hotel"."""
    if first_with([*match.tokens[1:], *text.after(match.tokens[-1])[:2]], "programme"):
        return None
    *name, last = match.tokens
    if not name and "hotel_name" in last:
        return None
    is_noun = name and " " in text.words(name) and "hotel" in last and "lower" in last
    return {"hotel_name": text.words(name if is_noun else match.tokens)[:MAX_LETTERS]}


def _spot(text: Text, match: Match) -> Tags | None:
    """A street, a venue or a district. A city alone is left to be a destination."""
    lead = text.before(match.tokens[0], SENTENCE)
    is_initials = "code" in match.tokens[-1] and first_with(lead[:1], "the")
    if (_is_city(match.tokens) and not is_initials) or first_with(lead[:5], "seat_word", "seat"):
        return None
    is_named = bool(first_with(match.tokens, "unknown", "capital", "airport", "office"))
    words = text.words(match.tokens)
    if words[0] in text.language.prefixes and "to" in (text.language.word(words[0]) or {}):
        words = words[1:]  # The "to" of "near to" is written as part of the name.
    return {"spot": words[:MAX_LETTERS], "is_named": is_named}


def _named_spot(text: Text, match: Match) -> Tags | None:
    return _spot(text, match) if "unknown" in match.tokens[0] else None


def _venue(text: Text, match: Match) -> Tags:
    return {"held_at": text.words(match.tokens)[:MAX_LETTERS], "background": True, "harmless": True}


def _is_city(tokens: list[Token]) -> bool:
    first, *rest = [token for token in tokens if not token.has("the", "my")] or tokens
    is_place = first.has("busy", "area", "place") or (
        "name" in first and ("everyday" not in first or "capital" in first)
    )
    return is_place and all(
        token.has("area", "airport", "area_word", "code") or token.text == "city" for token in rest
    )


def read_labels(text: Text) -> Iterator[Wish]:
    venue = first_with(text.tokens, "held_at")
    mark_refusals(text, "hotel_name", "charged_to", "spot")
    mark_refusals(text, "hotel")
    beds = [token for token in text.tagged("hotel") if "refused" not in token]
    for tag, field in (
        ("hotel_name", "hotel_names"),
        ("charged_to", "cost_code"),
        ("spot", "near"),
    ):
        for token in text.tagged(tag):
            text.use(token)
            # "Near the venue" is the one that was named.
            words = (
                venue["held_at"] if venue and token.tags.get("is_named") is False else token[tag]
            )
            yield Wish(words=words, field=field, value=words, wanted="refused" not in token)
    if venue and beds and not text.tagged("spot", "hotel_name"):
        yield Wish(words=venue["held_at"], field="near", value=venue["held_at"])
