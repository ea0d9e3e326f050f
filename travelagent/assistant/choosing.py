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
from travelagent.assistant.grammar import tokenize
from travelagent.assistant.grammar.amounts import find_sums
from travelagent.assistant.grammar.numbers import join_numbers
from travelagent.assistant.grammar.text import Text, first_with
from travelagent.assistant.grammar.times import Clock, find_clocks
from travelagent.assistant.grammar.tokens import Token
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.domain.spelling import name_key, name_words

_MAX_LENGTH = 300
_OTHERS = "Any other can be chosen from the page's list."
_INDIFFERENT = "^ whichever|indifferent airport|num|of_us? is? fine? comma? please? stop? $"
_NTH_BUTTON = "^ the? ordinal|position_last one=num|option_word? stop? $"
_PICKING = (
    "( ^ / want|prefer|self|at|correction|and|filler|agreement comma? ) the",
    "pick|option_word|num_1|superlative / ordinal|position_last flight|hotel",
    "^ flight|hotel|filler? digits ( comma|and hotel? digits )? $",
)
_NOT_PICKING = (
    "^ aux!favour",
    "on the ordinal (?! num|flight)",
    "^ the ordinal+late stop? $",
    "not|occasion|start|end",
)
_CLAUSES = ("and", "comma", "stop", "with")

