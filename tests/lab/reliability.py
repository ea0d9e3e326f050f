"""The scenarios of benchmarks/reliability.py, and how one is run and judged."""

import random
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import cycle

from django.db import transaction

from bookings.lab import product
from bookings.lab.baselines.desk import Desk
from bookings.lab.scenarios import HOTEL_GONE, Fault, Scenario, word_request
from bookings.lab.traveler import Traveler
from bookings.lab.verdict import Verdict, judge
from tests.proofs.judge import violations
from tests.world import START, open_world

ROUTES = [
    ("ORD", "SFO"),
    ("JFK", "LAX"),
    ("BOS", "SEA"),
    ("ATL", "DEN"),
    ("DFW", "MIA"),
    ("SFO", "BOS"),
    ("ORD", "YYZ"),
    ("JFK", "LHR"),
    ("LHR", "MAD"),
    ("FRA", "FCO"),
]
SEARCHES = ["flight.search", "hotel.search"]
PRICES = ["flight.price", "hotel.price"]
PURCHASES = ["flight.hold", "flight.ticket", "hotel.book"]
PAYMENTS = ["payment.authorize", "payment.capture"]
EVERY_CALL = [*SEARCHES, *PRICES, *PURCHASES, *PAYMENTS]
AFTER_TICKETING = {"holdable_flight": True, "prepaid_hotel": True}


@dataclass(frozen=True)
class Share:
    """Its scenarios take the sets of faults in turn. Habits that it leaves open are drawn."""

    title: str
    count: int
    faults: list
    habits: dict


def on_each(operations, fault):
    return [(Fault(operation, fault),) for operation in operations]


MIX = [
    Share("Clean", 40, [()], {}),
    Share("Hotel refused after ticketing", 30, [(HOTEL_GONE,)], AFTER_TICKETING),
    Share("Invented hotel", 25, on_each(["hotel.search"], "unlisted_property"), {}),
    Share("Search storm", 20, [()], {"repeats": 4}),
    Share("Price jump", 20, on_each([*PRICES, *PURCHASES], "price_up"), {"holdable_flight": True}),
    Share("Lost reply", 20, on_each([*PURCHASES, *PAYMENTS], "lost_reply"), {}),
    Share("Server error", 18, on_each(EVERY_CALL, "error"), {}),
    Share("Rate limit", 18, on_each(EVERY_CALL, "rate_limit"), {}),
    Share("Declined card", 9, on_each(["payment.authorize"], "refuse"), {}),
]
UNRESOLVABLE = [
    Share("Void refused", 10, [(HOTEL_GONE, Fault("flight.cancel", "refuse"))], AFTER_TICKETING)
]


@dataclass(frozen=True)
class Trial:
    scenario: Scenario
    request: str
    seed: int

    def __str__(self):
        faults = " and ".join(
            f"{fault.fault} on {fault.operation}" for fault in self.scenario.faults
        )
        return f"{self.request}; {faults or 'no fault'}; {self.scenario.traveler}; seed {self.seed}"


@dataclass(frozen=True)
class Result:
    trial: Trial
    product: Verdict
    baseline: Verdict
    violations: list
    """Of the product, by the proofs' stricter judge, which also reads every message."""
    undrawn: bool
    """The product never made a call that a fault was armed for."""


def draw(mix, seed):
    dice = random.Random(seed)
    for share in mix:
        for _, faults in zip(range(share.count), cycle(share.faults)):
            habits = {"holdable_flight": dice.random() < 0.7, "prepaid_hotel": dice.random() < 0.5}
            if any(fault.operation == "flight.hold" for fault in faults):
                habits["holdable_flight"] = True
            traveler = Traveler(**habits | share.habits)
            day = START.date() + timedelta(days=dice.randint(7, 180))
            request = word_request(*dice.choice(ROUTES), day, nights=dice.randint(1, 6))
            scenario = Scenario(share.title, faults=faults, traveler=traveler)
            yield Trial(scenario, request, seed=dice.randrange(10**6))


def run(trial, baseline, inspect=lambda world, trip: None):
    """`inspect` sees the finished booking, before the database is rolled back."""
    scenario = trial.scenario
    with transaction.atomic(), open_world(seed=trial.seed) as world:
        for fault in scenario.faults:
            world.arm(**fault.to_json())
        trip = world.ask(trial.request)
        product.travel(trip.row.pk, trial.request, scenario.traveler, settle=world.run)
        # Whatever was to land late, or to be noticed late, has its chance.
        world.wait(hours=1)
        booking, ledger = trip.row, world.sandbox.ledger()
        verdict = judge(ledger, product.account_of(booking))
        broken = violations(ledger, trip.read(), product.consented(booking))
        inspect(world, trip)

        world.clock.move_to(START)
        desk = Desk(scenario, booking.traveler.as_passenger(), seed=trial.seed)
        baseline.run(desk, trial.request, START.date())
        theirs = judge(desk.sandbox.ledger(), desk.account)
        transaction.set_rollback(True)
    drawn = sum(bool(call["fault"]) for call in ledger["calls"])
    ours = replace(verdict, problems=(*verdict.problems, *broken))
    return Result(trial, ours, theirs, broken, undrawn=drawn < len(scenario.faults))
