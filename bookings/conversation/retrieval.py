"""Finds the passages of the policy, and of offers' terms, that answer a question. Pure."""

from collections.abc import Callable, Iterable, Sequence

from bookings.core.products import PRODUCTS
from bookings.core.products.hotel import due_at_hotel
from policy.engine import Outcome, Policy, rules
from travelagent.assistant import questions
from travelagent.domain.offers import AnyOffer, FlightOffer, HotelOffer, Slice

_RULES_ABOUT: dict[str, tuple[type, ...]] = {
    "cabin": (rules.CabinRule,),
    "fare_type": (rules.FareTypeRule,),
    "hotel_limit": (rules.HotelCapRule, rules.CapTableRule),
    "fare_limit": (rules.FareCapRule,),
    "any_limit": (rules.FareCapRule, rules.HotelCapRule, rules.CapTableRule),
    "airline": (rules.AirlineRule,),
    "hotel_chain": (rules.HotelChainRule,),
    "stars": (rules.StarsRule,),
    "advance": (rules.AdvanceRule,),
    "refund": (rules.RefundRule,),
    "exception": (rules.GroundRule,),
}


def from_policy(question: str, policy: Policy, groups: Iterable[str]) -> list[str]:
    """Every rule on the subject, and its exceptions: one alone could mislead."""
    asked, theirs = questions.policy_subjects(question), policy.rules_for(groups)
    if "whole_policy" in asked:
        return [rule.sentence for rule in theirs]
    if "approval" in asked:
        strict = [rule.sentence for rule in theirs if rule.action is Outcome.NEEDS_APPROVAL]
        strict = [sentence for sentence in strict if "approval" in sentence]
        return [*strict, policy.approvals.sentence] if strict else []
    kinds = tuple(kind for subject in asked for kind in _RULES_ABOUT[subject])
    found = [rule for rule in theirs if isinstance(rule, kinds)]
    if {"hotel_limit", "fare_limit", "any_limit"}.intersection(asked):
        products = {rules.Product.BOTH, *questions.kinds_asked_about(question)}
        totals = (rule for rule in theirs if isinstance(rule, rules.BudgetRule | rules.MarginRule))
        found += [rule for rule in totals if rule.judges in products]
    subjects = {rule.subject for rule in found}
    grounds = (rule for rule in theirs if isinstance(rule, rules.GroundRule))
    found += [ground for ground in grounds if subjects & set(ground.excuses)]
    return list(dict.fromkeys(rule.sentence for rule in found))


def from_offers(question: str, offers: Sequence[AnyOffer]) -> list[str]:
    kinds = questions.kinds_asked_about(question)
    tellers = [_SENTENCES_ABOUT[subject] for subject in questions.offer_subjects(question)]
    told = (
        (offer, " ".join(sentence for tell in tellers for sentence in tell(offer)))
        for offer in offers
        if offer.kind in kinds
    )
    return [f"{offer.name}, {offer.price}: {text}" for offer, text in told if text]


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
    return [f"That is {offer.nightly} a night.", *due_at_hotel(offer)]


def _schedule(offer: AnyOffer) -> list[str]:
    return [_journey(journey) for journey in offer.slices] if isinstance(offer, FlightOffer) else []


def _journey(journey: Slice) -> str:
    stops = ", ".join(segment.destination for segment in journey.segments[:-1])
    return (
        f"Leaves {journey.first.origin} {journey.first.departs_at:%a %d %b %H:%M} and lands at "
        f"{journey.last.destination} {journey.last.arrives_at:%a %d %b %H:%M}, local times, "
        f"{f'by way of {stops}' if stops else 'nonstop'}."
    )


def _address(offer: AnyOffer) -> list[str]:
    if isinstance(offer, FlightOffer) or not offer.address:
        return []
    return [f"{offer.address}, {offer.city}."]


_SENTENCES_ABOUT: dict[str, Callable[[AnyOffer], list[str]]] = {
    "terms": lambda offer: PRODUCTS[offer.kind].terms(offer),
    "changes": _changes,
    "breakfast": _breakfast,
    "price": _price,
    "schedule": _schedule,
    "address": _address,
}
