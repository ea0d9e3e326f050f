"""Which of a search's offers fit the traveler's wishes, in what order, and the best few. Pure."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from bookings.core.products import PRODUCTS
from bookings.core.products.base import Wish
from bookings.shopping.preferences import discount
from policy.engine import Outcome, Verdict
from travelagent.domain.offers import AnyOffer
from travelagent.domain.preferences import NO_PREFERENCES, Preferences
from travelagent.domain.trips import TripRequest

SIZE = 5


@dataclass(frozen=True)
class Candidate:
    offer: AnyOffer
    verdict: Verdict

    @property
    def hidden(self) -> bool:
        return self.verdict.outcome is Outcome.HIDDEN


@dataclass(frozen=True)
class Ranking:
    fitting: list[Candidate]
    """All that the policy and the wishes allow, the best first."""
    unmet: list[str]
    """Wishes that no offer meets, and that were set aside."""
    blocked: dict[str, str]
    """Wishes that only hidden offers meet, each with the policy's explanation."""


def rank(
    candidates: Sequence[Candidate], request: TripRequest, preferences: Preferences = NO_PREFERENCES
) -> Ranking:
    """What needs a reason or an approval comes last, and preferred suppliers come first."""
    if not candidates:
        return Ranking([], [], {})
    product = PRODUCTS[candidates[0].offer.kind]
    fitting = [candidate for candidate in candidates if not candidate.hidden]
    hidden = [candidate for candidate in candidates if candidate.hidden]
    unmet, blocked, leanings = [], {}, []
    for name, fits in wishes(request, candidates[0].offer):
        meeting = [candidate for candidate in fitting if fits(candidate.offer)]
        if meeting and name in product.soft_wishes:
            leanings.append(fits)
        elif meeting:
            fitting = meeting
        elif name and (barred := [candidate for candidate in hidden if fits(candidate.offer)]):
            blocked[name] = why_hidden(barred)
        elif name:
            unmet.append(name)

    def place(candidate: Candidate) -> tuple[object, ...]:
        offer, verdict = candidate.offer, candidate.verdict
        return (
            max(verdict.outcome.rank, Outcome.WARNING.rank),
            [not fits(offer) for fits in leanings],
            not verdict.preferred,
            verdict.outcome.rank,
            product.score(offer, request) * discount(offer, preferences),
        )

    return Ranking(sorted(fitting, key=place), unmet, blocked)


def wishes(request: TripRequest, sample: AnyOffer) -> Iterator[Wish[AnyOffer]]:
    """Of offers like `sample`, the weightiest first: where two conflict, the later gives way."""
    yield from PRODUCTS[sample.kind].wishes(request, sample.price.currency)
    if (budget := request.budget) and budget.currency == sample.price.currency:
        yield "budget", lambda offer: offer.price <= budget


def best_few(
    ranked: Sequence[Candidate],
    request: TripRequest,
    kept: Sequence[Candidate] = (),
    preferences: Preferences = NO_PREFERENCES,
) -> list[Candidate]:
    """In the order of `ranked`: the first, the cheapest, the preferred, and a variety of terms.

    `kept` are listed whatever their rank or the wishes.
    """
    if not ranked:
        return list(kept)
    product = PRODUCTS[ranked[0].offer.kind]
    picks = {candidate.offer.identity: candidate for candidate in kept}
    listed = Counter(product.rows(candidate.offer) for candidate in picks.values())

    def add_first(contenders: Sequence[Candidate], *, new_row: bool = False) -> bool:
        first_rows = {rows[0] for rows in listed} if new_row else ()
        for contender in contenders:
            rows = product.rows(contender.offer)
            has_room = listed[rows] < product.most_of_a_row and rows[0] not in first_rows
            if has_room and contender.offer.identity not in picks:
                picks[contender.offer.identity] = contender
                listed[rows] += 1
                return True
        return False

    cheapest_first = sorted(ranked, key=price_of)
    most_liked = sorted(ranked, key=lambda candidate: discount(candidate.offer, preferences))
    for contenders in (
        ranked,
        cheapest_first,
        most_liked if discount(most_liked[0].offer, preferences) < 1 else [],
        [candidate for candidate in cheapest_first if product.is_flexible(candidate.offer)],
        [candidate for candidate in ranked if not candidate.offer.refundable],
        sorted(ranked, key=lambda candidate: product.score(candidate.offer, request)),
    ):
        if contenders and contenders[0].offer.identity not in picks and len(picks) < SIZE:
            add_first(contenders)
    while len(picks) < SIZE and (add_first(ranked, new_row=True) or add_first(ranked)):
        pass
    places = {id(candidate): place for place, candidate in enumerate(ranked)}
    return _row_by_row(sorted(picks.values(), key=lambda pick: places.get(id(pick), len(ranked))))


def _row_by_row(picks: list[Candidate]) -> list[Candidate]:
    """A second pick in a row follows its peers in policy, so "the second one" is the second row."""
    rows = [PRODUCTS[pick.offer.kind].rows(pick.offer)[0] for pick in picks]
    standings = [(pick.verdict.outcome, pick.verdict.preferred) for pick in picks]
    order = sorted(
        range(len(picks)), key=lambda at: (standings.index(standings[at]), rows[at] in rows[:at])
    )
    return [picks[at] for at in order]


def cheapest_of(candidates: Sequence[Candidate], identities: Collection[str]) -> list[Candidate]:
    """Each of those offers that the policy allows, at its lowest price."""
    if not identities:
        return []
    allowed = (candidate for candidate in candidates if not candidate.hidden)
    named = [candidate for candidate in allowed if candidate.offer.identity in identities]
    dearest_first = sorted(named, key=price_of, reverse=True)
    return list({candidate.offer.identity: candidate for candidate in dearest_first}.values())


def price_of(candidate: Candidate) -> Decimal:
    return candidate.offer.price.amount


def why_hidden(hidden: Sequence[Candidate]) -> str:
    """The explanation for the offer that came closest."""
    closest = min(hidden, key=lambda pick: (len(pick.verdict.findings), price_of(pick)))
    reasons = (found for found in closest.verdict.findings if found.outcome is Outcome.HIDDEN)
    return "; ".join(reason.explanation.rstrip(".") for reason in reasons)
