"""Finds the passages that answer a question. Pure.

A source answers only if it accounts for every significant word of the question. Sharing a keyword
is not enough: a fare cap says nothing about a "bereavement fare".
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bookings.quotes import terms
from policy.engine import Outcome, Policy, rules
from travelagent.domain.airlines import find_airline
from travelagent.domain.offers import FlightOffer, HotelOffer, Slice
from travelagent.domain.places import look_up
from travelagent.domain.spelling import fold

MAX_QUESTION_LENGTH = 300

AnyOffer = FlightOffer | HotelOffer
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
_IN_A_PLACE = re.compile(r"\b(?:in|to) ((?:[a-z]+ ){0,2}[a-z]{4,})$")
_ON_AN_AIRLINE = re.compile(r"\b(fly(?: with| on)?|use|book) ((?:[a-z]+ )?[a-z]{4,})$")


def significant(text: str) -> Words:
    plain = _plain(text)
    for phrase, word in _REWRITES:
        plain = re.sub(rf"\b(?:{phrase})\b", word, plain)
    words = (each for each in plain.split() if each not in _INSIGNIFICANT)
    singular = (word if word.endswith("ss") else word.removesuffix("s") for word in words)
    return frozenset(_SYNONYMS.get(each, each) for each in singular)


@dataclass(frozen=True)
class Topic:
    needs: str
    """Words that the question must all have; `a|b` is either."""
    allows: str = ""

    def covers(self, asked: Words, also: str = "") -> bool:
        needs = [set(each.split("|")) for each in self.needs.split()]
        known = set(f"{self.allows} {also}".split()).union(*needs)
        return all(asked & each for each in needs) and asked <= known


_ANY_RULE = "policy allow company travel trip book need say use take"
_PRICE = "price per amount"
_POLICY_TOPICS: dict[Topic, tuple[type, ...]] = {
    Topic("cabin", "flight class when long haul"): (rules.CabinRule,),
    Topic("basic", "cabin flight"): (rules.FareTypeRule,),
    Topic("limit|policy hotel", f"{_PRICE} night"): (rules.HotelCapRule, rules.CapTableRule),
    Topic("limit|policy flight", f"{_PRICE} segment"): (rules.FareCapRule,),
    Topic("limit", _PRICE): (rules.FareCapRule, rules.HotelCapRule, rules.CapTableRule),
    Topic("airline", "flight prefer blocked banned"): (rules.AirlineRule,),
    Topic("chain|prefer hotel"): (rules.HotelChainRule,),
    Topic("star", "hotel limit many amount five four"): (rules.StarsRule,),
    Topic("advance|ahead", "far many day flight hotel"): (rules.AdvanceRule,),
    Topic("refund book|allow|policy", "flight hotel rate"): (rules.RefundRule,),
    Topic("exception", "ground when"): (rules.GroundRule,),
}
_APPROVAL = Topic("approval", "when long flight hotel")
_WHOLE_POLICY = Topic("policy")


def from_policy(question: str, policy: Policy, groups: Iterable[str]) -> list[str]:
    """Every rule on the subject, and its exceptions: one alone could mislead."""
    asked, theirs = _generalized(question), policy.rules_for(groups)
    if _WHOLE_POLICY.covers(asked, "company travel say"):
        return [each.sentence for each in theirs]
    if _APPROVAL.covers(asked, _ANY_RULE):
        strict = [each.sentence for each in theirs if each.action is Outcome.NEEDS_APPROVAL]
        strict = [each for each in strict if "approval" in each]
        return [*strict, policy.approvals.sentence] if strict else []
    topics = [topic for topic in _POLICY_TOPICS if topic.covers(asked, _ANY_RULE)]
    kinds = tuple(kind for topic in topics for kind in _POLICY_TOPICS[topic])
    found = [each for each in theirs if isinstance(each, kinds)]
    if any("limit" in topic.needs for topic in topics):
        products = asked & {"flight", "hotel"} or {"flight", "hotel"}
        totals = (e for e in theirs if isinstance(e, rules.BudgetRule | rules.MarginRule))
        found += [each for each in totals if each.judges in {rules.Product.BOTH, *products}]
    subjects = {each.subject for each in found}
    found += [e for e in theirs if isinstance(e, rules.GroundRule) and subjects & set(e.excuses)]
    return list(dict.fromkeys(each.sentence for each in found))


def answers_faq(question: str, wordings: Sequence[str], answer: str) -> bool:
    asked, each_wording = significant(question), [significant(each) for each in wordings]
    known = significant(answer).union(*each_wording)
    return asked <= known and any(each and each <= asked for each in each_wording)


def from_offers(question: str, offers: Sequence[AnyOffer]) -> list[str]:
    asked = significant(question)
    kinds = asked & {"flight", "hotel"} or {"flight", "hotel"}
    tellers = [tell for topic, tell in _OFFER_TOPICS.items() if topic.covers(asked, _ANY_OFFER)]
    told = (
        (offer, " ".join(sentence for tell in tellers for sentence in tell(offer)))
        for offer in offers
        if offer.kind in kinds
    )
    return [f"{offer.name}, {offer.price}: {text}" for offer, text in told if text]


def asks_for_total(question: str) -> bool:
    return Topic("price", "trip quote all altogether").covers(significant(question))


def asks_who_approves(question: str) -> bool:
    return Topic("who approval", "trip need ha").covers(significant(question))


def _generalized(question: str) -> Words:
    """A city, an airline or an amount only picks among rules that are all quoted anyway."""
    plain = _plain(question)
    if (place := _IN_A_PLACE.search(plain)) and look_up(place[1], respell=False).places:
        plain = plain[: place.start()]
    if (flying := _ON_AN_AIRLINE.search(plain)) and find_airline(flying[2]):
        plain = f"{plain[: flying.start(2)]} airline"
    return frozenset("amount" if each.isdigit() else each for each in significant(plain))


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", fold(text))))


def _changes(offer: AnyOffer) -> list[str]:
    if isinstance(offer, HotelOffer):
        return []
    return [f"The airline {'lists' if offer.changeable else 'does not list'} it as changeable."]


def _breakfast(offer: AnyOffer) -> list[str]:
    if isinstance(offer, FlightOffer):
        return []
    return [f"The rate {'includes' if offer.breakfast else 'does not list'} breakfast."]


def _price(offer: AnyOffer) -> list[str]:
    if isinstance(offer, FlightOffer):
        return ["That is the whole fare."]
    return [f"That is {offer.nightly} a night.", *terms.due_at_hotel(offer)]


def _schedule(offer: AnyOffer) -> list[str]:
    return [_journey(journey) for journey in offer.slices] if isinstance(offer, FlightOffer) else []


def _journey(each: Slice) -> str:
    stops = ", ".join(segment.destination for segment in each.segments[:-1])
    return (
        f"Leaves {each.first.origin} {each.first.departs_at:%a %d %b %H:%M} and lands at "
        f"{each.last.destination} {each.last.arrives_at:%a %d %b %H:%M}, local times, "
        f"{f'by way of {stops}' if stops else 'nonstop'}."
    )


def _address(offer: AnyOffer) -> list[str]:
    if isinstance(offer, FlightOffer) or not offer.address:
        return []
    return [f"{offer.address}, {offer.city}."]


_ANY_OFFER = "flight hotel rate option trip quote"
_OFFER_TOPICS: dict[Topic, Callable[[AnyOffer], list[str]]] = {
    Topic("refund|cancel|term", "free fully policy happen until when later"): terms.offer_terms,
    Topic("change", "later allow"): _changes,
    Topic("breakfast", "include come free"): _breakfast,
    Topic("price", "per night all altogether"): _price,
    Topic("land|leave|time|when|nonstop|direct|layover", "back return home"): _schedule,
    Topic("where|address hotel"): _address,
}
