"""Recognizes fixed phrases, such as "start over", that steer the conversation."""

from enum import StrEnum
from typing import Literal

from travelagent.assistant.grammar import tokenize
from travelagent.assistant.grammar.text import CLAUSE, SENTENCE, Text, first_with
from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.languages import CODES, language, plain
from travelagent.domain.trips import TripKind


class Phrase(StrEnum):
    AGREEMENT = "agreement"
    PLEASANTRY = "pleasantry"
    IDENTITY = "identity"
    PERSON = "person"
    HELP = "help"
    OUTCOME = "outcome"
    SEARCH_AGAIN = "search_again"
    FIRST_OPTIONS = "first_options"
    START_OVER = "start_over"
    NIGHT_BEFORE = "night_before"
    EXCEPTION = "exception"
    REBOOK = "rebook"
    AS_BEFORE = "as_before"


_MAX_LENGTH = 200
_POLITE = ("please", "greeting", "sign_off", "sign", "so", "and", "only", "favour", "hesitation")
_IN_ANY_CLAUSE = (Phrase.PERSON, Phrase.REBOOK)
"""These are heard beside other words too, unless those ask for a trip."""
_A_PLAN = """^ harmless!the|plan_word* the? ( plan_word num
    / ( superlative_cheapest|convenient|ordinal / refinement_cheaper )
    noun=num_1|option_word|plan_word? ) please|stop* $"""


def recognize(message: str) -> Phrase | None:
    """The fixed phrase that the message consists of, if there is one."""
    if len(message) > _MAX_LENGTH:
        return None
    text = tokenize(message, keep_people=True)
    if whole := _spoken(text, text.tokens) or _repeated(text):
        return whole
    if text.find("( as_before / same as my|the _!sign{0,3} trip )"):
        return Phrase.AS_BEFORE
    found = {_spoken(text, clause) for clause in text.split(CLAUSE)}
    has_a_trip = text.find("to|arrow name|code / month|weekday")
    return next((phrase for phrase in _IN_ANY_CLAUSE if phrase in found and not has_a_trip), None)


def _spoken(text: Text, tokens: list[Token]) -> Phrase | None:
    """Tries the words with less and less of the politeness around them."""
    while tokens:
        words = plain(text.words(tokens))
        if name := next(filter(None, (language(code).sayings.get(words) for code in CODES)), None):
            return Phrase(name)
        if tokens[-1].has("please", "sign", "sign_off", "now"):
            tokens = tokens[:-1]
        elif tokens[0].has(*_POLITE, "agreement", "correction"):
            tokens = tokens[1:]
        else:
            return None
    return None


def _repeated(text: Text) -> Phrase | None:
    """A message of nothing but assent, or nothing but pleasantries."""
    for phrase, tags in ((Phrase.AGREEMENT, ("assent",)), (Phrase.PLEASANTRY, _PLEASANT)):
        rest = [token for token in text.tokens if not token.has(*tags)]
        if len(rest) < len(text.tokens) and all(
            token.has("sign", "and", "please") for token in rest
        ):
            return phrase
    return None


_PLEASANT = ("greeting", "sign_off", "pleasantry", "hesitation")


def plan_named(message: str, *, only_plans: bool) -> Literal["cheapest", "convenient"] | int | None:
    """The plan that a message picks, by its merit or its position from 0.

    Unless only plans are on screen, "the first one" may mean an option instead.
    """
    for match in tokenize(message).find(_A_PLAN) if len(message) <= _MAX_LENGTH else ():
        noun = match.parts.get("noun")
        if "ordinal" in match and not (only_plans or (noun and "plan_word" in noun)):
            return None
        if position := match.get("ordinal") or match.get("num"):
            return position - 1 if position <= 2 else None
        if "refinement_cheaper" not in match or noun:
            return "convenient" if "convenient" in match else "cheapest"
    return None


def asks_identity(message: str) -> bool:
    """Whether a sentence ends by asking if this is a person, unlike "is this a real hotel?"."""
    text = tokenize(message, keep_people=True)
    endings = (sentence[start:] for sentence in text.split(SENTENCE) for start in range(-12, 0))
    return any(_spoken(text, ending) is Phrase.IDENTITY for ending in endings)


def kind_named(message: str) -> TripKind | None:
    """The kind that a text names, or None when it names both kinds or neither."""
    text = tokenize(message)
    kinds = {
        TripKind.FLIGHT: text.tagged("flight", "ticket", "airline_word"),
        TripKind.HOTEL: text.tagged("hotel") or text.find("my|the|extend stay"),
    }
    named = [kind for kind, tokens in kinds.items() if tokens]
    return named[0] if len(named) == 1 else None


def means_way_back(message: str) -> bool:
    return _has(message, "back")


def means_never_mind(message: str) -> bool:
    refuses = """not cancel ( it|that|trip|booking|total|something (?! comma? only)
        / the|my trip|booking / stop / $ )"""
    return _has(message, "never_mind") or bool(tokenize(message).find(refuses))


def corrects(message: str) -> bool:
    return _has(message, "correction", "instead", "instead_of", "change", "same")


def extra_nights(message: str) -> int:
    """How many nights it adds after a stay, as in "another night in Boston". 0 if none."""
    text = tokenize(message)
    for night in text.tagged("unit_night"):
        lead, rest = text.before(night)[:3], text.after(night)
        if first_with(lead, "more_1", "another", "add") and not first_with(rest, "before"):
            count = first_with(lead, "num")
            return int(count["num"]) if count else 1
    return 0


def extends(message: str) -> bool:
    text = tokenize(message)
    opening = next((token for token in text.tokens if not token.has(*_POLITE, "agreement")), None)
    return bool(text.tagged("on_the_way") or (opening and opening.has("add", "then")))


def adds(message: str) -> bool:
    """Whether it asks for something more, and not for a change to what there is."""
    text = tokenize(message)
    is_more = text.find("( also want|fly|go / want a flight|hotel )")
    return extends(message) or bool(is_more and not text.tagged("refinement", "instead", "change"))


def starts_over(message: str) -> bool:
    return _has(message, "afresh")


def _has(message: str, *tags: str) -> bool:
    return bool(first_with(tokenize(message).tokens, *tags))
