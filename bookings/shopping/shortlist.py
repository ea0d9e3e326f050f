"""Which few of a search's offers are worth the traveler's attention. Pure."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from bookings.core.products import PRODUCTS
from bookings.core.products.base import Wish
from policy.engine import Outcome, Verdict
from travelagent.assistant import Refinement
from travelagent.domain.offers import AnyOffer
from travelagent.domain.trips import TripRequest

SIZE = 5
RATES_PER_PLACE = 2
"""The most options for one hotel or one set of flights, so that the shortlist has variety."""


@dataclass(frozen=True)
class Candidate:
    offer: AnyOffer
    verdict: Verdict

    @property
    def hidden(self) -> bool:
        return self.verdict.outcome is Outcome.HIDDEN


@dataclass(frozen=True)
class Shortlist:
    picks: list[Candidate]
    unmet: list[str]
    """Wishes that no offer meets, and that were set aside."""
    blocked: dict[str, str]
    """Wishes that only hidden offers meet, each with the policy's explanation."""


def shortlist(
    candidates: Sequence[Candidate], request: TripRequest, picked: Collection[str] = ()
) -> Shortlist:
    """`picked` are the identities of offers already chosen. One of them is always listed."""
    visible = [candidate for candidate in candidates if not candidate.hidden]
    kept = [pick for pick in visible if pick.offer.identity in picked]
    unmet, blocked = [], {}
    for name, fits in _wishes(request, candidates):
        if fitting := [pick for pick in visible if fits(pick.offer)]:
            visible = fitting
        elif hidden := [pick for pick in candidates if pick.hidden and fits(pick.offer)]:
            blocked[name] = why_hidden(hidden)
        else:
            unmet.append(name)
    best = _varied(sorted(visible, key=_rank))
    if kept and not any(pick.offer.identity in picked for pick in best):
        best = [*best[: SIZE - 1], min(kept, key=_rank)]
    return Shortlist(best, unmet, blocked)


def including(
    best: Shortlist, candidates: Sequence[Candidate], wanted: Collection[str]
) -> Shortlist:
    """Add the `wanted` offers to the shortlist, each at its lowest price."""
    more = [pick for pick in candidates if pick.offer.identity in wanted and not pick.hidden]
    if not more:
        return best
    more.sort(key=lambda pick: pick.offer.price, reverse=True)
    picks = {pick.offer.identity: pick for pick in (*best.picks, *more)}
    return replace(best, picks=sorted(picks.values(), key=_rank))


def refined(
    candidates: Sequence[Candidate], than: Sequence[AnyOffer], refinement: Refinement, leg: int
) -> list[Candidate]:
    """The candidates that are cheaper, earlier or later than all of `than`, or else not in it."""
    if refinement is Refinement.MORE:
        seen = {offer.identity for offer in than}
        return [candidate for candidate in candidates if candidate.offer.identity not in seen]
    reached = min((distance(offer, refinement, leg) for offer in than), default=math.inf)
    return [pick for pick in candidates if distance(pick.offer, refinement, leg) < reached]


def distance(offer: AnyOffer, refinement: Refinement, leg: int) -> float:
    """A sort key: lower means cheaper, earlier or later, whichever was asked for."""
    if refinement is Refinement.CHEAPER or not offer.departures:
        return float(offer.price.amount)
    departs = offer.departures[leg].timestamp()
    return -departs if refinement is Refinement.LATER else departs


def why_hidden(hidden: Sequence[Candidate]) -> str:
    """The explanation for the offer that came closest."""
    closest = min(hidden, key=lambda pick: (len(pick.verdict.findings), pick.offer.price.amount))
    reasons = (found for found in closest.verdict.findings if found.outcome is Outcome.HIDDEN)
    return "; ".join(reason.explanation.rstrip(".") for reason in reasons)


def _wishes(request: TripRequest, candidates: Sequence[Candidate]) -> Iterator[Wish[AnyOffer]]:
    """The most important first: where two conflict, the later one is dropped."""
    if not candidates:
        return
    sample = candidates[0].offer
    yield from PRODUCTS[sample.kind].wishes(request, sample.price.currency)
    if (budget := request.budget) and budget.currency == sample.price.currency:
        yield "budget", lambda offer: offer.price <= budget


def _rank(candidate: Candidate) -> tuple[object, ...]:
    verdict, offer = candidate.verdict, candidate.offer
    return not verdict.preferred, list(Outcome).index(verdict.outcome), offer.price.amount


def _varied(ranked: list[Candidate]) -> list[Candidate]:
    """The best few, among them the cheapest and one of each kind of terms."""
    if not ranked:
        return []
    by_price = sorted(ranked, key=lambda pick: pick.offer.price.amount)
    kinds: list[Callable[[AnyOffer], bool]] = [
        PRODUCTS[ranked[0].offer.kind].is_flexible,
        lambda offer: not offer.refundable,
    ]
    essential = [next((pick for pick in ranked if fits(pick.offer)), ranked[0]) for fits in kinds]
    picks = {pick.offer.identity: pick for pick in (ranked[0], by_price[0], *essential)}
    places = Counter(pick.offer.name for pick in picks.values())
    for candidate in ranked:
        if len(picks) < SIZE and candidate.offer.identity not in picks:
            places[candidate.offer.name] += 1
            if places[candidate.offer.name] <= RATES_PER_PLACE:
                picks[candidate.offer.identity] = candidate
    return sorted(picks.values(), key=_rank)
