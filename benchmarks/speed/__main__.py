"""Print speed figures beside their targets. Exits 1 if one is missed."""

import argparse
import subprocess
import sys
from contextlib import ExitStack
from importlib import import_module

from benchmarks.speed import demo
from benchmarks.speed.figures import Figure
from benchmarks.speed.rig import open_rig
from tests.servers import missing_programs

BENCHMARKS = ("latency", "shopping", "poll", "crowd", "rollback", "throughput", "scale", "demo")


def main() -> int:
    parser = argparse.ArgumentParser(prog="make speed", description=__doc__)
    parser.add_argument(
        "name", nargs="?", choices=[*BENCHMARKS, "profile"], help="default: all but the profile"
    )
    name = parser.parse_args().name
    if name is None:
        # A process each, since Django reads its settings once.
        return max(subprocess.call([sys.executable, "-m", __package__, e]) for e in BENCHMARKS)
    figures = measure(name)
    for each in figures:
        print(each, flush=True)
    return int(any(each.met is False for each in figures))


def measure(name: str) -> list[Figure]:
    if name == "demo":
        return demo.measure()
    if missing := missing_programs():
        sys.exit(f"Install {' and '.join(missing)} first.")
    with ExitStack() as stack:
        rig = open_rig(stack)
        # Imported only now, since it needs the settings that the rig has made.
        return import_module(f"{__package__}.{name}").measure(rig)


if __name__ == "__main__":
    sys.exit(main())
