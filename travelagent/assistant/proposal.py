"""What a reader, the grammar or a model, makes of one message.

A proposal holds quotations. No place, date, time or amount in it is a value yet: `resolve` reads
those from the quoted words. The descriptions are sent to the model as its schema.
"""

from enum import StrEnum
from typing import Any, Generic, Literal, Self, TypeVar

from pydantic import Field

from travelagent.domain.offers import Cabin
from travelagent.domain.spelling import fold
from travelagent.domain.value import Value

T = TypeVar("T")


class Intent(StrEnum):
    BOOK = "book"
    CANCEL = "cancel"
    CHANGE = "change"
    STATUS = "status"
    QUESTION = "question"
    OTHER = "other"


class Refinement(StrEnum):
    CHEAPER = "cheaper"
    EARLIER = "earlier"
    LATER = "later"
    MORE = "more"


class Stated(Value, Generic[T]):
    """A value, and the traveler's words that state it."""

    quote: str
    value: T


class TimeLimit(Value):
    """Words such as "before 2 pm" or "in the morning", and what they limit."""

    quote: str
    leg: Literal["outbound", "return"]
    event: Literal["depart", "arrive"]


def _field(description: str) -> Any:
    return Field(default=None, description=description)


class Proposal(Value):
    """What one message says about a trip. Null wherever it says nothing."""

    intent: Stated[Intent] | None = _field("Null for a request to book.")
    origin: str | None = _field("The place to leave from.")
    destination: str | None = _field("The place to go to or stay in.")
    place: str | None = _field("A place that could be either.")
    further_stop: str | None = _field("A second destination on the same trip.")
    any_airport: str | None = _field("Words saying that any of a city's airports will do.")
    depart_date: str | None = _field("The day of leaving.")
    return_date: str | None = _field("The day of coming back.")
    check_in: str | None = _field("The first day at the hotel, if given separately.")
    check_out: str | None = _field("The last day at the hotel, if given separately.")
    date: str | None = _field("A day that could be any of these.")
    nights: Stated[int] | None = _field("The length of the trip or stay, in nights.")
    flight: Stated[bool] | None = _field("Whether a flight is wanted.")
    hotel: Stated[bool] | None = _field("Whether a hotel is wanted.")
    stay: str | None = _field("Words about staying somewhere that do not ask for a hotel.")
    round_trip: Stated[bool] | None = _field("False for one way.")
    passengers: Stated[int] | None = _field("How many people travel.")
    cabin: Stated[Cabin] | None = None
    airline: str | None = _field('The airline wanted, or words such as "any airline".')
    nonstop: Stated[bool] | None = None
    times: tuple[TimeLimit, ...] = Field(default_factory=tuple)
    budget: str | None = _field('The most to spend, with its currency and any "a night".')
    hotel_name: str | None = _field("One particular hotel.")
    refinement: Stated[Refinement] | None = _field("A wish for other results than those shown.")
    choice: str | None = _field('Words that pick a shown result, such as "the second one".')

    @property
    def is_empty(self) -> bool:
        return self.replace(intent=None) == Proposal()

    def supported_by(self, text: str) -> tuple[Self, tuple[str, ...]]:
        """Without the fields whose quotation is not in the text, and the names of those."""
        source = _plain(text)

        def supported(value: str | Stated[Any] | TimeLimit) -> bool:
            return _occurs(_plain(value if isinstance(value, str) else value.quote), source)

        changes: dict[str, Any] = {
            name: None
            for name, value in self
            if name != "times" and value is not None and not supported(value)
        }
        if (times := tuple(filter(supported, self.times))) != self.times:
            changes["times"] = times
        return self.replace(**changes), tuple(changes)


def _plain(text: str) -> str:
    return " ".join(fold(text).replace("’", "'").split())


def _occurs(quote: str, source: str) -> bool:
    """As whole words: "9 February" is not in "19 February", nor "Bern" in "Bernard"."""
    start = source.find(quote) if quote else -1
    while start >= 0:
        end = start + len(quote)
        if not (_joined(source[start - 1 : start], quote[0]) or _joined(quote[-1], source[end:])):
            return True
        start = source.find(quote, start + 1)
    return False


def _joined(left: str, right: str) -> bool:
    return left.isalnum() and right[:1].isalnum()
