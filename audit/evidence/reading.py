"""Reads JSON documents one at a time from a file of any length, however it was reformatted.

ijson streams the file and finds where each document ends. The values come from `json`, because
ijson's parser lets a repeated key pass and reads a lone surrogate as a question mark.
"""

import io
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import ijson

from audit.evidence.errors import EvidenceError

# Millions of characters in one document. A date range may hold any number of documents.
# Version 0.1.0 repeated each list of offers, so one of its bookings can take a hundred million.
MAX_SIZE = 128
_CHUNK = 1 << 20
_WHITESPACE = " \t\r\n"
_NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def read_documents(path: Path, *, max_size: int = MAX_SIZE) -> Iterator[Any]:
    try:
        with path.open("rb") as file:
            # Windows tools add a byte order mark, and some write UTF-16.
            encoding = json.detect_encoding(file.peek(4)[:4])
            with io.TextIOWrapper(file, encoding, newline="") as text:
                yield from _Reader(text, limit=max_size * 1_000_000)
    except OSError as error:
        raise EvidenceError(str(path), f"cannot be read: {error.strerror}.") from None


class _Reader:
    """Hands the text to ijson, and holds on to it until its document is complete."""

    def __init__(self, text: io.TextIOBase, *, limit: int) -> None:
        self._text, self._limit = text, limit
        self._held, self._marks, self._line = "", 0, 1

    def __iter__(self) -> Iterator[Any]:
        # Without use_float, ijson 3.6 crashes the process on a number of thousands of digits.
        events = ijson.basic_parse(self, multiple_values=True, use_float=True, buf_size=_CHUNK)
        depth = 0
        try:
            for event, _ in events:
                depth += _NESTING.get(event, 0)
                if not depth:
                    yield self._take_document()
        except (ijson.JSONError, UnicodeDecodeError) as error:
            if "overflow" in str(error)[:60]:
                self._refuse("holds a number that is too long.")
            if isinstance(error, UnicodeDecodeError):
                self._refuse("holds half of a surrogate pair, which is no character.")
        if self._held:
            self._take_document()  # Its error gives the line and column, which ijson's lacks.
            self._refuse("is not valid JSON.")

    def read(self, size: int) -> bytes:
        if len(self._held) >= self._limit:
            self._refuse(f"is over the limit of {self._limit:,} characters.")
        try:
            more = self._text.read(min(size, self._limit - len(self._held)))
        except UnicodeError:
            self._refuse("is not text. If the file is compressed, unpack it.")
        self._held += more
        self._marks += _count_marks(more)
        self._drop(0)
        # Parsed, a run of empty objects takes thirty times the memory of its text.
        if self._marks > self._limit // 10:
            self._refuse(f"is over the limit of {self._limit // 10:,} brackets and commas.")
        return more.encode()

    def _take_document(self) -> Any:
        decoder = json.JSONDecoder(
            object_pairs_hook=_object, parse_float=_number, parse_constant=_constant
        )
        try:
            document, end = decoder.raw_decode(self._held)
        except json.JSONDecodeError as error:
            if error.msg.startswith("Unterminated string") or error.pos == len(self._held):
                self._refuse("is cut short.")
            where = f"line {self._line + error.lineno - 1}, column {error.colno}"
            problem = f"is not valid JSON. {error.msg.removesuffix(' at')}."
            raise EvidenceError(where, problem) from None
        except RecursionError:
            self._refuse("is nested too deeply to be evidence.")
        except _AmbiguousError as error:
            self._refuse(str(error))
        self._drop(end)
        return document

    def _drop(self, count: int) -> None:
        """Forget this many characters, and the whitespace after them."""
        self._marks -= _count_marks(self._held, count)
        rest = self._held[count:].lstrip(_WHITESPACE)
        self._line += self._held.count("\n", 0, len(self._held) - len(rest))
        self._held = rest

    def _refuse(self, problem: str) -> NoReturn:
        raise EvidenceError(f"the document at line {self._line}", problem) from None


def _count_marks(text: str, end: int | None = None) -> int:
    return sum(text.count(mark, 0, end) for mark in "{[,")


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
