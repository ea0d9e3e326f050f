"""Makes a payload safe to hash and to keep: I-JSON (RFC 7493), which every parser reads alike."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID

from audit.redaction import REMOVED, SECRET_FIELDS, redact

MAX_DEPTH = 40
MAX_EXACT_INTEGER = 2**53 - 1


def prepare(value: Any, depth: int = 0) -> Any:
    """Odd values are rewritten and not refused: a booking must not fail over its own log."""
    match value:
        case str():
            return redact(_well_formed(value))
        case None | bool():
            return value
        case int() | float():
            # NaN fails this comparison too.
            return value if abs(value) <= MAX_EXACT_INTEGER else str(value)
        case Mapping() | list() | tuple() if depth >= MAX_DEPTH:
            return "[nested too deeply to record]"
        case Mapping():
            return dict(_field(str(name), item, depth + 1) for name, item in value.items())
        case list() | tuple():
            return [prepare(item, depth + 1) for item in value]
        case Decimal() | UUID():
            return str(value)
        case date():
            return value.isoformat()
    raise TypeError(f"An audit payload must be plain JSON, not {type(value).__name__}.")


def _field(name: str, value: Any, depth: int) -> tuple[str, Any]:
    name = _well_formed(name)
    if name.lower() in SECRET_FIELDS and value:
        return name, REMOVED
    # A supplier's number may look like a card's by chance.
    if isinstance(value, str) and name.rpartition("_")[2] in ("id", "reference"):
        return name, _well_formed(value)
    return name, prepare(value, depth)


def _well_formed(text: str) -> str:
    """Replace lone surrogates, which UTF-8 cannot hold, with U+FFFD."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
