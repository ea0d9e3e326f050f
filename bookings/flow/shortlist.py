"""Which few of a search's offers are worth the traveler's attention. Pure."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import time

from rapidfuzz import fuzz, utils

from policy.engine import Outcome, Verdict
from travelagent.assistant import Refinement
from travelagent.domain.offers import FlightOffer, HotelOffer, Slice
from travelagent.domain.trips import Place, TimeWindow, TripRequest

SIZE = 5
RATES_PER_PLACE = 2
"""Of one hotel, or of one set of flights, so that five options are really a choice."""

AnyOffer = FlightOffer | HotelOffer
Wish = tuple[str, Callable[[AnyOffer], bool]]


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


def shortlist(candidates: Sequence[Candidate], request: TripRequest) -> Shortlist:
    visible = [each for each in candidates if not each.hidden]
    unmet, blocked = [], {}
    for name, fits in _wishes(request, candidates):
        if fitting := [each for each in visible if fits(each.offer)]:
            visible = fitting
        elif hidden := [each for each in candidates if each.hidden and fits(each.offer)]:
            blocked[name] = why_hidden(hidden)
        else:
            unmet.append(name)
    return Shortlist(_varied(sorted(visible, key=_rank)), unmet, blocked)


def refined(
    candidates: Sequence[Candidate], shown: Sequence[AnyOffer], refinement: Refinement
) -> list[Candidate]:
    """Those that are not on screen, and lie further in the direction asked for."""
    seen = {each.identity for each in shown}
    others = [each for each in candidates if each.offer.identity not in seen]
    times = [each.segments[0].departs_at for each in shown if isinstance(each, FlightOffer)]

    def further(offer: AnyOffer) -> bool:
        if refinement is Refinement.CHEAPER:
            return all(offer.price < each.price for each in shown)
        if refinement is Refinement.MORE:
            return True
        if not isinstance(offer, FlightOffer) or not times:
            return False
        departs = offer.segments[0].departs_at
        return departs > max(times) if refinement is Refinement.LATER else departs < min(times)

    return [each for each in others if further(each.offer)]


def why_hidden(hidden: Sequence[Candidate]) -> str:
    """The explanation for the offer that came closest."""
    closest = min(hidden, key=lambda each: (len(each.verdict.findings), each.offer.price.amount))
    findings = (each for each in closest.verdict.findings if each.outcome is Outcome.HIDDEN)
    return "; ".join(each.explanation.rstrip(".") for each in findings)


def serves(offer: AnyOffer, request: TripRequest) -> bool:
    """A city's code also finds airfields that the traveler did not mean."""
    if not isinstance(offer, FlightOffer):
        return True
    ends = [(request.origin, request.destination), (request.destination, request.origin)]
    return all(
        _at(origin, each.first.origin) and _at(destination, each.last.destination)
        for each, (origin, destination) in zip(offer.slices, ends, strict=False)
    )


def is_named(offer: AnyOffer, name: str) -> bool:
    """Every word that the traveler used must be in the name, give or take a typing slip."""
    filler = {"the", "hotel", "a", "and"}
    theirs = utils.default_process(offer.name).split()
    words = [each for each in utils.default_process(name).split() if each not in filler]
    return bool(words) and all(any(fuzz.ratio(a, b) >= 80 for b in theirs) for a in words)


def _at(place: Place | None, airport: str) -> bool:
    return place is None or airport in place.airports


def _wishes(request: TripRequest, candidates: Sequence[Candidate]) -> Iterator[Wish]:
    """The weightiest first, since a later one gives way."""
    if not candidates:
        return
    if isinstance(candidates[0].offer, HotelOffer):
        if name := request.hotel_name:
            yield "hotel_name", lambda offer: is_named(offer, name)
    else:
        flight_wishes: list[tuple[str, object, Callable[[FlightOffer], bool]]] = [
            ("airline", request.airline, lambda offer: offer.airline == request.airline),
            ("nonstop", request.nonstop, lambda offer: not any(s.stops for s in offer.slices)),
            ("times", True, lambda offer: _on_time(offer, request)),
        ]
        for name, stated, fits in flight_wishes:
            if stated:
                yield name, _for_flights(fits)
    if (budget := request.budget) and budget.currency == candidates[0].offer.price.currency:
        yield "budget", lambda offer: offer.price <= budget


def _for_flights(fits: Callable[[FlightOffer], bool]) -> Callable[[AnyOffer], bool]:
    return lambda offer: isinstance(offer, FlightOffer) and fits(offer)


def _on_time(offer: FlightOffer, request: TripRequest) -> bool:
    windows = (request.outbound_times, request.return_times)
    return all(_within(*pair) for pair in zip(offer.slices, windows, strict=False))


def _within(journey: Slice, window: TimeWindow) -> bool:
    departs, arrives = journey.first.departs_at.time(), journey.last.arrives_at.time()
    return (window.depart_after or time.min) <= departs <= (window.depart_before or time.max) and (
        (window.arrive_after or time.min) <= arrives <= (window.arrive_before or time.max)
    )


def _rank(candidate: Candidate) -> tuple[object, ...]:
    verdict, offer = candidate.verdict, candidate.offer
    return not verdict.preferred, list(Outcome).index(verdict.outcome), offer.price.amount


def _varied(ranked: list[Candidate]) -> list[Candidate]:
    """The best few, among them the cheapest and one of each kind of terms."""
    if not ranked:
        return []
    by_price = sorted(ranked, key=lambda each: each.offer.price.amount)
    kinds: list[Callable[[AnyOffer], bool]] = [
        lambda offer: offer.holdable,
        lambda offer: isinstance(offer, HotelOffer) and offer.refundable,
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
