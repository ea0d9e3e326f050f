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
"""Of one hotel, or of one set of flights, so that five options are really a choice."""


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
    """`picked` are the identities of offers that are listed whatever else is."""
    visible = [candidate for candidate in candidates if not candidate.hidden]
    kept = [each for each in visible if each.offer.identity in picked]
    unmet, blocked = [], {}
    for name, fits in _wishes(request, candidates):
        if fitting := [each for each in visible if fits(each.offer)]:
            visible = fitting
        elif hidden := [
            candidate for candidate in candidates if candidate.hidden and fits(candidate.offer)
        ]:
            blocked[name] = why_hidden(hidden)
        else:
            unmet.append(name)
    best = _varied(sorted(visible, key=_rank))
    if kept and not any(each.offer.identity in picked for each in best):
        best = [*best[: SIZE - 1], min(kept, key=_rank)]
    return Shortlist(best, unmet, blocked)


def including(
    best: Shortlist, candidates: Sequence[Candidate], wanted: Collection[str]
) -> Shortlist:
    """With the offers of these identities as well, each at its lowest price."""
    more = [
        candidate
        for candidate in candidates
        if candidate.offer.identity in wanted and not candidate.hidden
    ]
    if not more:
        return best
    more.sort(key=lambda each: each.offer.price, reverse=True)
    picks = {each.offer.identity: each for each in (*best.picks, *more)}
    return replace(best, picks=sorted(picks.values(), key=_rank))


def refined(
    candidates: Sequence[Candidate], than: Sequence[AnyOffer], refinement: Refinement, leg: int
) -> list[Candidate]:
    """Those that lie further than all of `than` in the direction asked for."""
    if refinement is Refinement.MORE:
        seen = {each.identity for each in than}
        return [candidate for candidate in candidates if candidate.offer.identity not in seen]
    reached = min((distance(each, refinement, leg) for each in than), default=math.inf)
    return [
        candidate
        for candidate in candidates
        if distance(candidate.offer, refinement, leg) < reached
    ]


def distance(offer: AnyOffer, refinement: Refinement, leg: int) -> float:
    """The less, the cheaper, earlier or later."""
    if refinement is Refinement.CHEAPER or not offer.departures:
        return float(offer.price.amount)
    departs = offer.departures[leg].timestamp()
    return -departs if refinement is Refinement.LATER else departs


def why_hidden(hidden: Sequence[Candidate]) -> str:
    """The explanation for the offer that came closest."""
    closest = min(hidden, key=lambda each: (len(each.verdict.findings), each.offer.price.amount))
    findings = (
        finding for finding in closest.verdict.findings if finding.outcome is Outcome.HIDDEN
    )
    return "; ".join(finding.explanation.rstrip(".") for finding in findings)


def _wishes(request: TripRequest, candidates: Sequence[Candidate]) -> Iterator[Wish[AnyOffer]]:
    """The weightiest first, since a later one gives way."""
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
    by_price = sorted(ranked, key=lambda each: each.offer.price.amount)
    kinds: list[Callable[[AnyOffer], bool]] = [
        PRODUCTS[ranked[0].offer.kind].is_flexible,
        lambda offer: not offer.refundable,
    ]
    essential = [next((each for each in ranked if fits(each.offer)), ranked[0]) for fits in kinds]
    picks = {each.offer.identity: each for each in (ranked[0], by_price[0], *essential)}
    places = Counter(each.offer.name for each in picks.values())
    for each in ranked:
        if len(picks) < SIZE and each.offer.identity not in picks:
            places[each.offer.name] += 1
            if places[each.offer.name] <= RATES_PER_PLACE:
                picks[each.offer.identity] = each
    return sorted(picks.values(), key=_rank)
