"""Reads and rewrites the texts inside audit payloads and stored values."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from audit.evidence.hashing import PARTIAL_ERASURE
from audit.evidence.remains import with_remains
from audit.evidence.report import Json
from audit.models import Event

SUPPLIERS_DATA = frozenset(
    {
        *("offer", "offers", "selected", "comparables", "alternative", "register", "claimed"),
        *("snapshot", "record", "origin", "destination", "place"),
    }
)
"""Fields in which a name is a city's, an airline's or a hotel's."""
TYPED_FIELDS = frozenset(
    {
        "comment",
        "reason",
        "answers",
        "detail",
        "unused",
        "words",
        "title",
        "near",
        "cost_code",
        "hotel_name",
        "hotel_names",
        "avoided_hotels",
    }
)
"""What a person typed, or a supplier's error, which may quote a passenger."""
TYPED_EVENTS = ("message.received", "case.action", "case.opened", "desk.wrote")
"""Event types whose `text` a person typed, or whose summary quotes a person."""
_QUOTED = re.compile(r"“(.*)”", re.DOTALL)


def readable_events(chain: str) -> list[Json]:
    """With what remains of events that were erased in part."""
    return with_remains(
        [
            {"seq": event.seq, "type": event.type, "at": event.at, "payload": event.payload}
            for event in Event.objects.filter(chain=chain)
        ]
    )


def typed_texts(kind: str, payload: Json) -> Iterator[str]:
    if kind == PARTIAL_ERASURE:
        for copy in payload.get("remains", ()):
            yield from typed_texts(copy["type"], copy["payload"])
        return
    if kind in TYPED_EVENTS:
        yield str(payload.get("text", ""))
        yield from _QUOTED.findall(str(payload.get("summary", "")))
    yield from texts_under(TYPED_FIELDS, payload)


def texts_under(fields: frozenset[str], value: Any, *, inside: bool = False) -> Iterator[str]:
    match value:
        case str() if inside:
            yield value
        case dict():
            for name, item in value.items():
                yield from texts_under(fields, item, inside=inside or name in fields)
        case list():
            for item in value:
                yield from texts_under(fields, item, inside=inside)


def rewrite_fields(
    fields: frozenset[str], value: Any, rewrite: Callable[[str], str], *, inside: bool = False
) -> Any:
    """Apply `rewrite` to the strings that these fields hold directly, or in a list."""
    match value:
        case str() if inside:
            return rewrite(value)
        case dict():
            return {
                name: rewrite_fields(fields, item, rewrite, inside=name in fields)
                for name, item in value.items()
            }
        case list():
            return [rewrite_fields(fields, item, rewrite, inside=inside) for item in value]
    return value


def without_landmarks(value: Any) -> Any:
    """A JSON value without the places that hotels were to be near, as names or as points."""
    match value:
        case {"name": str(name), "latitude": _, "longitude": _} if name and len(value) == 3:
            return None
        case dict():
            return {name: without_landmarks(item) for name, item in value.items()}
        case list():
            return [without_landmarks(item) for item in value]
    return value


def rewrite_texts(value: Any, rewrite: Callable[[str], str]) -> Any:
    """Apply `rewrite` to every string in a JSON value, except in suppliers' data."""
    match value:
        case str():
            return rewrite(value)
        case dict():
            return {
                name: item if name in SUPPLIERS_DATA else rewrite_texts(item, rewrite)
                for name, item in value.items()
            }
        case list():
            return [rewrite_texts(item, rewrite) for item in value]
    return value
