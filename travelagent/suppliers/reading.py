"""What the adapters share in reading suppliers' JSON."""

import logging
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from travelagent.suppliers.errors import CallError
from travelagent.suppliers.outcomes import Unknown

logger = logging.getLogger(__name__)

T = TypeVar("T")

UNREADABLE = (ValueError, LookupError, TypeError, ArithmeticError, RecursionError)
"""What reading JSON of the wrong shape raises."""


class Wire(BaseModel):
    """The fields that we use of a supplier's object. A null counts as absent."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {name: value for name, value in data.items() if value is not None}
        return data


def describe(error: Exception) -> str:
    """What was wrong with a reply, without the values in it."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, (error.title, *first['loc'])))}: {first['type']}"
    return type(error).__name__


def read_offers(items: Sequence[Any], read: Callable[[Any], T]) -> list[T]:
    """The offers that can be read. If there are some and none can, that is not "sold out"."""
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
