"""How long a trip, or a stay in one of its cities, lasts."""

import re
from typing import NamedTuple

from travelagent.assistant.grammar.message import Mark, Message, Span, ending, pattern
from travelagent.assistant.grammar.vocabulary import NUMBER, number
from travelagent.assistant.proposal import Stated

_LENGTH = pattern(
    rf"""(?!a day[ -]trip)(?:first )?
    (?P<count>{NUMBER}|(?<=for )an?|(?<=stay )an?|(?<=staying )an?|^an?|(?<=a )single|
    (?:(?<=over )|(?<=span )|(?<=spans )|(?<=spanning )|(?<=last )|(?<=lasts )|(?<=lasting )|
    (?<=of ))an?(?= week)|an?(?= (?:night|week) in )|
    an?(?= (?:full|whole) ))
    (?:[ -](?:full|whole|consecutive|straight))?[ -]?
    (?P<unit>night|nite|day|week|fortnight)s?(?:[ -]long)?
    (?! (?:ago|before(?! [a-z]+ing)|after|in advance|either|flight))|
    (?P<week>week[ -]?long|week's(?= (?:trip|travel|vacation|holiday|itinerary|journey)))"""
)
# "Two nights in Boston and three in Denver", "Boston for two nights, then Denver for three".
_ELLIPSIS = pattern(
    rf"""(?:(?<=, )|(?<=and )|(?<=then )|(?<=followed by )|(?<=plus )|(?<=another ))
    (?P<stay>(?P<count>{NUMBER})(?: more)?)(?= in [a-z])|
    (?:then|and)(?: [a-z.]+){{1,4}} for (?P<last>{NUMBER})(?=$|[,.;]| and| then)"""
)
_ONE_NIGHT = pattern(f"(?<=the )first night|(?<=for )the night(?= of {Mark.DATE})")
_LEEWAY = pattern(
    rf"(?:\+/?-|±|plus or minus|give or take|within|in the next) ?"
    rf"(?:{NUMBER}|an?) (?:day|week)s?"
)
_VAGUE_LENGTH = pattern(
    rf"""(?:{NUMBER}(?: ?- ?| to | or ){NUMBER}|a (?:couple|few)(?: of)?|several)
    [ ](?:night|day|week)s|
    (?:{NUMBER}|a) weeks? and (?:a half|{NUMBER} days?)|{NUMBER} and a half weeks|
    for (?:(?:{NUMBER}|a) months?|the (?:long )?week(?:end)?(?! (?:of|after|before)))"""
)
_DAY_TRIP = pattern("day[ -]?(?:trip|return)|for the day")
_BARE_NUMBER = pattern(rf"^(?:just |only |for )?(?P<count>{NUMBER})(?=(?: please)?[.!]?$)")
_TRIP = """trip|itinerary|journey|tour|vacation|holiday|getaway|(?:travel|a|the|day) plan|excursion|
    adventure|escape"""
_ABOUT_A_TRIP = pattern(f"{_TRIP}|cities|plan(?! to| on)")
_TRIP_NEXT = pattern(rf"^,?(?: [a-z-]+,?){{0,2}} (?:{_TRIP}|plan|travel|visit|break)")
_LASTING = ending("(?:span|last)(?:s|n?ing)?")
_AT_A_HOTEL = ending("(?:hotel|rooms?|stay|staying)(?: [a-z]+)?")


class Length(NamedTuple):
    span: Span
    number: int
    inclusive: bool = False
    """Whether `number` counts days, including the first and the last, instead of nights."""


def find_vague_length(message: Message) -> Stated[bool] | None:
    """Reads "3 or 4 nights" as a round trip, whose return date is then asked for."""
    message.take(_LEEWAY)
    for match in message.take(_VAGUE_LENGTH):
        if not message.before(match.start()).endswith("in "):
            return Stated[bool](quote=message.quote(match.span()), value=True)
    return None


def find_lengths(message: Message, *, expected: bool = False) -> list[Length]:
    """Lengths in the order written. If nights are `expected`, a bare number counts them."""
    matches = message.take(_LENGTH, Mark.LENGTH)
    if lengths := [_read(message, match) for match in matches]:
        return sorted([*lengths, *_take_elliptical(message, since=lengths[0].span.end)])
    if expected and (bare := message.take(_BARE_NUMBER)):
        return [Length(Span(*bare[0].span()), number(bare[0]["count"]))]
    for nights, rule in enumerate((_DAY_TRIP, _ONE_NIGHT)):
        if matches := message.take(rule):
            return [Length(Span(*matches[-1].span()), nights)]
    return []


def state_length(message: Message, lengths: list[Length]) -> dict[str, Stated[int]]:
    """The last length, as a proposal's `days` or `nights` field."""
    return {
        "days" if length.inclusive else "nights": Stated[int](
            quote=message.quote(length.span), value=length.number
        )
        for length in lengths[-1:]
    }


def _read(message: Message, match: re.Match[str]) -> Length:
    span, unit = Span(*match.span()), match["unit"] or "week"
    count = number(match["count"] or "1") * {"week": 7, "fortnight": 14}.get(unit, 1)
    if unit in ("night", "nite"):
        return Length(span, count)
    describes_trip = not match[0].endswith("s") or match["week"]
    if describes_trip and _TRIP_NEXT.match(message.after(span.end)):
        return Length(span, count, inclusive=True)
    # A room "for three days" is wanted for three nights, and "for a week" ends on the same weekday.
    before = message.before(span.start)
    whole = message.text.startswith(" in ", span.end) or _LASTING.search(before)
    of_trip = unit == "day" or whole or "cities" in message.text
    in_days = of_trip and not _AT_A_HOTEL.search(before)
    plain = message.text.replace("round trip", "").replace("round-trip", "")
    return Length(span, count, inclusive=in_days and bool(_ABOUT_A_TRIP.search(plain)))


def _take_elliptical(message: Message, since: int) -> list[Length]:
    lengths = [
        Length(Span(*match.span(words)), number(match[group]))
        for match in _ELLIPSIS.finditer(message.free, since)
        for words, group in (("stay", "count"), ("last", "last"))
        if match[group] and (group == "count" or not message.typed[slice(*match.span())].islower())
    ]
    message.claim((length.span for length in lengths), Mark.LENGTH)
    return lengths
