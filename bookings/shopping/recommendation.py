"""The one trip that is put first, and the reasons for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from bookings.core.products import PRODUCTS
from bookings.core.products.browsing import Reason
from bookings.core.states import State
from bookings.models import Booking, Option
from bookings.shopping import policy_gate, preferences
from bookings.shopping.plans.showing import shown_plans
from bookings.shopping.results import Results
from policy.engine import Outcome, Policy, Trip, Verdict, headroom, judge_selection, strictest
from policy.selectors import policy_for_today
from travelagent.domain.money import Money
from travelagent.formats import brief

MAX_REASONS = 4
"""For each part of the trip."""


@dataclass(frozen=True)
class Part:
    option: Option
    reasons: list[Reason]


@dataclass(frozen=True)
class Recommendation:
    parts: list[Part]
    total: Money
    """For the whole party, without what is paid on the spot."""
    verdict: Verdict
    """On all parts together."""
    due_on_site: list[Money]
    """For the whole party, in each currency."""

    @property
    def option_ids(self) -> list[str]:
        return [str(part.option.pk) for part in self.parts]


def recommend(booking: Booking, found: Sequence[Results]) -> Recommendation | None:
    """The first option of each kind, or the cheapest where together those break a limit.

    None beside plans, which are whole trips already, and for a change, which is of one part.
    """
    is_choosing = booking.state == State.OFFERED and not booking.offers_only_plans
    if not (found and is_choosing) or shown_plans(booking):
        return None
    policy, trips = policy_for_today(), policy_gate.distinct_trips(booking, booking.choices)
    rivals = [candidate.offer for results in found for candidate in results.judged]
    budget = booking.request.budget

    def assess(options: list[Option]) -> Recommendation:
        offers = [option.offer for option in options]
        total = Money.total((offer.price for offer in offers), offers[0].price.currency)
        verdict = strictest([judge_selection(policy, trip, offers, rivals) for trip in trips])
        parts = [
            Part(option, _reasons(booking, option, results, policy, trips))
            for option, results in zip(options, found, strict=True)
        ]
        fees = [fee * len(booking.party) for offer in offers for fee in offer.due_on_site]
        due = [
            Money.total((fee for fee in fees if fee.currency == currency), currency)
            for currency in dict.fromkeys(fee.currency for fee in fees)
        ]
        return Recommendation(parts, total * len(booking.party), verdict, due)

    def obstacles(trip: Recommendation) -> tuple[int, bool]:
        is_over = budget and budget.currency == trip.total.currency and budget < trip.total
        return max(trip.verdict.outcome.rank - Outcome.WARNING.rank, 0), bool(is_over)

    best = assess([results.saved[0] for results in found])
    if any(obstacles(best)):
        cheapest = [min(results.saved, key=lambda option: option.offer.price) for results in found]
        best = min(best, assess(cheapest), key=obstacles)
    return None if best.verdict.outcome is Outcome.HIDDEN else best


def _reasons(
    booking: Booking, option: Option, results: Results, policy: Policy, trips: Sequence[Trip]
) -> list[Reason]:
    offer, rivals = option.offer, [other.offer for other in results.options]
    own = PRODUCTS[offer.kind].reasons(offer, booking.request, rivals)
    shared = [*preferences.reasons(offer, booking), *_of_policy(option, policy, trips)]
    if len(rivals) > 1 and offer.price.amount == min(rival.price.amount for rival in rivals):
        shared.insert(0, Reason("cheapest", _("The lowest price of these options")))
    return [*list(own)[: max(MAX_REASONS - len(shared), 2)], *shared][:MAX_REASONS]


def _of_policy(option: Option, policy: Policy, trips: Sequence[Trip]) -> Iterator[Reason]:
    if left := headroom(policy, trips, option.offer):
        is_nightly = PRODUCTS[option.offer.kind].is_lodging
        text = (
            _("%(amount)s a night under the cap") if is_nightly else _("%(amount)s under the cap")
        )
        yield Reason("under_cap", text % {"amount": brief(left)})
    if option.verdict.preferred:
        yield Reason("preferred", _("Preferred by your company"))
