"""Which few of a search's offers are worth the traveler's attention. Pure."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import time
from functools import partial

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
    if refinement is Refinement.CHEAPER or isinstance(offer, HotelOffer):
        return float(offer.price.amount)
    departs = offer.slices[leg].first.departs_at.timestamp()
    return -departs if refinement is Refinement.LATER else departs


def why_hidden(hidden: Sequence[Candidate]) -> str:
    """The explanation for the offer that came closest."""
    closest = min(hidden, key=lambda each: (len(each.verdict.findings), each.offer.price.amount))
    findings = (
        finding for finding in closest.verdict.findings if finding.outcome is Outcome.HIDDEN
    )
    return "; ".join(finding.explanation.rstrip(".") for finding in findings)


def serves(offer: AnyOffer, request: TripRequest) -> bool:
    """A city's code also finds airfields that the traveler did not mean."""
    if not isinstance(offer, FlightOffer):
        return True
    if request.stops:
        places, journey = [request.origin, *(stop.place for stop in request.stops)], offer.slices[0]
        airports = {code for place in places if place for code in place.airports}
        return {journey.first.origin, journey.last.destination} <= airports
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
    return bool(words) and all(any(fuzz.ratio(word, b) >= 80 for b in theirs) for word in words)


def _at(place: Place | None, airport: str) -> bool:
    return place is None or airport in place.airports


def _wishes(request: TripRequest, candidates: Sequence[Candidate]) -> Iterator[Wish]:
    """The weightiest first, since a later one gives way."""
    if not candidates:
        return
    if isinstance(candidates[0].offer, HotelOffer):
        if request.hotel_name:
            yield "hotel_name", partial(is_named, name=request.hotel_name)
        nightly = request.nightly_budget
        if nightly and nightly.currency == candidates[0].offer.price.currency:
            yield "nightly_budget", lambda o: isinstance(o, HotelOffer) and o.nightly <= nightly
    else:
        flight_wishes: list[tuple[str, object, Callable[[FlightOffer], bool]]] = [
            (
                "cabin",
                request.cabin,
                lambda o: any(segment.cabin is request.cabin for segment in o.segments),
            ),
            ("airline", request.airline, lambda offer: offer.airline == request.airline),
            ("avoided_airlines", request.avoided_airlines, lambda offer: _avoids(offer, request)),
            (
                "nonstop",
                request.nonstop,
                lambda offer: not any(journey.stops for journey in offer.slices),
            ),
            ("times", True, lambda offer: _on_time(offer, request)),
        ]
        for name, stated, fits in flight_wishes:
            if stated:
                yield name, _for_flights(fits)
    if (budget := request.budget) and budget.currency == candidates[0].offer.price.currency:
        yield "budget", lambda offer: offer.price <= budget


def _for_flights(fits: Callable[[FlightOffer], bool]) -> Callable[[AnyOffer], bool]:
    return lambda offer: isinstance(offer, FlightOffer) and fits(offer)


def _avoids(offer: FlightOffer, request: TripRequest) -> bool:
    """A codeshare is still flown by the airline that operates it."""
    carriers = {
        code for segment in offer.segments for code in (segment.carrier, segment.operating_carrier)
    }
    return {offer.airline, *carriers}.isdisjoint(request.avoided_airlines)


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
