"""What a reader, the grammar or a model, makes of one message.

Its values are typed, and none is settled yet: `resolve` does the calendar, looks the places up,
and asks where a value has two readings.
"""

from datetime import date as Date  # noqa: N812
from datetime import time
from enum import StrEnum
from typing import Any, Literal, Self

from pydantic import Field

from travelagent.domain.money import Money
from travelagent.domain.value import Value

Direction = Literal["outbound", "homeward"]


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


class Day(Value):
    """A day as its parts, or as an offset. Which date that is depends on the trip."""

    words: str = ""
    year: int | None = None
    month: int | None = None
    day: int | None = None
    numeric: tuple[int, int] | None = None
    """A day and a month, in either order."""
    weekday: int | None = None
    """Monday is 0."""
    week: int | None = None
    """The week of the year, by ISO 8601."""
    nth: int | None = None
    """The nth day of the month, or its nth `weekday`: 1 is the first, and -1 the last."""
    hop: tuple[int, int] | None = None
    """A weekday to move to from the day, and the direction: (0, -1) is the Monday before."""
    holiday: str | None = None
    """A holiday with no fixed date: "easter" or "thanksgiving"."""
    which: str | None = None
    """Which week or period: "this", "coming", "next", "following", "last" or "after_next"."""
    years_ahead: int | None = None
    months_ahead: int | None = None
    days_ahead: int | None = None
    plus_days: int = 0
    plus_months: int = 0
    relative_to: Literal["itself", "start", "end", "event"] | None = None
    """What the days are added to, if no day is named."""
    bound: str | None = None
    """Set when the day is a limit: "before", "until", "from", "after", "week" or "weekend"."""
    period: str | None = None
    """A "week", "weekend" or "month" instead of a day, or "unknown"."""
    is_night: bool = False
    """It names a night, so a stay ends on the day after."""
    alternatives: tuple["Day", ...] = ()

    @classmethod
    def on(cls, day: Date) -> Self:
        return cls(words=str(day), year=day.year, month=day.month, day=day.day)

    @property
    def is_stretch(self) -> bool:
        return bool(self.period) or self.bound in ("week", "weekend")

    @property
    def is_anchored(self) -> bool:
        """Whether it needs no other day to say which month it is in."""
        return bool(self.month or self.numeric or self.which or self.months_ahead is not None)


class Length(Value):
    words: str = ""
    count: int
    unit: Literal["nights", "days", "trip_days"] = "nights"
    """A stay "for 5 days" is five nights. A "5-day trip" includes its first and its last day."""
    of_stay: bool = False
    """It is said of the hotel, and leaves the flights alone."""


class Budget(Value):
    words: str
    limit: Money | None
    """None removes the limit."""
    currencies: tuple[str, ...] = ()
    """Those that the words can mean, as "pesos" can mean several."""
    per: Literal["trip", "night", "day"] = "trip"
    each: bool = False
    """Whether the limit is for each traveler."""
    change: int = 0
    """1 adds the amount to the budget, -1 takes it off, and 0 replaces the budget."""


class TimeLimit(Value):
    words: str
    direction: Direction = "outbound"
    event: Literal["depart", "arrive"] = "depart"
    after: time | None = None
    before: time | None = None
    is_rough: bool = False
    """A part of the day, which gives way to an appointment's margins."""


class Wish(Value):
    """A value for one of the request's fields, which is wanted or refused."""

    words: str
    phrase: str = ""
    """The words with any negation before them, to show if the wish cannot be used."""
    field: str
    value: Any = True
    """None withdraws whatever the field holds: "any airline"."""
    wanted: bool = True
    direction: Direction | None = None


class Occasion(Value):
    """A meeting or an event, as far as this message describes it."""

    words: str = ""
    title: str | None = None
    first: Day | None = None
    last: Day | None = None
    starts_at: time | None = None
    ends_at: time | None = None


class StopWords(Value):
    """One city of several, and what the message says of it."""

    name: str
    action: Literal["visit", "add", "drop", "amend"] = "amend"
    """Cities to "visit" replace those that are held."""
    arrive: Day | None = None
    leave: Day | None = None
    nights: int | None = None
    at_least: bool = False
    hotel: bool | None = None
    position: Literal["first", "last"] | None = None
    before: str | None = None
    after: str | None = None
    instead_of: str | None = None


class Proposal(Value):
    """None wherever the message says nothing. A place is a name that the gazetteer can look up."""

    intent: Intent | None = None
    language: str | None = None
    corrects: bool = False
    """It has a word such as "actually" or "instead"."""

    origin: str | None = None
    destination: str | None = None
    place: str | None = None
    """One that could be either end."""
    hotel_place: str | None = None
    return_from: str | None = None
    return_to: str | None = None
    instead_of: str | None = None
    goes_home: bool = False
    reversed_route: bool = False
    any_airport: bool = False
    stops: tuple[StopWords, ...] = ()
    any_order: bool | None = None
    nights_each: StopWords | None = None
    region: str | None = None
    region_is_country: bool = False
    city_count: int | None = None

    depart_date: Day | None = None
    arrive_date: Day | None = None
    return_date: Day | None = None
    check_in: Day | None = None
    check_out: Day | None = None
    date: Day | None = None
    """One that could be any of those."""
    other_date: Day | None = None
    """A second day, which may not be the trip's at all."""
    replaced_date: Day | None = None
    length: Length | None = None
    occasion: Occasion | None = None
    times: tuple[TimeLimit, ...] = ()

    flight: bool | None = None
    refuses_to_fly: bool = False
    """As opposed to having a flight already."""
    hotel: bool | None = None
    stays: bool = False
    """It speaks of staying somewhere, without asking for a hotel."""
    goes_there: Literal["yes", "likely", "perhaps"] | None = None
    """Whether it asks to travel to the place, and not only to stay there."""
    round_trip: bool | None = None
    passengers: int | None = None
    budgets: tuple[Budget, ...] = ()
    wishes: tuple[Wish, ...] = ()
    refinement: Refinement | None = None
    choice: str | None = None
    """Words that pick a shown option."""

    question: str = ""
    """A question that was asked beside a request."""
    is_unreadable: bool = False
    doubted: dict[str, str] = Field(default_factory=dict)
    """The traveler's words for each end whose place they do not bear out. It is asked about."""
    unused: tuple[str, ...] = ()
    noted: tuple[str, ...] = ()
    """Words that are applied, though through no field of their own."""

    @property
    def is_empty(self) -> bool:
        about_the_message = {
            "intent",
            "language",
            "corrects",
            "question",
            "unused",
            "noted",
            "goes_there",
        }
        return not any(
            value for name, value in self if name not in about_the_message
        ) and False not in (
            self.flight,
            self.hotel,
            self.round_trip,
            self.any_order,
            self.passengers,
        )

    def wishes_for(self, *fields: str) -> bool:
        return any(wish.field in fields and wish.wanted and wish.value for wish in self.wishes)
