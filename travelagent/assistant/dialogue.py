"""What goes into a turn of the conversation, what comes out, and what is kept in between."""

from datetime import date
from typing import Self

from pydantic import Field

from travelagent.assistant.proposal import Day, Intent, Refinement
from travelagent.domain.offers import Offer
from travelagent.domain.trips import Place, Stop, TripRequest
from travelagent.domain.value import Value, omitted_if


class Choice(Value):
    """A button. Sending its label as the next message selects it, without a model.

    One that carries no value means what its label says.
    """

    label: str
    place: Place | None = None
    day: date | None = None
    day_first: bool | None = None
    """What choosing it shows about the traveler's date order: whether 03/04 is 3 April."""
    one_way: bool = False
    enough: bool = False
    """Choosing it means that there are no more cities to name."""


class Question(Value):
    field: str
    text: str
    choices: tuple[Choice, ...] = ()
    also: tuple[str, ...] = ()
    """Other fields that the same question asks for. Only transcripts have such questions."""

    @property
    def fields(self) -> tuple[str, ...]:
        return (self.field, *self.also)


class Visit(Value):
    """A stop whose city may still be ambiguous."""

    words: str
    place: Place | None = None
    question: Question | None = None
    arrive_on: date | None = None
    nights: int | None = None
    hotel: bool = True

    @classmethod
    def of(cls, stop: Stop) -> Self:
        return cls(words=stop.place.city, **dict(stop))

    @property
    def name(self) -> str:
        return self.place.city if self.place else self.words


class Ambiguity(Value):
    """A question about ambiguous words. Its field stays empty until the traveler answers."""

    question: Question
    near: date | None = None
    """The approximate date, so that an answer such as "the 5th" can be read."""
    end: Day | None = None
    """The trip's end, which cannot be read until its start is known."""
    visits: tuple[Visit, ...] = ()
    """All the trip's stops, kept here while any of them is ambiguous."""


class Dialogue(Value):
    """The state kept between turns. After a turn, having no question means ready to search."""

    request: TripRequest = TripRequest()
    question: Question | None = None
    doubts: tuple[Ambiguity, ...] = ()
    round_trip: bool | None = None
    nights: int | None = None
    """A length of stay, kept so that the end follows the start."""
    nights_each: int | None = None
    """The default nights for each city, including any that is added later."""
    hotel_declined: bool = False
    arrives_on: date | None = None
    """A requested arrival day, kept until the route shows whether to leave on that day."""
    day_first: bool | None = None
    language: str | None = None
    """That of the last message, which a short one is also taken to be in."""
    origin_assumed: bool = False
    unused: tuple[str, ...] = ()
    """The traveler's own words that no wish accounts for, from every turn so far."""
    last_place: str = "destination"
    """The field that "no wait, Barcelona" corrects."""
    last_date: str | None = None
    """The field that "no, the 14th" corrects."""

    @property
    def visits(self) -> tuple[Visit, ...]:
        """The cities to go to, whether one or several."""
        request = self.request
        alone = (Stop(place=request.destination),) if request.destination else ()
        doubted = next((doubt.visits for doubt in self.doubts if doubt.visits), ())
        return doubted or tuple(map(Visit.of, request.stops or alone))


class ShownOption(Value):
    id: str
    offer: Offer


class Context(Value):
    today: date
    """Today's date in the traveler's time zone."""
    home_airport: str | None = None
    locale: str | None = "en-US"
    currency: str = "USD"
    options: tuple[ShownOption, ...] = ()
    """In display order: flights, then hotels."""
    is_booked: bool = omitted_if(False)
    """A booked trip keeps its days after they have passed."""


class Problem(Value):
    """Why part of a message was refused, in a sentence for the traveler."""

    code: str
    text: str


class Reader(Value):
    """Which parser or model read the message, for the audit."""

    name: str = "built-in parser"
    version: str = "2"
    prompt_hash: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    fallback: str | None = None
    """Why the model's reading was not used after all."""
    dropped: tuple[str, ...] = ()
    """The fields for which the model gave a value that its words do not bear out."""


class Understanding(Value):
    intent: Intent
    dialogue: Dialogue
    problems: tuple[Problem, ...] = ()
    asks: tuple[str, ...] = ()
    """Every field still to be asked about, in order."""
    chosen: tuple[str, ...] = ()
    refinement: Refinement | None = None
    unused: tuple[str, ...] = ()
    """The part of the dialogue's `unused` that is new in this turn."""
    noted: tuple[str, ...] = ()
    """Words that were applied, though through no field of their own."""
    question: str = ""
    """A question that was asked in the same message as a request."""
    reader: Reader = Reader()
    written: dict[str, str] = Field(default_factory=dict, exclude=True)
    """The message's own words for the "origin" and the "destination", even if they are unknown."""
