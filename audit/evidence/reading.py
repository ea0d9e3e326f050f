"""Reads JSON documents one at a time from a file of any length, however it was reformatted."""

import io
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

from audit.evidence.errors import EvidenceError

# Millions of characters in one document. A date range may hold any number of documents.
MAX_SIZE = 32
_CHUNK = 1 << 20
# A document that is merely cut short fails in a string, or within one token of where it stops.
_LONGEST_TOKEN = 32


def read_documents(path: Path, *, max_size: int = MAX_SIZE) -> Iterator[Any]:
    try:
        with path.open("rb") as file:
            # Windows tools add a byte order mark, and some write UTF-16.
            encoding = json.detect_encoding(file.peek(4)[:4])
            with io.TextIOWrapper(file, encoding, newline="") as text:
                yield from _Reader(text, limit=max_size * 1_000_000)
    except OSError as error:
        raise EvidenceError(str(path), f"cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise EvidenceError(str(path), "is not text. If it is compressed, unpack it.") from None


class _Reader:
    def __init__(self, text: io.TextIOBase, *, limit: int) -> None:
        self._text, self._limit = text, limit
        self._decoder = json.JSONDecoder(
            object_pairs_hook=_object, parse_float=_number, parse_constant=_constant
        )
        self._buffer, self._line = "", 1

    def __iter__(self) -> Iterator[Any]:
        while self._skip_whitespace():
            yield self._decode()

    def _skip_whitespace(self) -> bool:
        while True:
            self._drop(len(self._buffer) - len(self._buffer.lstrip(" \t\r\n")))
            if self._buffer or not self._read_more():
                return bool(self._buffer)

    def _decode(self) -> Any:
        place = f"the document at line {self._line}"
        while True:
            try:
                document, end = self._decoder.raw_decode(self._buffer)
            except json.JSONDecodeError as error:
                self._recover(error, place)
            except RecursionError:
                raise EvidenceError(place, "is nested too deeply to be evidence.") from None
            except _AmbiguousError as error:
                raise EvidenceError(place, str(error)) from None
            except ValueError:
                raise EvidenceError(place, "holds a number that is too long.") from None
            else:
                self._drop(end)
                return document

    def _recover(self, error: json.JSONDecodeError, place: str) -> None:
        """Read on if the buffer stops inside the document, and otherwise say what is wrong."""
        in_string = error.msg.startswith("Unterminated string")
        if in_string or len(self._buffer) - error.pos < _LONGEST_TOKEN:
            if len(self._buffer) >= self._limit:
                raise EvidenceError(place, f"is over the limit of {self._limit:,} characters.")
            if self._read_more():
                self._refuse_if_dense(place)
                return
            if in_string or error.pos == len(self._buffer):
                raise EvidenceError(place, "is cut short.")
        where = f"line {self._line + error.lineno - 1}, column {error.colno}"
        raise EvidenceError(where, f"is not valid JSON. {error.msg.removesuffix(' at')}.")

    def _refuse_if_dense(self, place: str) -> None:
        """Parsed, a run of empty objects takes thirty times the memory of its text."""
        most = self._limit // 10
        if sum(map(self._buffer.count, "{[,")) > most:
            raise EvidenceError(place, f"is over the limit of {most:,} brackets and commas.")

    def _read_more(self) -> bool:
        # Doubling keeps the repeated attempts at a long document linear.
        held = len(self._buffer)
        more = self._text.read(min(max(_CHUNK, held), self._limit - held))
        self._buffer += more
        return bool(more)

    def _drop(self, count: int) -> None:
        self._line += self._buffer.count("\n", 0, count)
        self._buffer = self._buffer[count:]


class _AmbiguousError(ValueError):
    """Parsers disagree about this, so a person might read what the verifier did not check."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise _AmbiguousError(f"has the key {name[:80]!r} twice in one object.")
    return fields


def _number(text: str) -> int | float:
    """JSON has one kind of number, so 3.0 is 3."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _constant(name: str) -> NoReturn:
    raise _AmbiguousError(f"holds {name}, which is not JSON.")
