"""The cheapest trip that needs nobody's approval, for an approver to compare a request with."""

from bookings.models import Booking, Choices, Quote
from bookings.models.approvals import Alternative
from bookings.quotes import gatekeeper
from bookings.shopping import policy_gate
from bookings.shopping.eligibility import comparable
from policy.engine import Outcome
from travelagent.domain.money import Money

COMPLIANT = (Outcome.ALLOWED, Outcome.WARNING, Outcome.NEEDS_REASON)


def cheapest_compliant(booking: Booking, quote: Quote) -> Alternative | None:
    choices, picks = Choices(answers=quote.choices.answers), []
    for line in quote.lines:
        judged = policy_gate.preview(booking, comparable(booking, line.search), choices, line.slot)
        allowed = [each.offer for each in judged if each.verdict.outcome in COMPLIANT]
        if not allowed:
            return None
        picks.append(line.replace(offer=min(allowed, key=lambda each: each.price)))
    if gatekeeper.assess(booking, picks, [], choices).verdict.outcome not in COMPLIANT:
        return None
    nothing = quote.total * 0
    total = max(Money.total((each.cost for each in picks), nothing.currency), nothing)
    names = tuple(dict.fromkeys(each.offer.name for each in picks))
    return Alternative(names=names, total=total, saving=max(quote.total - total, nothing))
