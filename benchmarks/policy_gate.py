"""Times the policy gate: 1,000 offers against 50 rules and GSA's whole table.

    python benchmarks/policy_gate.py FY2026_PerDiemMasterRatesFile.xlsx

Each run reads the policy from a database, as a search does, and judges every offer.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import django

from policy.engine import ExchangeRate, Outcome, Reach, Scope, Trip, judge_offers, rules
from policy.engine.caps import Cap
from policy.engine.context import AnyOffer
from policy.imports.hotel_caps import read_hotel_caps
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, FlightOffer, HotelOffer, Segment, Slice
from travelagent.domain.places import find_places
from travelagent.domain.trips import TripKind, TripRequest

OFFERS = 1000
RUNS = 21
TARGET_MS = 100
FARES = [
    (Cabin.ECONOMY, "Basic Economy"),
    (Cabin.ECONOMY, "Main Cabin"),
    (Cabin.ECONOMY, "Main Cabin"),
    (Cabin.ECONOMY, "Economy Flex"),
    (Cabin.PREMIUM_ECONOMY, "Premium Economy"),
    (Cabin.BUSINESS, "Business"),
]


def usd(amount: int) -> Money:
    return Money.of(amount, "USD")


def company_rules(caps: tuple[Cap, ...]) -> list[rules.AnyRule]:
    """One or more of every kind."""
    return [
        rules.CabinRule(premium_hours=5, business_hours=8, action=Outcome.HIDDEN),
        rules.FareCapRule(limit=usd(600)),
        rules.FareCapRule(limit=Money.of(1100, "EUR"), per="trip"),
        rules.FareTypeRule(barred=["basic"], action=Outcome.WARNING),
        rules.AirlineRule(stance="block", airlines=["NK"], action=Outcome.HIDDEN),
        rules.AirlineRule(stance="prefer", airlines=["UA"]),
        rules.AirlineRule(stance="require", nationalities=["US"]),
        rules.MarginRule(benchmark="median", percent=20, window_hours=2),
        rules.MarginRule(product="hotel", benchmark="median", percent=30),
        rules.AdvanceRule(days=14, action=Outcome.WARNING),
        rules.RefundRule(product="hotel", where_available=True, action=Outcome.NEEDS_REASON),
        rules.CapTableRule(name="GSA per diem", caps=caps, with_tax=False),
        rules.HotelCapRule(limit=usd(350)),
        rules.RoomRule(barred=["suite"]),
        rules.StarsRule(most=4),
        rules.HotelChainRule(stance="prefer", names=["Alder"]),
        rules.StayRule(),
        rules.BudgetRule(limit=usd(4000)),
        rules.QuestionRule(text="Is the trip for a customer?"),
        rules.GroundRule(name="Medical need", excuses=["cabin", "hotel_price"]),
    ]


def scoped_rules() -> Iterator[rules.AnyRule]:
    """A company's other rules vary those above, for other people and other trips."""
    scopes = [Scope(groups=[name]) for name in ("Executives", "Sales", "Interns")]
    scopes += [Scope(countries=[code]) for code in ("GB", "JP", "US")]
    scopes += [Scope(reach=reach) for reach in Reach]
    scopes += [Scope(purposes=["Conference"]), Scope(funding=["Grant"])]
    for step, scope in enumerate(scopes):
        yield rules.CabinRule(premium_hours=4 + step, scope=scope)
        yield rules.FareCapRule(limit=usd(500 + 20 * step), scope=scope)
        yield rules.AdvanceRule(days=7 + step, scope=scope)


def stacked_rules() -> Iterator[rules.AnyRule]:
    """The worst case: no rule displaces another, so all fifty are in force at once."""
    for step in range(10):
        yield rules.FareCapRule(limit=usd(500 + 20 * step))
        yield rules.StarsRule(fewest=1 + step % 3)
        yield rules.BudgetRule(limit=usd(1500 + 100 * step))


