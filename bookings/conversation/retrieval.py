"""Finds the passages of the policy, and of offers' terms, that answer a question. Pure."""

from collections.abc import Iterable, Sequence

from bookings.core.products import PRODUCTS
from policy.engine import Outcome, Policy, rules
from travelagent.assistant import questions
from travelagent.domain.offers import AnyOffer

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
    subjects = questions.offer_subjects(question)
    passages = []
    for offer in offers:
        product = PRODUCTS[offer.kind]
        facts = {"terms": product.terms(offer), **product.describe(offer)}
        if "changes" in subjects and not product.exchange:
            facts["changes"] = [*facts.get("changes", ()), *facts["terms"]]
        sentences = dict.fromkeys(text for subject in subjects for text in facts.get(subject, ()))
        if sentences and offer.kind in kinds:
            passages.append(f"{offer.name}, {offer.price}: {' '.join(sentences)}")
    return passages
