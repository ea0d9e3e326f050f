"""Makes a payload safe to hash and to keep: I-JSON (RFC 7493), which every parser reads alike."""

import json
from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any
from uuid import UUID

from audit.redaction import REMOVED, SECRET_FIELDS, redact_recorded

MAX_DEPTH = 40
MAX_EXACT_INTEGER = 2**53 - 1
SMALLEST_PLAIN_FLOAT = 1e-4
"""Python writes a smaller one with an exponent, where RFC 8785 may not."""


def prepare(value: Any) -> Any:
    """Odd values are rewritten and not refused: a booking must not fail over its own log."""
    # A list of offers repeats its texts. The cache ends with this call, and any secret with it.
    return _value(value, 0, cache(lambda text: redact_recorded(_well_formed(text))))


def serialize(prepared: Any) -> str:
    """RFC 8785's canonical form, many times faster than a general implementation.

    `prepare` has sorted the keys, and has left no number that Python writes in another way.
    """
    return json.dumps(prepared, ensure_ascii=False, separators=(",", ":"))


def _fields(fields: Mapping[Any, Any], depth: int, clean: Callable[[str], str]) -> dict[str, Any]:
    prepared, values = {}, list(fields.values())
    for position, name, is_secret, is_id in _layout(tuple(map(str, fields))):
        value = values[position]
        if is_secret and value:
            prepared[name] = REMOVED
        else:  # A supplier's number may look like a card's by chance.
            prepared[name] = _value(value, depth, _well_formed if is_id else clean)
    return prepared


@lru_cache(maxsize=1024)
def _layout(keys: tuple[str, ...]) -> list[tuple[int, str, bool, bool]]:
    """Each key's position and name, and whether it holds a secret or an id, in canonical order."""
    fields = [
        (at, name, name.lower() in SECRET_FIELDS, name.rpartition("_")[2] in ("id", "reference"))
        for at, name in enumerate(map(_well_formed, keys))
    ]
    return sorted(fields, key=lambda field: field[1].encode("utf-16-be"))


def _value(value: Any, depth: int, clean: Callable[[str], str]) -> Any:
    match value:
        case None | bool():
            return value
        case str():
            return clean(value)
        case int() | float():
            return _number(value)
        case Mapping() | list() | tuple() if depth >= MAX_DEPTH:
            return "[nested too deeply to record]"
        case Mapping():
            return _fields(value, depth + 1, clean)
        case list() | tuple():
            return [_value(item, depth + 1, clean) for item in value]
        case Decimal() | UUID():
            return str(value)
        case date():
            return value.isoformat()
    raise TypeError(f"An audit payload must be plain JSON, not {type(value).__name__}.")


def _number(value: float) -> float | str:
    if value == 0 or SMALLEST_PLAIN_FLOAT <= abs(value) <= MAX_EXACT_INTEGER:  # NaN is neither.
        return int(value) if value == int(value) else value
    return str(value)


def _well_formed(text: str) -> str:
    """Replace lone surrogates, which UTF-8 cannot hold, with U+FFFD."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