_Test = Callable[[Any], bool]
_QUALITIES: dict[str, _Test] = {
    "nonstop": lambda offer: (
        isinstance(offer, FlightOffer) and not any(journey.stops for journey in offer.slices)
    ),
    "prepaid": lambda offer: not offer.refundable,
    "refundable": lambda offer: offer.refundable,
    "daypart_morning": lambda offer: isinstance(offer, FlightOffer) and _leaves(offer).hour < 12,
    "daypart_afternoon": lambda offer: (
        isinstance(offer, FlightOffer) and 12 <= _leaves(offer).hour < 18
    ),
    "daypart_evening": lambda offer: isinstance(offer, FlightOffer) and _leaves(offer).hour >= 17,
}
# For each superlative: the kind of offer that it applies to, and the key to minimize.
_SUPERLATIVES: dict[str, tuple[str | None, Callable[[Any], Any]]] = {
    "cheapest": (None, lambda offer: offer.price.amount),
    "earliest": ("flight", lambda offer: offer.segments[0].departs_at),
    "latest": ("flight", lambda offer: -offer.segments[0].departs_at.timestamp()),
    "fastest": (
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
    leaves: Clock | None = None
    tests: list[_Test] = field(default_factory=list)
    least: Callable[[Any], Any] | None = None

    @property
    def is_blank(self) -> bool:
        return self.position is None and not (self.leaves or self.tests or self.least)


def pressed_button(words: str, question: Question | None) -> Choice | None:
    if question is None or not question.choices or len(words) > _MAX_LENGTH:
        return None
    choices, text = question.choices, tokenize(words)
    if labelled := [choice for choice in choices if name_key(choice.label) == name_key(words)]:
        return labelled[0]
    if question.field.endswith("_airport") and text.find(_INDIFFERENT):
        return choices[0] if choices[0].place and choices[0].place.any_airport else None
    for match in text.find(_NTH_BUTTON):
        # When the question asks for a date, "the second" is a day of the month.
        position: int = match.get("ordinal", len(choices))
        if 1 < len(choices) >= position and ("one" in match or choices[0].place):
            return choices[position - 1]
    return None


def pick_options(words: str, options: Sequence[ShownOption]) -> Picks | None:
    """The options that a message picks, or None if any of it is about something else."""
    if not options or len(words) > _MAX_LENGTH:
        return None
    text = tokenize(words)
    _find_names(text, options)
    join_numbers(text)
    find_sums(text, "USD", held=False)
    find_clocks(text)
    text.tag((token for token in text.tagged("written") if token["ordinal"] > 5), late=True)
    picks_one = text.tagged("offer_name") or any(map(text.find, _PICKING))
    if not picks_one or any(map(text.find, _NOT_PICKING)):
        return None
    clauses = [_describe(text, clause, options) for clause in text.split(_CLAUSES)]
    descriptions = [clause for clause in clauses if clause and (clause.kind or not clause.is_blank)]
    if None in clauses or all(wish.is_blank for wish in descriptions):
        return None
    picks = Picks()
    for description in _for_each_kind(descriptions, options):
        taken = {option.offer.kind for option in options if option.id in picks.ids}
        _pick(description, options, picks, taken)
    return Picks(problems=picks.problems) if picks.problems else picks


def _find_names(text: Text, options: Sequence[ShownOption]) -> None:
    """Joins a hotel's full name or a flight's number, whatever words those hold."""
    for offer in sorted((option.offer for option in options), key=lambda offer: -len(offer.name)):
        flights = [segment.flight for segment in offer.segments] if offer.kind == "flight" else []
        for name in flights or [offer.name]:
            letters = r"\W*".join(map(re.escape, filter(str.isalnum, name)))
            if found := letters and re.search(rf"\b{letters}\b", text.typed, re.IGNORECASE):
                inside = [
                    word
                    for word in text.tokens
                    if word.end > found.start() and word.start < found.end()
                ]
                names = inside[0].tags.get("offer_name", ()) if len(inside) == 1 else ()
                text.join([(inside, {"offer_name": (*names, offer.name), offer.kind: True})])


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


def _describe(
    text: Text, clause: list[Token], options: Sequence[ShownOption]
) -> _Description | None:
    """None if any word of the clause is about something else."""
    description, others = _Description(), []
    for token in clause:
        description.kind = next(
            (kind for kind in ("flight", "hotel") if kind in token), description.kind
        )
        if (
            "ordinal" in token
            or "position_last" in token
            or ("num" in token and _numbers_one(text, token))
        ):
            description.position = token.tags.get("ordinal") or token.tags.get("num", -1)
        elif "time" in token:
            description.kind, description.leaves = "flight", token["time"]
        elif "superlative" in token:
            kind, description.least = _SUPERLATIVES[token["superlative"]]
            description.kind = kind or description.kind
        elif test := _test_of(token):
            description.tests.append(test)
        elif token.has("back", "out", "from", "today") or not token.has(
            "harmless", "pick", "num_1"
        ):
            others.append(token)
    # Part of a name: "the Marlowe" for Marlowe House.
    words = {word for token in others for word in name_words(text.quote(token))}
    matching = [option.offer for option in options if words <= _name_words(option.offer)]
    description.tests += [lambda offer: offer in matching] if others else []
    return description if matching else None


def _numbers_one(text: Text, token: Token) -> bool:
    """As in "option two" and "hotel 2", unlike the "one" of "the second one"."""
    lead = text.before(token)[:1]
    return token["num"] < 100 and (
        not lead
        or (
            bool(first_with(lead, "option_word", "flight", "hotel", "sign"))
            and (token.text != "one" or "option_word" in lead[0])
        )
    )


def _test_of(token: Token) -> _Test | None:
    if "offer_name" in token:
        return lambda offer: offer.name in token["offer_name"]
    if "money" in token:
        return lambda offer: _costs(offer, token["money"].amount)
    if "carrier" in token and not token.has("harmless", "hotel"):
        return lambda offer: getattr(offer, "airline", None) in token["carrier"]
    return next((test for tag, test in _QUALITIES.items() if tag in token), None)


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
        return Problem(
            code="no_such_option",
            text=f"None of the first {noun}s that I listed matches that. {_OTHERS}",
        )
    if len(pool) == 1:
        text = "Choose one of each, such as “the first flight and the second hotel”."
    else:
        names = "; ".join(_summary(option.offer) for option in pool[:5])
        text = f"{len(pool)} shown {noun}s match that: {names}. Which one?"
    return Problem(code="ambiguous_option", text=text)


def _wrong_time(clock: Clock, pool: list[ShownOption]) -> Problem:
    flights = [option.offer for option in pool if isinstance(option.offer, FlightOffer)]
    times = "; ".join(
        f"the {flight.airline_name} one leaves at {_leaves(flight):%H:%M}" for flight in flights[:5]
    )
    return Problem(
        code="no_such_option",
        text=(
            f"None of the first flights that I listed leaves at {clock.hour}:{clock.minute:02}: "
            f"{times}. {_OTHERS}"
        ),
    )


def _summary(offer: FlightOffer | HotelOffer) -> str:
    if isinstance(offer, FlightOffer):
        return f"{offer.airline_name} at {_leaves(offer):%H:%M} for {offer.price}"
    return f"{offer.name}, {offer.room}, for {offer.price}"


def _leaves(offer: FlightOffer) -> time:
    return offer.segments[0].departs_at.time()


def _leaves_at(offer: FlightOffer | HotelOffer, clock: Clock) -> bool:
    if not isinstance(offer, FlightOffer):
        return False
    # With no am or pm, "8:35" may be either.
    hours, leaves = 24 if clock.is_exact else 12, _leaves(offer)
    return (leaves.hour % hours, leaves.minute) == (clock.hour % hours, clock.minute)


def _costs(offer: FlightOffer | HotelOffer, amount: Decimal) -> bool:
    prices = [offer.price, *([offer.nightly] if isinstance(offer, HotelOffer) else [])]
    return any(abs(price.amount - amount) < 1 for price in prices)
