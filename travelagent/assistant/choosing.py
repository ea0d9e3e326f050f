"""Picking by words: one of a question's buttons, or one of the options on screen.

Nothing here trusts a description. "The Southwest one at 9" selects an option only if exactly one
stored offer is Southwest's and leaves at nine.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import time
from decimal import Decimal
from typing import Any

from travelagent.assistant.dialogue import Choice, Problem, Question, ShownOption
from travelagent.assistant.grammar.budget import find_budgets, read_budget
from travelagent.assistant.grammar.message import Message, pattern
from travelagent.assistant.grammar.times import CLOCK, read_clock
from travelagent.assistant.grammar.vocabulary import ORDINAL, number
from travelagent.assistant.grammar.wishes import find_airlines
from travelagent.domain.airlines import find_airline
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.domain.spelling import fold, name_key, name_words

_MAX_LENGTH = 300
_INDIFFERENT = pattern("""^(?:any|either|whichever|all|both|(?:it )?(?:doesn'?t|does not) matter|
    (?:i )?(?:don'?t|do not) (?:mind|care)|no preference)(?: (?:airport|one|of them))?
    (?: is (?:fine|ok|okay|good)| works| will do)?(?:,? (?:please|thanks))?[.!]?$""")
_NTH_BUTTON = pattern(rf"^(?:the )?(?P<position>{ORDINAL}|last)(?P<one> one| option)?[.!]?$")

_POSITION = pattern(rf"""(?P<ordinal>{ORDINAL}|last|top)|
    (?:(?<=option )|(?<=number )|(?<=flight )|(?<=hotel )|(?<=#)|^)(?P<cardinal>\d\d?|two|three|
    four|five)|
    (?:(?<=option )|(?<=number ))(?P<one>one)""")
_DEPARTURE = pattern(rf"(?:at )?(?P<clock>{CLOCK})|at (?P<hour>\d\d?)")
_KIND = {"flight": pattern("flights?|fare"), "hotel": pattern("hotels?|room|rate|stay(?:ing)?")}
_PICKING = pattern("""^the|(?:book|like|want|prefer|me|have|at|do) the|take|pick|choose|select|
    go (?:with|for)|option|number|one|cheapest|(?:first|second|third|last) (?:flight|hotel)|
    ^(?:flight |hotel |#)?\\d\\d?(?:(?:,| and) (?:hotel )?\\d\\d?)?$""")
# A question about an option, or a day of the month.
_NOT_PICKING = pattern(
    rf"""^(?:is|are|does|do you)|on the {ORDINAL}(?! (?:one|flight))|^the (?:[6-9]|
        \d\d)[a-z]{{2}}[.!]?$"""
)
_FILLER = pattern("""i'll|i'd|i|we'll|we|will|would|like|want|let's|lets|take|pick|choose|select|
    book|
    reserve|go|with|for|give|get|me|the|that|one|option|number|please|thanks|thank you|ok|okay|yes|
    sure|great|then|it|is|fine|good|looks|sounds|works|leaving|leaves|departing|at|on|in|prefer|
    have|
    do|to|can|could|you|just""")
_CLAUSE = re.compile(r" and | plus |[,;+&]| with (?=the )")

_Test = Callable[[Any], bool]
_QUALITIES: dict[re.Pattern[str], _Test] = {
    pattern("non[ -]?stop|direct"): lambda offer: (
        isinstance(offer, FlightOffer) and not any(journey.stops for journey in offer.slices)
    ),
    pattern("non[ -]?refundable|prepaid"): lambda offer: not offer.refundable,
    pattern("refundable|flexible"): lambda offer: offer.refundable,
    pattern("morning"): lambda offer: isinstance(offer, FlightOffer) and _leaves(offer).hour < 12,
    pattern("afternoon"): lambda offer: (
        isinstance(offer, FlightOffer) and 12 <= _leaves(offer).hour < 18
    ),
    pattern("evening"): lambda offer: isinstance(offer, FlightOffer) and _leaves(offer).hour >= 17,
}
# For each superlative: the kind of offer that it applies to, and the key to minimize.
_SUPERLATIVES: dict[re.Pattern[str], tuple[str | None, Callable[[Any], Any]]] = {
    pattern("cheapest|least expensive|cheaper(?= one)"): (None, lambda offer: offer.price.amount),
    pattern("earliest"): ("flight", lambda offer: offer.segments[0].departs_at),
    pattern("latest"): ("flight", lambda offer: -offer.segments[0].departs_at.timestamp()),
    pattern("fastest|quickest|shortest"): (
        "flight",
        lambda offer: sum(journey.duration.total_seconds() for journey in offer.slices),
    ),
}


@dataclass
class Picks:
    ids: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


@dataclass
class _Description:
    kind: str | None = None
    position: int | None = None
    """From 1; -1 is the last."""
    leaves: str | None = None
    tests: list[_Test] = field(default_factory=list)
    least: Callable[[Any], Any] | None = None

    @property
    def is_blank(self) -> bool:
        return self.position is None and not (self.leaves or self.tests or self.least)


def pressed_button(text: str, question: Question | None) -> Choice | None:
    if question is None or not question.choices or len(text) > _MAX_LENGTH:
        return None
    choices, plain = question.choices, Message(text).text
    if labelled := [choice for choice in choices if name_key(choice.label) == name_key(text)]:
        return labelled[0]
    if question.field.endswith("_airport") and _INDIFFERENT.match(plain):
        return choices[0]
    match = _NTH_BUTTON.match(plain)
    # When the question asks for a date, "the second" is a day of the month.
    if match and len(choices) > 1 and (match["one"] or choices[0].place):
        position = len(choices) if match["position"] == "last" else number(match["position"])
        return choices[position - 1] if 1 <= position <= len(choices) else None
    return None


def pick_options(text: str, options: Sequence[ShownOption]) -> Picks | None:
    """The options that a message picks, or None if any of it is about something else."""
    if not options or len(text) > _MAX_LENGTH:
        return None
    message = Message(text)
    by_name = any(name_key(option.offer.name) in name_key(text) for option in options)
    if not (by_name or _PICKING.search(message.text)) or _NOT_PICKING.search(message.text):
        return None
    clauses = [_describe(clause.strip(), options) for clause in _clauses(message.text, options)]
    descriptions = [clause for clause in clauses if clause and (clause.kind or not clause.is_blank)]
    if None in clauses or all(wish.is_blank for wish in descriptions):
        return None
    picks = Picks()
    for description in _for_each_kind(descriptions, options):
        taken = {option.offer.kind for option in options if option.id in picks.ids}
        _pick(description, options, picks, taken)
    return Picks(problems=picks.problems) if picks.problems else picks


def _clauses(text: str, options: Sequence[ShownOption]) -> list[str]:
    for option in options:
        # Do not split at the "and" of a name such as "Rose and Crown".
        name = fold(option.offer.name)
        text = text.replace(name, _CLAUSE.sub(" ", name))
    return _CLAUSE.split(re.sub(r"(?<=\d),(?=\d{3})", "", text))


def _for_each_kind(
    descriptions: list[_Description], options: Sequence[ShownOption]
) -> list[_Description]:
    """Expands "the cheapest flight and hotel", or just "the cheapest", into a pick of each kind."""
    first = descriptions[0]
    if len(descriptions) == 1 and first.least and not first.kind:
        kinds = dict.fromkeys(option.offer.kind for option in options)
        return [_Description(kind, tests=first.tests, least=first.least) for kind in kinds]
    return [
        _Description(wish.kind, first.position, least=first.least) if wish.is_blank else wish
        for wish in descriptions
    ]


def _describe(clause: str, options: Sequence[ShownOption]) -> _Description | None:
    """None if any word of the clause is about something else."""
    message, description = Message(clause), _Description()
    _describe_by_name(message, description, options)
    quotes = find_budgets(message)
    if quotes and (budget := read_budget(quotes[0], "USD")) and budget.limit:
        amount = budget.limit.amount
        description.tests.append(lambda offer: _costs(offer, amount))
    if matches := message.take(_DEPARTURE):
        description.kind, description.leaves = "flight", matches[0]["clock"] or matches[0]["hour"]
    if matches := message.take(_POSITION):
        word = matches[0][0]
        description.position = {"last": -1, "top": 1}.get(word) or number(word)
    description.tests += [test for rule, test in _QUALITIES.items() if message.take(rule)]
    for rule, (kind, least) in _SUPERLATIVES.items():
        if message.take(rule):
            description.kind, description.least = kind or description.kind, least
    for kind, rule in _KIND.items():
        if message.take(rule):
            description.kind = kind
    message.take(_FILLER)
    _describe_by_words(message, description, options)
    return None if re.search("[a-z0-9]", message.free) else description


def _describe_by_name(
    message: Message, description: _Description, options: Sequence[ShownOption]
) -> None:
    """A hotel's full name, a flight number or an airline."""
    for offer in sorted((option.offer for option in options), key=lambda offer: -len(offer.name)):
        if isinstance(offer, HotelOffer):
            names = [r"\W+".join(re.findall("[a-z0-9]+", _CLAUSE.sub(" ", fold(offer.name))))]
        else:
            names = [
                f"{re.escape(segment.carrier.lower())} ?{re.escape(segment.number)}"
                for segment in offer.segments
            ]
        if all(names) and message.take(pattern("|".join(names))):
            description.kind = offer.kind
            description.tests.append(_is_named(offer.name))
    if (quote := find_airlines(message)["airline"]) and (code := find_airline(quote)):
        description.kind = "flight"
        description.tests.append(lambda offer: getattr(offer, "airline", None) == code)


def _is_named(name: str) -> _Test:
    return lambda offer: offer.name == name


def _describe_by_words(
    message: Message, description: _Description, options: Sequence[ShownOption]
) -> None:
    """Part of a name: "the Marlowe" for Marlowe House."""
    words = set(name_words(message.free))
    matching = [option.offer for option in options if words and words <= _name_words(option.offer)]
    if matching:
        message.take(pattern("[a-z0-9]+"))
        description.tests.append(lambda offer: offer in matching)


def _name_words(offer: FlightOffer | HotelOffer) -> set[str]:
    if isinstance(offer, FlightOffer):
        return set(name_words(offer.airline_name))
    return set(name_words(f"{offer.name} {offer.room}"))


def _pick(
    description: _Description, options: Sequence[ShownOption], picks: Picks, taken: set[Any]
) -> None:
    kind = description.kind
    pool = [option for option in options if kind in (None, option.offer.kind)]
    pool = [option for option in pool if all(test(option.offer) for test in description.tests)]
    if description.leaves:
        on_time = [option for option in pool if _leaves_at(option.offer, description.leaves)]
        if pool and not on_time:
            picks.problems.append(_wrong_time(description.leaves, pool))
            return
        pool = on_time
    if description.least and pool:
        best = min(description.least(option.offer) for option in pool)
        pool = [option for option in pool if description.least(option.offer) == best]
    if (position := description.position) is not None:
        pool = pool[-1:] if position < 0 else pool[max(position - 1, 0) : position]
    if len(pool) == 1 and pool[0].offer.kind not in taken:
        picks.ids.append(pool[0].id)
    else:
        picks.problems.append(_not_one(pool, kind or "option"))


def _not_one(pool: list[ShownOption], noun: str) -> Problem:
    if not pool:
        return Problem(code="no_such_option", text=f"No shown {noun} matches that.")
    if len(pool) == 1:
        text = "Choose one of each, such as “the first flight and the second hotel”."
    else:
        names = "; ".join(_summary(option.offer) for option in pool[:5])
        text = f"{len(pool)} shown {noun}s match that: {names}. Which one?"
    return Problem(code="ambiguous_option", text=text)


def _wrong_time(words: str, pool: list[ShownOption]) -> Problem:
    flights = [option.offer for option in pool if isinstance(option.offer, FlightOffer)]
    times = "; ".join(
        f"the {flight.airline_name} one leaves at {_leaves(flight):%H:%M}" for flight in flights[:5]
    )
    return Problem(code="no_such_option", text=f"No shown flight leaves at {words}: {times}.")


def _summary(offer: FlightOffer | HotelOffer) -> str:
    if isinstance(offer, FlightOffer):
        return f"{offer.airline_name} at {_leaves(offer):%H:%M} for {offer.price}"
    return f"{offer.name}, {offer.room}, for {offer.price}"


def _leaves(offer: FlightOffer) -> time:
    return offer.segments[0].departs_at.time()


def _leaves_at(offer: FlightOffer | HotelOffer, words: str) -> bool:
    clock = read_clock(words)
    if clock is None or not isinstance(offer, FlightOffer):
        return False
    leaves = _leaves(offer)
    # With no am or pm, "8:35" may be either.
    hours = 24 if re.search("[a-z]|^0", words) or int(re.split(r"\D", words)[0]) > 12 else 12
    return (leaves.hour % hours, leaves.minute) == (clock.hour % hours, clock.minute)


def _costs(offer: FlightOffer | HotelOffer, amount: Decimal) -> bool:
    prices = [offer.price, *([offer.nightly] if isinstance(offer, HotelOffer) else [])]
    return any(abs(price.amount - amount) < 1 for price in prices)