def flight(number: int, dice: random.Random) -> FlightOffer:
    carrier = dice.choice(["UA", "UA", "AA", "AA", "DL", "DL", "AC", "NK"])
    cabin, family = dice.choice(FARES)

    def leg(day: int) -> Slice:
        start = datetime(2026, 2, day, 6, tzinfo=UTC) + timedelta(minutes=dice.randrange(840))
        segments = [
            Segment(
                origin="ORD",
                destination="JFK",
                departs_at=start + timedelta(hours=3 * index),
                arrives_at=start + timedelta(hours=3 * index + 2),
                carrier=carrier,
                carrier_name=carrier,
                number=str(dice.randrange(1, 3000)),
                cabin=cabin,
            )
            for index in range(dice.choice([1, 2]))
        ]
        return Slice(segments=segments, fare_family=family)

    return FlightOffer(
        supplier="benchmark",
        id=str(number),
        price=Money.from_minor_units(dice.randrange(20_000, 150_000), "USD"),
        airline=carrier,
        airline_name=carrier,
        slices=[leg(9), leg(12)],
        holdable=True,
        refundable=family == "Economy Flex",
    )


def hotel(number: int, dice: random.Random) -> HotelOffer:
    price = Money.from_minor_units(dice.randrange(30_000, 120_000), "USD")
    return HotelOffer(
        supplier="benchmark",
        id=str(number),
        price=price,
        taxes=price / 8,
        property_id=str(number // 4),
        name=f"{dice.choice(['Alder', 'Birch', 'Cedar'])} House {number // 4}",
        city="New York",
        country="US",
        stars=dice.randint(2, 5),
        room=dice.choice(["Standard King", "Standard Twin", "Deluxe King", "Junior Suite"]),
        check_in=date(2026, 2, 9),
        check_out=date(2026, 2, 12),
        free_until=dice.choice([None, datetime(2026, 2, 7, tzinfo=UTC)]),
    )


def publish(policy_rules: list[rules.AnyRule]) -> None:
    from policy import drafting, models, publishing

    models.Rule.objects.all().delete()
    for rule in policy_rules:
        drafting.save_rule(rule)
    publishing.publish(by=None)
    today = datetime.now(UTC).date()
    drafting.save_rates([ExchangeRate(base="EUR", quote="USD", rate="1.17", day=today)])


def measure(label: str, trip: Trip, offers: list[AnyOffer]) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from policy.selectors import policy_for_today

    def queries(some: list[AnyOffer]) -> int:
        with CaptureQueriesContext(connection) as captured:
            judge_offers(policy_for_today(), trip, some)
        return len(captured)

    def milliseconds() -> tuple[float, float]:
        wall, cpu = time.perf_counter(), time.process_time()
        judge_offers(policy_for_today(), trip, offers)
        return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)

    verdicts = judge_offers(policy_for_today(), trip, offers)
    wall, cpu = map(statistics.median, zip(*(milliseconds() for _ in range(RUNS)), strict=True))
    outcomes = Counter(verdict.outcome.label for verdict in verdicts)
    print(
        f"{label}: {wall:.0f} ms ({cpu:.0f} ms of CPU), {'within' if wall < TARGET_MS else 'OVER'} "
        f"{TARGET_MS} ms; {queries(offers[:10])} queries for 10 offers, {queries(offers)} for all; "
        f"{sum(len(verdict.findings) for verdict in verdicts)} findings; {dict(outcomes)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workbook", type=Path, help="GSA's per diem rates for FY2026")
    caps = read_hotel_caps(parser.parse_args().workbook.read_bytes(), currency="USD").caps
    (origin,), (destination,) = find_places("Chicago"), find_places("New York")
    trip = Trip(
        today=date(2026, 1, 5),
        request=TripRequest(kind=TripKind.BOTH, origin=origin, destination=destination),
        groups={"Sales"},
        home_country="US",
        answers={"purpose": "Conference", "funding": "Other"},
    )
    dice = random.Random(1)
    flights, hotels = ([make(number, dice) for number in range(OFFERS)] for make in (flight, hotel))
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {
            "DJANGO_SETTINGS_MODULE": "travelagent.settings",
            "DATABASE_URL": f"sqlite:///{folder}/benchmark.sqlite3",
            "SECRET_KEY": "benchmark",
        }
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0, skip_checks=True)
        for name, more in (("scoped", scoped_rules()), ("all in force", stacked_rules())):
            policy_rules = [*company_rules(caps), *more]
            publish(policy_rules)
            print(f"{len(policy_rules)} rules ({name}), {len(caps)} caps, median of {RUNS} runs")
            measure(f"  {OFFERS} flights", trip, flights)
            measure(f"  {OFFERS} hotels", trip, hotels)


if __name__ == "__main__":
    main()
