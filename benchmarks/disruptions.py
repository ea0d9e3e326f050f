"""200 seeded disruptions at Duffel, and a storm that cancels 200 trips at once.

    .venv/bin/python -m benchmarks.disruptions [--count N] [--size SIZE] [--storm N] [--seed N]

Each traveler takes the first remedy, and is judged from the suppliers' ledgers. Exits 1 if a
promise is broken, or if fewer than 95% are put right with no person.
"""

import argparse
import sys
from collections import Counter
from statistics import median
from typing import TYPE_CHECKING

from benchmarks.throwaway import installation

if TYPE_CHECKING:
    from tests.proofs.disrupted_trips import Storm

TARGET = 0.95
DAYS_OF_THE_STORM = 10


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=200, help="disruptions; 0 for none")
    parser.add_argument("--size", choices=["small", "real"], default="real", help="of inventory")
    parser.add_argument("--storm", type=int, default=200, help="trips in the storm; 0 for none")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with installation():
        from tests.proofs import disrupted_trips

        trials = disrupted_trips.draw(arguments.count, arguments.seed)
        holds = not trials or report(list(disrupted_trips.run(trials, arguments.size)))
        if arguments.storm:
            storm = disrupted_trips.storm(arguments.storm, DAYS_OF_THE_STORM)
            report_storm(storm, arguments.storm)
            holds &= storm.served == arguments.storm and storm.busiest_period <= storm.limit
    return 0 if holds else 1


def report(results: list) -> bool:
    groups: dict[str, list] = {}
    for result in results:
        trial = result.trial
        for name in (
            trial.kind.capitalize(),
            "In the middle of the trip" if trial.is_under_way else "Before the trip",
            "A party of two" if trial.is_party else "One traveler",
        ):
            groups.setdefault(name, []).append(result)
        if result.violations or not (result.is_resolved and result.problems):
            print(f"Not put right, or no problem: {result}")
    for name, group in [*sorted(groups.items()), ("All", results)]:
        resolved = sum(result.is_resolved for result in group)
        print(f"{name:26} {resolved}/{len(group)} ({resolved / len(group):.1%}) with no person")
    seconds = [result.seconds for result in results]
    violations = sum(len(result.violations) for result in results)
    print(f"First remedies: {dict(Counter(result.means for result in results))}")
    print(f"From event to remedies: median {median(seconds):.2f} s, most {max(seconds):.2f} s")
    print(f"Violations: {violations}")
    return not violations and resolved >= TARGET * len(results)


def report_storm(storm: "Storm", count: int) -> None:
    print(f"\nStorm: {storm.served} of {count} trips had remedies in {storm.minutes:.1f} minutes")
    print(f"Searches for new tickets: {storm.searches_made} served {storm.searches_wanted} queries")
    print(f"Most searches in one period: {storm.busiest_period}, of {storm.limit} allowed")
    print(f"Pairs of trips served out of the order of their days: {storm.out_of_turn:.1%}")


if __name__ == "__main__":
    sys.exit(main())
