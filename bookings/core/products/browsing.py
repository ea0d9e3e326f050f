"""How a product's offers are filtered, sorted and recommended. Pure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Generic, NamedTuple, TypeVar

from travelagent.domain.offers import AnyOffer

OfferT = TypeVar("OfferT", bound=AnyOffer)


class Tick(NamedTuple):
    """One checkbox of a filter. They are listed by `position`, and then by `label`."""

    value: str
    label: str
    position: float = 0


@dataclass(frozen=True)
class Filter(Generic[OfferT]):
    name: str
    """Its parameter in the address."""
    label: str
    ticks: Callable[[OfferT], Iterable[Tick]]
    """The checkboxes that an offer satisfies. The page shows those that some offer does."""
    needs_all: bool = False
    """An offer must satisfy every ticked box, as with facilities. Otherwise any one will do."""


@dataclass(frozen=True)
class Order(Generic[OfferT]):
    name: str
    label: str
    key: Callable[[OfferT], Any]
    """The lowest comes first. Ties keep the order of the ranking."""


@dataclass(frozen=True)
class Reason:
    """Something in favour of an offer, which follows from the offer, the request or the search."""

    code: str
    text: str


class Liking(NamedTuple):
    """One of a profile's preferences that an offer meets."""

    name: str
    worth: Decimal
    """The share of its cost that the ranking overlooks."""
