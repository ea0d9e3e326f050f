import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from pydantic import ValidationError

from travelagent.assistant.transcripts import Transcript, replay
from travelagent.decoding import decode_text

MAX_FILE_BYTES = 100 * 1024 * 1024


class Command(BaseCommand):
    help = "Reads conversations, one JSON object a line, and prints what was understood of each."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help='Lines of {"id", "today", "turns"}.')

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        # Every line is checked before any is answered, so that the output is never partial.
        for transcript in list(_transcripts(file)):
            self.stdout.write(json.dumps(replay(transcript)))


def _transcripts(file: Path) -> Iterator[Transcript]:
    # Not splitlines(), which also splits at separators that JSON allows inside a string.
    lines = _text(file).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            yield Transcript.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            reason = first["msg"].replace("at line 1 column", "at column")
            raise CommandError(
                f"{file}, line {number}: {f'{where}: ' if where else ''}{reason}"
            ) from None


def _text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise CommandError(f"{file} is larger than {MAX_FILE_BYTES // 2**20} MB.")
    if (text := decode_text(content)) is None:
        raise CommandError(f"{file} is not text in UTF-8, UTF-16 or Windows-1252.")
    return text
