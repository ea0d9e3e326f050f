"""What a reader, the grammar or a model, makes of one message.

A proposal holds quotations. No place, date, time or amount in it is a value yet: `resolve` reads
those from the quoted words. The descriptions are sent to the model as its schema, without the
fields that only the grammar reads.
"""

from enum import StrEnum
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import Field, WithJsonSchema
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, SkipJsonSchema

from travelagent.domain.offers import Cabin
from travelagent.domain.spelling import fold
from travelagent.domain.trips import HouseRule, RoomType, Transport
from travelagent.domain.value import Value

T = TypeVar("T")

# Without these bounds in the schema, a small model repeats itself until its tokens run out.
Quote = Annotated[str, WithJsonSchema({"type": "string", "maxLength": 120})]
_MAX_LISTED = 4

_READ_TOGETHER = (
    ("origin", "destination", "place", "hotel_place", "further_stop"),
    (
        "depart_date",
        "return_date",
        "check_in",
        "check_out",
        "date",
        "nights",
        "arrive_date",
        "occasion",
        "other_date",
    ),
)
# Left out of the model's schema to keep it small. A model's values for them are ignored.
_GRAMMAR_ONLY = (
    *("stops", "any_order", "nights_each", "region", "region_is_country", "city_count", "days"),
    *("room_type", "house_rules", "cuisines", "transport", "second_budget"),
    *("hotel_cities", "left_out"),
)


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

    quote: Quote
    value: T


class Wish(Stated[T], Generic[T]):
    """Something that is asked for, or else is not."""

    wanted: bool


class StopWords(Value):
    """One city of several, and what the message says of it."""

    quote: Quote
    action: Literal["visit", "add", "drop", "amend"] = "amend"
    """Cities to "visit" replace those that are held."""
    arrive: Quote | None = None
    leave: Quote | None = None
    nights: int | None = None
    at_least: bool = False
    position: Literal["first", "last"] | None = None
    before: Quote | None = None
    after: Quote | None = None
    instead_of: Quote | None = None


class TimeLimit(Value):
    """Words such as "before 2 pm" or "in the morning", and what they limit."""

    quote: Quote
    leg: Literal["outbound", "return"]
    event: Literal["depart", "arrive"]


class _LeanSchema(GenerateJsonSchema):
    """Without what tells a model nothing: titles, class names, and long ways to say "or null"."""

    def generate(self, *args: Any, **kwargs: Any) -> JsonSchemaValue:
        schema = super().generate(*args, **kwargs)
        for part in (schema, *schema["$defs"].values()):
            part.pop("title", None)
            if "enum" in part or part is schema:
                part.pop("description", None)
        return schema

    def normalize_name(self, name: str) -> str:
        return super().normalize_name(name).replace("Stated_", "A_").rstrip("_")

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        inner = self.generate_inner(schema["schema"])
        if inner.get("type") == "string":
            return inner | {"type": ["string", "null"]}
        return super().nullable_schema(schema)


def _field(description: str) -> Any:
    return Field(default=None, description=description)


