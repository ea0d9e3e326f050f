"""Reads what a question is about.

A subject fits only if it accounts for every significant word of the question. Sharing a keyword
is not enough: a fare cap says nothing about a "bereavement fare".
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from travelagent.domain.airlines import find_airline
from travelagent.domain.places import look_up
from travelagent.domain.spelling import fold

MAX_QUESTION_LENGTH = 300

Words = frozenset[str]

_INSIGNIFICANT = frozenset(
    """a about also am an and any are at be btw by can could did do does explain for get have hello
    hey hi how i if im in is it its know let may me must my of ok okay on one or our please s should
    so tell thank thanks that the there these they this those to us we what whats which will with
    would you your""".split()  # noqa: SIM905
)
_REWRITES = (
    (r"how much (?:can|may)|how expensive can|up to", "limit"),
    (r"how much", "price"),
    (r"business (?:trip|travel)", "trip"),
    (r"(?:business|first|economy|premium economy) class|(?<=fly )first|premium economy", "cabin"),
    (r"money back", "refund"),
    (r"take off", "leave"),
    (r"non refundable", "refund"),
    (r"\d[\d ]*(?:usd|dollars?|eur|euros?|gbp|pounds?)\b", "1"),
)
_SYNONYMS = {
    word: group[0]
    for group in map(
        str.split,
        """limit cap maximum max budget spend allowance
        price cost total
        allow allowed permitted entitled
        policy policie rule
        flight fly flying fare airfare ticket
        hotel room accommodation lodging
        cabin business economy coach upgrade
        airline carrier
        prefer preferred
        approval approve approver approved
        refund refundable refunded nonrefundable
        cancel cancellation cancelled cancelling
        change changeable
        include included
        land arrive arrival
        leave depart departure
        night nightly
        book booking""".splitlines(),
    )
    for word in group
}
_AN_OPTION = re.compile(
    r"\bthe (?:[\w:]+ ){1,2}?(?:one|option|flight|hotel)\b|\b(?:option|flight|hotel) \d\b", re.I
)
_BOOKED_NAME = re.compile(r"\b(?:what|which|whose|ticketed) name\b|\bname on\b")
_IN_A_PLACE = re.compile(r"\b(?:in|to) ((?:[a-z]+ ){0,2}[a-z]{4,})$")
_ON_AN_AIRLINE = re.compile(r"\b(fly(?: with| on)?|use|book) ((?:[a-z]+ )?[a-z]{4,})$")


def significant(text: str) -> Words:
    plain = _plain(text)
    for phrase, word in _REWRITES:
        plain = re.sub(rf"\b(?:{phrase})\b", word, plain)
    words = (word for word in plain.split() if word not in _INSIGNIFICANT)
    singular = (word if word.endswith("ss") else word.removesuffix("s") for word in words)
    return frozenset(_SYNONYMS.get(word, word) for word in singular)


@dataclass(frozen=True)
class Topic:
    needs: str
    """Words that the question must all have; `a|b` is either."""
    allows: str = ""

    def covers(self, asked: Words, also: str = "") -> bool:
        needs = [set(choices.split("|")) for choices in self.needs.split()]
        known = set(f"{self.allows} {also}".split()).union(*needs)
        return all(asked & choices for choices in needs) and asked <= known


_ANY_RULE = "policy allow company travel trip book need say use take"
_PRICE = "price per amount"
_POLICY_SUBJECTS = {
    "cabin": Topic("cabin", "flight class when long haul"),
    "fare_type": Topic("basic", "cabin flight"),
    "hotel_limit": Topic("limit|policy hotel", f"{_PRICE} night"),
    "fare_limit": Topic("limit|policy flight", f"{_PRICE} segment"),
    "any_limit": Topic("limit", _PRICE),
    "airline": Topic("airline", "flight prefer blocked banned"),
    "hotel_chain": Topic("chain|prefer hotel"),
    "stars": Topic("star", "hotel limit many amount five four"),
    "advance": Topic("advance|ahead", "far many day flight hotel"),
    "refund": Topic("refund book|allow|policy", "flight hotel rate"),
    "exception": Topic("exception", "ground when"),
    "approval": Topic("approval", "when long flight hotel"),
}
_ANY_OFFER = "flight hotel rate option trip quote now"
_OFFER_SUBJECTS = {
    "terms": Topic("refund|cancel|term", "free fully policy happen until when later"),
    "changes": Topic("change", "later allow"),
    "breakfast": Topic("breakfast", "include come free"),
    "price": Topic("price", "per night all altogether"),
    "schedule": Topic("land|leave|time|when|nonstop|direct|layover", "back return home"),
    "address": Topic("where|address hotel"),
}


def policy_subjects(question: str) -> list[str]:
    asked = _generalized(question)
    if Topic("policy", "company travel say").covers(asked):
        return ["whole_policy"]
    return [name for name, topic in _POLICY_SUBJECTS.items() if topic.covers(asked, _ANY_RULE)]


def offer_subjects(question: str) -> list[str]:
    asked = significant(question)
    return [name for name, topic in _OFFER_SUBJECTS.items() if topic.covers(asked, _ANY_OFFER)]


def option_named(question: str) -> str | None:
    """The words that point to one option on screen, such as "the 7:05 flight"."""
    return match[0] if (match := _AN_OPTION.search(question)) else None


def kinds_asked_about(question: str) -> Words:
    """The kinds that a question names, or both if it names neither."""
    kinds = frozenset({"flight", "hotel"})
    return significant(question) & kinds or kinds


def answers_faq(question: str, wordings: Sequence[str], answer: str) -> bool:
    asked, worded = significant(question), [significant(wording) for wording in wordings]
    known = significant(answer).union(*worded)
    return asked <= known and any(words and words <= asked for words in worded)


def asks_for_total(question: str) -> bool:
    filler = "trip quote all altogether whole now far wa ha been company card"
    return Topic("price|pay|paid|charged|spent", filler).covers(significant(question))


def asks_for_booked_name(question: str) -> bool:
    """The name that a ticket or room is in, which is not the name of the flight or hotel."""
    filler = "flight hotel trip book booked reservation ticketed issued under whose wa"
    is_about_name = Topic("name", filler).covers(significant(question))
    return is_about_name and bool(_BOOKED_NAME.search(_plain(question)))


def asks_who_approves(question: str) -> bool:
    return Topic("who approval", "trip need ha").covers(significant(question))


def _generalized(question: str) -> Words:
    """The question's words without a city, airline or amount, since all such rules are quoted."""
    plain = _plain(question)
    if (place := _IN_A_PLACE.search(plain)) and look_up(place[1], respell=False).places:
        plain = plain[: place.start()]
    if (flying := _ON_AN_AIRLINE.search(plain)) and find_airline(flying[2]):
        plain = f"{plain[: flying.start(2)]} airline"
    return frozenset("amount" if word.isdigit() else word for word in significant(plain))


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", fold(text))))
