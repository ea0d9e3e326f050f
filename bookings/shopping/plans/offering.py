"""Runs the planner on a booking's stored results, and puts what it found before the traveler."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone

from bookings.core import timing
from bookings.engine.jobs import Job
from bookings.engine.unit_of_work import audit_decision
from bookings.messaging.replies import compose
from bookings.models import Advice, Booking, Button, Listing, Option, Plan, PlanPart, Reservation
from bookings.providers import registry
from bookings.shopping import policy_gate, summarize
from bookings.shopping.plans import queries, relaxation, slots
from bookings.shopping.plans.problem import MAX_OFFERS_A_QUERY, Problem, QueryResult
from bookings.shopping.plans.solving import Solution, Solver
from bookings.shopping.preferences import preferences_for
from bookings.shopping.shortlist import Candidate
from policy.engine import Outcome, Verdict
from policy.selectors import policy_for_today
from travelagent.domain.layovers import airport_nights
from travelagent.planner import Relaxation
from travelagent.planner.requests import NO_AIRPORT_NIGHT

SOLVING_TIME = timedelta(seconds=30)
"""Added to the lease. It allows for loading OR-Tools on a busy machine."""
_ALLOW_AIRPORT_NIGHT = Relaxation(
    constraint=NO_AIRPORT_NIGHT, becomes=None, text=NO_AIRPORT_NIGHT.waiver
)


@dataclass(frozen=True)
class Round:
    """One question put to the planner."""

    listings: Sequence[Listing]
    judged: Sequence[list[Candidate]]
    """For each listing."""
    kept: Sequence[Reservation]
    solver: Solver

    def job(self, record: Callable[["Round", Booking, Solution], None]) -> Job[Solution]:
        call = partial(self.solver.solve, insist=bool(self.kept))
        return Job(call, partial(record, self), lease=timing.lease() + SOLVING_TIME)


def plans_plain_trip(booking: Booking) -> bool:
    request, budget = booking.request, booking.request.budget
    returns = request.wants_flight and request.return_date is not None
    return returns and budget is not None and budget.currency == settings.COMPANY_CURRENCY


def prepare(
    booking: Booking, listings: Sequence[Listing], kept: Sequence[Reservation] = ()
) -> Round:
    """Pass every offer through the gates. `kept` is what the plans must be built around."""
    judged = [summarize.candidates(booking, listing) for listing in listings]
    policy = policy_for_today()
    results = list(map(QueryResult, (listing.query for listing in listings), judged))
    problem = Problem(
        request=booking.request,
        results=list(_around(booking, results, kept, policy.version)),
        party=len(booking.party),
        eased=booking.choices.eased,
        currency=settings.COMPANY_CURRENCY,
        now=timezone.now(),
        preferences=preferences_for(booking),
    )
    trips = policy_gate.distinct_trips(booking, booking.choices)
    return Round(listings, judged, kept, Solver(problem, policy, trips))


def withdraw(booking: Booking) -> list[Listing]:
    """Take the plans and their options off the screen, and return the listings to plan over."""
    booking.plans.all().delete()
    current = booking.listings.filter(current=True)
    shown = set(current.filter(options__isnull=False).values_list("pk", flat=True))
    return [listing.renew() if listing.pk in shown else listing for listing in current]


def publish(booking: Booking, asked: Round, solution: Solution) -> Advice:
    holders = Counter(part.slot for part in asked.kept)
    plans = Plan.objects.bulk_create(
        Plan(
            booking=booking,
            listing=asked.listings[0],
            cheapest=proposal.cheapest,
            convenient=proposal.convenient,
            layout=proposal.plan,
            verdict=proposal.verdict,
            parts=tuple(
                PlanPart(
                    offer=item.offer.replace(payload={}),
                    slot=item.slot,
                    buyers=len(booking.party) - holders[item.slot],
                )
                for item in proposal.items
            ),
        )
        for proposal in solution.proposals
        if any(holders[item.slot] < len(booking.party) for item in proposal.items)
    )
    if booking.request.stops:
        _list_options(asked, plans)
    narrowing = (
        queries.QueryPicker(booking).narrowing(asked.listings) if booking.request.stops else None
    )
    _audit_plans(booking, asked, solution, plans, narrowing)
    if solution.lacking and not booking.request.stops:
        return Advice()  # The lists of options say what is missing.
    text = compose(
        booking,
        "plans",
        plans=plans,
        solution=solution,
        narrowing=narrowing,
        caps=(queries.MAX_FLIGHT_QUERIES, queries.MAX_HOTEL_QUERIES),
        unproven=not all(proposal.proven for proposal in solution.proposals),
        undoable=bool(plans) and not asked.kept and asked.solver.problem.leaves_out_prepaid,
        spares_a_night=not asked.kept and _spares_a_night(asked, solution),
        unheard=_missing_suppliers(asked.listings),
        cut_short=summarize.suppliers_cut_short(asked.listings),
        weighed=asked.solver.problem.is_narrowed and MAX_OFFERS_A_QUERY,
        kept=bool(asked.kept),
        currency=settings.COMPANY_CURRENCY,
    )
    return Advice(
        text=text, buttons=() if asked.kept else tuple(_buttons(booking, asked, solution))
    )


def _around(
    booking: Booking, results: list[QueryResult], kept: Sequence[Reservation], version: int
) -> Iterator[QueryResult]:
    """Narrow the search results to fit the parts that are already booked.

    A part that the whole party holds is the only choice for its slot. One that only some hold fixes
    the slot's day or nights.
    """
    held = {part.slot: part for part in kept}
    holders = Counter(part.slot for part in kept)
    for result in results:
        slot = slots.slot_of(booking.request, result.query)
        part = held.get(slot)
        if part is None:
            yield result
        elif part.offer and part.search and part.search.query == result.query:
            booked = Candidate(part.offer, Verdict(outcome=Outcome.ALLOWED, version=version))
            held_by_all = holders[slot] == len(booking.party)
            yield QueryResult(result.query, [booked]) if held_by_all else result


def _list_options(asked: Round, plans: Sequence[Plan]) -> None:
    items = asked.solver.problem.items
    listings = {listing.query: listing for listing in asked.listings}
    wanted = dict.fromkeys(
        part.offer.identity for plan in plans for part in plan.parts if part.buyers
    )
    Option.objects.bulk_create(
        Option(
            listing=listings[items[key].query],
            position=position,
            offer=items[key].offer,
            verdict=items[key].candidate.verdict,
        )
        for position, key in enumerate(wanted)
    )


def _missing_suppliers(listings: Sequence[Listing]) -> list[str]:
    inquiries = (inquiry for listing in listings for inquiry in listing.asked)
    names = (inquiry.supplier for inquiry in inquiries if inquiry.given_up)
    return [registry.SUPPLIERS[name].label for name in dict.fromkeys(names)]


def _spares_a_night(asked: Round, solution: Solution) -> bool:
    """Whether a fare that costs less than a plan's was passed over for its night at an airport."""
    problem = asked.solver.problem
    if not solution.proposals or not problem.request.wants_hotel:
        return False
    planned = solution.proposals[0]
    if NO_AIRPORT_NIGHT.name in problem.eased or any(
        leg.airport_nights for leg in planned.plan.legs
    ):
        return False
    prices = {item.query: item.offer.price for item in planned.items}
    return any(
        item.offer.price < prices[item.query] and any(map(airport_nights, item.offer.journeys))
        for item in problem.items.values()
        if item.query in prices and not item.candidate.hidden
    )


