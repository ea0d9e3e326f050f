"""Seeded disruptions at Duffel, and a storm, each met by a traveler who takes the first remedy."""

import random
import time
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations

import httpx
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from audit.models import Event
from bookings.models import Change, Search
from tests.bookings.disruptions import DAY, disrupt, flights_of, take, travel_until
from tests.proofs.orders import PARTY, verdict
from tests.world import RETURN_TRIP, open_world
from travelagent.accounts.models import User

KINDS = ("cancelled", "moved", "misconnected")
MOVES = {0: (-DAY, 4 * DAY), 1: (DAY, 2 * DAY, -4 * DAY)}
"""By journey, in minutes: each leaves a night with no bed, or the flights out of order."""


class Meter(httpx.BaseTransport):
    """Keeps the simulated suppliers' processor time, and when each search came."""

    def __init__(self):
        self.inner, self.seconds, self.searches = None, 0.0, []

    def wrap(self, transport):
        self.inner = transport
        return self

    def handle_request(self, request):
        if request.url.path.endswith(("offer_requests", "order_change_requests")):
            self.searches.append(timezone.now())
        began = time.thread_time()
        try:
            return self.inner.handle_request(request)
        finally:
            self.seconds += time.thread_time() - began


@dataclass(frozen=True)
class Trial:
    kind: str
    is_party: bool
    is_under_way: bool
    journey: int
    minutes: int
    hours_before: float
    """Of the journey's departure. Negative once its first flight has left."""
    fare: int
    is_prepaid: bool

    @property
    def trip(self):
        return self.is_party, self.kind == "misconnected", self.fare, self.is_prepaid


@dataclass(frozen=True)
class Result:
    trial: Trial
    problems: list
    means: str | None
    is_resolved: bool
    """The first remedy left no problem and no open Case, and nobody at the desk did anything."""
    violations: list
    seconds: float
    """Of processor time from the event to the remedies, without the suppliers'."""


def draw(count, seed=0):
    chance, trials = random.Random(seed), []
    for number in range(count):
        kind, is_under_way = KINDS[number % 3], bool(number // 3 % 2)
        journey = 1 if is_under_way else chance.randrange(2)
        hours = chance.choice([20, 6, 2, -0.2] if is_under_way else [500, 200, 130])
        minutes = chance.choice(MOVES[journey][:2] if is_under_way else MOVES[journey])
        is_party, fare, is_prepaid = (
            bool(number // 6 % 2),
            chance.randrange(3),
            chance.random() < 0.3,
        )
        trials.append(
            Trial(kind, is_party, is_under_way, journey, minutes, hours, fare, is_prepaid)
        )
    return trials


def run(trials, size="small"):
    """Trials of the same trip share its booking."""
    for booked in sorted({trial.trip for trial in trials}):
        alike, meter = [trial for trial in trials if trial.trip == booked], Meter()
        with transaction.atomic(), open_world(size=size, wrap=meter.wrap) as world:
            trip = _book(world, *booked)
            for trial in alike:
                with world.rewinding():
                    yield _meet(trip, trial, meter)
            transaction.set_rollback(True)


def _book(world, is_party, connects, fare, is_prepaid):
    """On the cheapest fare of one of the three cheapest fare families."""
    trip = world.ask(RETURN_TRIP, **({"role": "arranger", "travelers": PARTY} if is_party else {}))
    fitting = [
        option
        for option in trip.all_options("flight")
        if option["policy"] == "allowed"
        if not connects or all(len(flights) > 1 for flights in flights_of(option))
    ]
    fitting.sort(key=lambda option: -float(option["price"]["amount"]))
    families = {option["details"]["slices"][0]["fare_family"]: option for option in fitting}
    flight = list(families.values())[::-1][fare % len(families)]
    trip.select(flight, trip.option("hotel", refundable=not is_prepaid))
    if trip["state"] == "offered":  # The flight called for other nights.
        trip.select(flight, trip.option("hotel", refundable=not is_prepaid))
    assert trip.confirm()["state"] == "confirmed", trip.last_words
    return trip


def _meet(trip, trial, meter):
    travel_until(trip, trial.journey, hours=trial.hours_before)
    what = {"cancelled": True} if trial.kind == "cancelled" else {"minutes": trial.minutes}
    if trial.kind == "misconnected":
        lands, leaves = trip.row.trip_parts()[0].offer.slices[trial.journey].segments[:2]
        wait = (leaves.departs_at - lands.arrives_at) // timedelta(minutes=1)
        what = {"segment": 0, "minutes": wait + 10}
    began, suppliers = time.process_time(), meter.seconds
    problems = disrupt(trip, slice=trial.journey, **what)
    seconds = time.process_time() - began - (meter.seconds - suppliers)
    first = next(iter(trip["options"]), None)
    if first:
        take(trip, first)
    violations = verdict(trip, took_first_remedy=bool(problems))
    violations += ["the worker raised"] * trip.world.worker_raised
    is_resolved = not (trip["problems"] or trip["open_cases"] or trip.row.awaits_approval)
    means = first and first["remedy"]["means"]
    return Result(trial, problems, means, is_resolved, violations, seconds)


@dataclass(frozen=True)
class Storm:
    served: int
    searches_wanted: int
    searches_made: int
    """Both for new tickets. A search for changes to one ticket cannot be shared."""
    busiest_period: int
    limit: int
    out_of_turn: float
    """The share of pairs of trips in which the one that leaves on a later day was served first."""
    minutes: float


def storm(count, days):
    """The airline cancels the way out of `count` trips, the latest departure first."""
    meter = Meter()
    with transaction.atomic(), open_world(compact=True, wrap=meter.wrap) as world:
        trips = [_book_for_a_newcomer(world, number, number % days) for number in range(count)]
        world.wait(hours=1)
        meter.searches.clear()
        began = timezone.now()
        for trip in sorted(trips, key=lambda trip: trip.row.request.depart_date, reverse=True):
            disrupt(trip, cancelled=True, wait=False)
        while world.skip_to_next(next_run_at__lt=began + timedelta(hours=1)):
            world.work()
        assert not world.worker_raised
        leaves = {trip.row.chain: trip.row.request.depart_date for trip in trips}
        served = Event.objects.filter(type="node.rescue").order_by("pk")
        order = [leaves[chain] for chain in served.values_list("chain", flat=True)]
        pairs = [first > second for first, second in combinations(order, 2) if first != second]
        limit, seconds = map(int, settings.SUPPLIER_RATE_LIMITS["duffel.search"].split("/"))
        periods = Counter(int(moment.timestamp()) // seconds for moment in meter.searches)
        shared = Search.objects.filter(created_at__gte=began, kind="flight")
        shared = [search for search in shared if not search.query.exchange]
        result = Storm(
            served=Change.objects.filter(listing__options__position=0).count(),
            searches_wanted=sum(search.inquiries.count() for search in shared),
            searches_made=len(shared),
            busiest_period=max(periods.values()),
            limit=limit,
            out_of_turn=sum(pairs) / len(pairs),
            minutes=(served.last().at - began) / timedelta(minutes=1),
        )
        transaction.set_rollback(True)
    return result


def _book_for_a_newcomer(world, number, days_later):
    role, model = f"traveler {number}", world.people["traveler"]
    details = ("first_name", "last_name", "born_on", "gender", "phone", "manager")
    world.people[role] = User.objects.create_user(
        f"traveler{number}@example.com", **{name: getattr(model, name) for name in details}
    )
    day = date(2027, 2, 1) + timedelta(days=days_later)
    request = f"One way flight from ORD to SFO on {day:%d %B}"
    return world.ask(request, role=role).choose().confirm()
