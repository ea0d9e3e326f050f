import json
from argparse import ArgumentParser
from itertools import groupby
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from audit.evidence.reading import read_documents
from audit.evidence.remains import with_remains
from audit.evidence.report import Json
from audit.management.commands import verify_audit
from bookings.replay import Replay, standing_after

MAX_SHOWN = 400


class Command(verify_audit.Command):
    help = (
        "Verify an audit export, then make its decisions again from their recorded inputs, with "
        "no database, network, model or supplier. Exits with 1 if a verdict differs."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--until",
            type=int,
            metavar="SEQ",
            help="Stop after this event, and print how the booking stood.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["file"])
        if path.exists() and not path.is_file():
            raise CommandError(
                f"{path} is not a regular file. An export is read twice, to verify and to replay "
                "it, so save it to a file first."
            )
        super().handle(*args, **options)
        replay, until, standing = Replay(), options["until"], None
        for export in read_documents(path, max_size=options["max_size"]):
            if until is not None:
                _require_event(export, until)
                standing = standing_after(with_remains(export["events"])[:until])
            replay.add(export, until=until)
        self._report(replay)
        if standing:
            self.stdout.write(f"After event {until}:\n{json.dumps(standing, indent=2)}")
        if replay.differing:
            raise CommandError(f"Verdicts that differ: {replay.differing:,}.")

    def _report(self, replay: Replay) -> None:
        total = replay.replayed.total()
        tally = ", ".join(f"{name} {count:,}" for name, count in replay.replayed.items())
        same = f"Replayed: {total:,} ({tally}). The same verdict: {total - replay.differing:,}."
        self.stdout.write(same if total else "Replayed: nothing.")
        for obstacle, events in replay.skipped_events.items():
            count = replay.skipped[obstacle]
            self.stdout.write(f"Not replayed, {obstacle}: {count:,}.")
            for chain, group in groupby(events, key=lambda event: event[0]):
                self.stdout.write(f"  {_show(chain)}: {', '.join(str(seq) for _, seq in group)}")
            if count > len(events):
                self.stdout.write(f"  and {count - len(events):,} more")
        for diff in replay.differences:
            place = f"{_show(diff.chain)}, event {diff.seq}"
            self.stdout.write(f"Differs: {place}, {diff.decision}, {_show('verdict' + diff.path)}")
            self.stdout.write(f"  recorded: {_show(diff.recorded)}")
            self.stdout.write(f"  replayed: {_show(diff.replayed)}")


def _require_event(export: Json, seq: int) -> None:
    extent, length = export["export"]["range"], len(export["events"])
    if extent and extent["count"] > 1:
        raise CommandError("--until needs one booking's export, and this is a date range.")
    if not 1 <= seq <= length:
        raise CommandError(f"--until must name an event, from 1 to {length}.")


def _show(value: Any) -> str:
    """As escaped JSON, so that the file cannot write to the terminal itself."""
    text = json.dumps(value)
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}..."
