"""The cheapest trip that needs nobody's approval, for an approver to compare a request with."""

from bookings.flow import policy_gate
from bookings.flow.eligibility import comparable
from bookings.models import Booking, Choices, Quote
from bookings.models.approvals import Alternative
from policy.engine import Outcome, judge_offers, judge_selection
from policy.selectors import policy_for_today
from travelagent.domain.money import Money

COMPLIANT = (Outcome.ALLOWED, Outcome.WARNING, Outcome.NEEDS_REASON)


def cheapest_compliant(booking: Booking, quote: Quote) -> Alternative | None:
    policy, currency = policy_for_today(), quote.total.currency
    trip = policy_gate.trip_of(booking, Choices(answers=quote.choices.answers))
    picks, comparables = [], []
    for line in quote.lines:
        offers = comparable(booking, line.search)
        judged = zip(offers, judge_offers(policy, trip, offers), strict=True)
        allowed = [offer for offer, verdict in judged if verdict.outcome in COMPLIANT]
        if not allowed:
            return None
        picks.append(min(allowed, key=lambda each: each.price))
        comparables += offers
    if judge_selection(policy, trip, picks, comparables).outcome not in COMPLIANT:
        return None
    total = Money.total((each.price for each in picks), currency)
    saving = max(quote.total - total, total * 0)
    return Alternative(names=tuple(each.name for each in picks), total=total, saving=saving)
