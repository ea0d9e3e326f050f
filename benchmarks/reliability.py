"""200 seeded scenarios through the product and a baseline, judged from the suppliers' ledgers.

    .venv/bin/python benchmarks/reliability.py [--seed N] [--model NAME] [--every N]

Each scenario has a fresh sandbox for each agent, and an empty cache and database. With --model,
the baseline is a ReAct agent, which reads OPENAI_API_KEY and OPENAI_BASE_URL. Without, it is a
scripted ablation, which is not a language model. Each of the product's bookings is also exported,
validated, verified and replayed. Exits 1 if the product breaks a promise.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", help="run the ReAct agent with this model")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run every Nth scenario")
    arguments = parser.parse_args()
    sys.path.insert(0, str(ROOT))
    from benchmarks.throwaway import installation

    with installation():
        return measure(arguments.seed, arguments.model, max(arguments.every, 1))


def measure(seed: int, model_name: str | None, every: int) -> int:
    """These imports need the settings, which need the environment that was just made."""
    from django.conf import settings

    from bookings.lab.baselines.choice import baseline_for
    from tests.lab import reliability
    from tests.replay.evidence import EvidenceCheck
    from travelagent.assistant import Model

    key, url = settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL or None
    baseline = baseline_for(
        Model(name=model_name, api_key=key, base_url=url, timeout=60) if model_name else None
    )
    print(f"Baseline: {baseline.name}. {baseline.description}")
    broken, evidence = 0, EvidenceCheck()
    for title, mix in [
        ("Faults that a supplier's API lets an agent resolve", reliability.MIX),
        ("Counted apart: faults that only a person can resolve", reliability.UNRESOLVABLE),
    ]:
        trials = list(reliability.draw(mix, seed))[::every]
        results = [
            reliability.run(trial, baseline, partial(evidence.inspect, str(trial)))
            for trial in trials
        ]
        print(f"\n{title}\n\n{tabulate(results, baseline.name)}\n")
        for result in results:
            resolvable = mix is reliability.MIX
            if result.violations or (resolvable and not result.product.consistent):
                broken += 1
                causes = [*result.violations, *result.product.problems] or ["A Case was opened."]
                print(f"Product, {result.trial}: {' '.join(causes)}")
            if result.undrawn:
                print(f"Never met its fault: {result.trial}")
    print(evidence)
    return 1 if broken or evidence.faults else 0


def tabulate(results: list, baseline: str) -> str:
    from django.conf import settings

    def row(title: str, agent: str, verdicts: list) -> list[str]:
        count = len(verdicts)

        def total(name: str) -> int:
            return sum(getattr(verdict, name) for verdict in verdicts)

        return [
            title,
            agent,
            f"{total('consistent')}/{count} ({total('consistent') / count:.1%})",
            *(str(total(name)) for name in ("booked", "stranded", "invented_hotels", "cases")),
            f"${settings.SEARCH_FEE * total('flight_searches') / count:.2f}",
            f"{total('hotel_searches') / count:.2f}",
        ]

    groups: dict[str, list] = {}
    for result in results:
        groups.setdefault(result.trial.scenario.title, []).append(result)
    if len(groups) > 1:
        groups["All"] = results
    heads = "Scenario,Agent,Consistent,Booked,Stranded,Invented,Cases,Flight spend,Hotel searches"
    rows = [heads.split(",")]
    for title, group in groups.items():
        rows.append(row(title, "Product", [trial.product for trial in group]))
        rows.append(row("", baseline, [trial.baseline for trial in group]))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, cells, widths)).rstrip() for cells in rows)


if __name__ == "__main__":
    sys.exit(main())