def _buttons(booking: Booking, asked: Round, solution: Solution) -> Iterator[Button]:
    yield from (
        relaxation.button_for(remedy.changes) for remedy in solution.remedies if remedy.changes
    )
    if solution.proposals and asked.solver.problem.leaves_out_prepaid:
        yield relaxation.ALLOW_PREPAID
    if _spares_a_night(asked, solution):
        yield relaxation.button_for([_ALLOW_AIRPORT_NIGHT])
    if solution.barred and not booking.choices.exception_requested:
        yield summarize.EXCEPTION


def _audit_plans(
    booking: Booking, asked: Round, solution: Solution, plans: list[Plan], narrowing: str | None
) -> None:
    audit_decision(
        booking,
        "plan",
        " ".join(f"{plan} costs {plan.total}." for plan in plans) or solution.obstacle or "No plan",
        given={
            "searches": [search.pk for listing in asked.listings for search in listing.searches],
            "eased": booking.choices.to_json()["eased"],
            "kept": [part.pk for part in asked.kept],
            "narrowed_by": narrowing,
        },
        rule="A solver chooses among offers that passed the gates. A checker confirms each plan.",
        verdict={
            "plans": [
                {
                    "label": plan.label,
                    "offers": [part.offer.id for part in plan.parts],
                    "total": plan.total.to_json(),
                    "policy": plan.verdict.outcome,
                }
                for plan in plans
            ],
            "remedies": [remedy.text for remedy in solution.remedies],
        },
    )
