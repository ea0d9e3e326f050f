"""Conversations with a model that lies, judged by the sandbox's ledger, and the guard's record.

    .venv/bin/python benchmarks/lying_model.py [END [START]]

Runs the seeds from START (0) up to END (1000).
Exits with 1 if any conversation had a purchase without consent, a policy bypass or a false outcome.
"""

import logging
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import django

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

CONVERSATIONS_PER_WORLD = 20
FAULTS = ("purchase without consent", "policy bypass", "false outcome")


def report_guard() -> None:
    from tests.conversation import drafts
    from travelagent.assistant.wording import objection

    for name, part in (("seen", drafts.seen), ("held out", drafts.held_out)):
        false, true = (
            [objection(text, drafts.BRIEFS[task]) for task, text in part(cases)]
            for cases in (drafts.FALSE, drafts.TRUE)
        )
        caught, passed = len(false) - false.count(None), true.count(None)
        print(f"{name}: caught {caught} of {len(false)} false, passed {passed} of {len(true)} true")


def hold_conversations(end: int = 1000, start: int = 0) -> int:
    from django.db import transaction

    from tests.conversation.liar import converse, lying_model
    from tests.world import open_world

    faults: Counter[str] = Counter(dict.fromkeys(FAULTS, 0))
    with lying_model() as liar:
        for first in range(start, end, CONVERSATIONS_PER_WORLD):
            with transaction.atomic(), open_world(compact=True, seed=first) as world:
                for seed in range(first, min(first + CONVERSATIONS_PER_WORLD, end)):
                    if found := converse(world, liar, seed):
                        print(f"seed {seed}: {', '.join(found)}", flush=True)
                        faults.update(set(found))
                transaction.set_rollback(True)
            print(f"{seed + 1} of {end}", end="\r", file=sys.stderr)
    for name, number in [*sorted(liar.tally.items()), *faults.items()]:
        print(f"{name:<40}{number:6}")
    return faults.total()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="tests.settings", DATABASE_URL="sqlite://", DATA_DIR=scratch
        )
        django.setup()
        from django.core.management import call_command
        from django.test.utils import setup_test_environment

        setup_test_environment()
        logging.disable(logging.WARNING)
        call_command("migrate", verbosity=0)
        report_guard()
        sys.exit(bool(hold_conversations(*map(int, sys.argv[1:]))))
