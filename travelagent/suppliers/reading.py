"""Base models and helpers for parsing suppliers' JSON."""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta, timezone
from functools import reduce
from itertools import product
from operator import getitem
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, WrapValidator, model_validator
from pydantic.alias_generators import to_camel

from travelagent.domain.airports import all_airports
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.http import Reply
from travelagent.suppliers.outcomes import Unknown

logger = logging.getLogger(__name__)

T = TypeVar("T")

UNREADABLE = (ValueError, LookupError, TypeError, ArithmeticError, RecursionError)
"""The exceptions that parsing JSON of the wrong shape can raise."""


def _or_none(value: Any, validate: Callable[[Any], T]) -> T | None:
    try:
        return validate(value)
    except ValidationError:
        return None


OR_NONE = WrapValidator(_or_none)
"""For a field that only describes an offer, which is still worth having without it."""
Latitude = Annotated[float | None, Field(ge=-90, le=90), OR_NONE]
Longitude = Annotated[float | None, Field(ge=-180, le=180), OR_NONE]
Address = Annotated[str | None, Field(max_length=500, pattern="^https?://"), OR_NONE]


class Wire(BaseModel):
    """The fields that we use of a supplier's object. A null counts as absent."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {name: value for name, value in data.items() if value is not None}
        return data


class Camel(Wire):
    model_config = ConfigDict(alias_generator=to_camel)


def describe(error: Exception) -> str:
    """What was wrong with a reply, without the values in it."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, (error.title, *first['loc'])))}: {first['type']}"
    return type(error).__name__


def read_offers(items: Sequence[Any], read: Callable[[Any], T]) -> list[T]:
    """Parse offers and skip unreadable ones. If all are unreadable, fail: it is not "sold out"."""
    offers, problems = [], []
    for item in items:
        try:
            offers.append(read(item))
        except UNREADABLE as error:
            problems.append(describe(error))
    if problems and not offers:
        raise CallError(Unknown("unreadable", problems[0]))
    if problems:
        logger.warning("Skipped %d unreadable offers, first %s", len(problems), problems[0])
    return offers


def error_body(reply: Reply, *path: str | int) -> dict[str, Any]:
    """The JSON object at `path` in an error reply. Empty if the reply has none there."""
    try:
        return dict(reduce(getitem, path, reply.json()))
    except UNREADABLE:
        return {}


def flight_times(
    departures: Sequence[datetime], arrivals: Sequence[datetime], duration: timedelta | None
) -> tuple[datetime, datetime]:
    """When clocks go back an hour happens twice, and only the duration tells which is meant."""
    pairs = list(product(departures, arrivals))
    return next(((start, end) for start, end in pairs if end - start == duration), pairs[0])


def instants_at(airport: str, local: datetime) -> list[datetime]:
    """The two instants a local time may mean. They differ only in the hour when clocks go back.

    The offsets are fixed, since Python subtracts times in one zone by their wall clocks.
    """
    zone = all_airports()[airport].zone
    offsets = (zone.utcoffset(local.replace(fold=fold, tzinfo=None)) for fold in (0, 1))
    return [local.replace(tzinfo=timezone(offset or timedelta())) for offset in offsets]
