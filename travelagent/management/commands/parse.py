import codecs
import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from pydantic import ValidationError

from travelagent.assistant.transcripts import Transcript, replay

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
    # PowerShell's ">" writes UTF-16.
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise CommandError(f"{file}, line {line}: the text is not UTF-8.") from None