class Proposal(Value):
    """What one message says about a trip. Null wherever it says nothing."""

    intent: Stated[Intent] | None = _field("Null for a request to book.")
    origin: Quote | None = None
    destination: Quote | None = _field("The place to go to or stay in.")
    place: Quote | None = _field("If it could be either.")
    hotel_place: Quote | None = _field("If not the destination.")
    further_stop: Quote | None = None
    reversed_route: Quote | None = _field("Words that swap origin and destination.")
    any_airport: Quote | None = None
    depart_date: Quote | None = None
    arrive_date: Quote | None = _field("A day to be there by.")
    return_date: Quote | None = None
    check_in: Quote | None = _field("Only if given separately.")
    check_out: Quote | None = _field("Only if given separately.")
    date: Quote | None = _field("If it could be any of these.")
    occasion: Quote | None = _field("A meeting's day, if travel has other days.")
    other_date: SkipJsonSchema[Quote | None] = None
    """A second day that may not be the trip's at all."""
    instead_of: Quote | None = _field("The place or day being replaced.")
    nights: Stated[int] | None = None
    flight: Stated[bool] | None = None
    hotel: Stated[bool] | None = None
    stay: SkipJsonSchema[Quote | None] = None
    """Words about staying somewhere that do not ask for a hotel."""
    round_trip: Stated[bool] | None = _field("False for one way.")
    passengers: Stated[int] | None = None
    cabin: Stated[Cabin] | None = None
    airline: Quote | None = _field('Or "any airline".')
    avoided_airlines: tuple[Quote, ...] = Field(default_factory=tuple, max_length=_MAX_LISTED)
    nonstop: Stated[bool] | None = None
    times: tuple[TimeLimit, ...] = Field(default_factory=tuple, max_length=_MAX_LISTED)
    budget: Quote | None = _field('With its currency and any "a night".')
    hotel_name: Quote | None = _field('Or "any hotel".')
    refinement: Stated[Refinement] | None = None
    choice: Quote | None = _field('Words that pick a shown result, such as "the second one".')
    stops: SkipJsonSchema[tuple[StopWords, ...]] = ()
    any_order: SkipJsonSchema[Stated[bool] | None] = None
    nights_each: SkipJsonSchema[StopWords | None] = None
    region: SkipJsonSchema[Quote | None] = None
    region_is_country: SkipJsonSchema[Quote | None] = None
    city_count: SkipJsonSchema[Stated[int] | None] = None
    days: SkipJsonSchema[Stated[int] | None] = None
    """The trip's length, with its first and its last day."""
    room_type: SkipJsonSchema[Stated[RoomType | None] | None] = None
    house_rules: SkipJsonSchema[tuple[Wish[HouseRule], ...]] = ()
    cuisines: SkipJsonSchema[tuple[Wish[str], ...]] = ()
    transport: SkipJsonSchema[tuple[Wish[Transport], ...]] = ()
    second_budget: SkipJsonSchema[Quote | None] = None
    """Where there is one for the trip and one for a night."""
    hotel_cities: SkipJsonSchema[tuple[Wish[str], ...]] = ()
    """The only cities where a hotel is wanted, or those where none is."""
    left_out: SkipJsonSchema[Quote | None] = None
    """A city that is named, and is in no other field."""

    @classmethod
    def model_json_schema(cls, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """The OpenAI SDK sends what this returns, with every call."""
        return super().model_json_schema(*args, **kwargs | {"schema_generator": _LeanSchema})

    @property
    def is_empty(self) -> bool:
        return self.replace(intent=None) == Proposal()

    def with_nights(self, nights: int) -> Self:
        return self.replace(nights=Stated[int](quote="", value=nights))

    def mended(self, dropped: tuple[str, ...], grammar: "Proposal") -> Self:
        """Takes the grammar's values for dropped fields, and for fields that only it reads.

        A model sees one destination where there are several, and nights where there are days, so
        those fields are replaced too, along with the fields that are read together with them.
        """
        names = {*dropped, *_GRAMMAR_ONLY}
        if grammar.stops or grammar.region or grammar.nights_each:
            names |= {"destination", "depart_date"}
        if grammar.hotel_cities:
            names |= {"hotel", "flight", "destination"}
        if grammar.days:
            names.add("nights")
        if grammar.second_budget:
            names.add("budget")
        names |= {name for group in _READ_TOGETHER if names & set(group) for name in group}
        return self.replace(**{name: getattr(grammar, name) for name in names})

    def supported_by(self, text: str) -> tuple[Self, tuple[str, ...]]:
        """Drops values whose quotation is not in the text. Also returns those fields' names."""
        source = _plain(text)

        def supported(value: str | Stated[Any] | TimeLimit | StopWords) -> bool:
            return _occurs(_plain(value if isinstance(value, str) else value.quote), source)

        changes: dict[str, Any] = {}
        for name, value in self:
            if isinstance(value, tuple):
                if (kept := tuple(filter(supported, value))) != value:
                    changes[name] = kept
            elif value is not None and not supported(value):
                changes[name] = None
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
