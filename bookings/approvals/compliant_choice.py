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
        allowed = [pick.offer for pick in judged if pick.verdict.outcome in COMPLIANT]
        if not allowed:
            return None
        picks.append(line.replace(offer=min(allowed, key=lambda offer: offer.price)))
    if gatekeeper.assess(booking, picks, [], choices).verdict.outcome not in COMPLIANT:
        return None
    nothing = quote.total * 0
    total = max(Money.total((line.cost for line in picks), nothing.currency), nothing)
    names = tuple(dict.fromkeys(line.offer.name for line in picks))
    before_credit = Money.total((line.cost for line in quote.lines), nothing.currency)
    return Alternative(names=names, total=total, saving=max(before_credit - total, nothing))
