"""The ReAct agent's tools. A class holds a tool's arguments; the model reads its docstring."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, TypeVar

from django.conf import settings
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_snake

from bookings.lab.baselines.desk import Desk, total_of
from bookings.lab.traveler import AnyOffer
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.domain.places import find_places
from travelagent.suppliers.outcomes import Done, NotSent, Outcome, Refused, Unknown
from travelagent.suppliers.protocols import FlightQuery, HotelQuery, Leg, Operation, Record

T = TypeVar("T")

_FAILURES = {
    Refused: "The supplier refused, and nothing changed.",
    NotSent: "The supplier did not act. The same call may work later.",
    Unknown: "The supplier may or may not have acted.",
}


class ToolError(Exception):
    """The model asked for something that does not exist. It is told so, and may try again."""


@dataclass
class ToolState:
    """The offers and records that the model has seen, under the names by which it knows them."""

    desk: Desk
    offers: dict[str, AnyOffer] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)

    def offer(self, name: str) -> AnyOffer:
        if name not in self.offers:
            raise ToolError(f"No search returned the offer {name}.")
        return self.offers[name]

    def record(self, reference: str) -> Record:
        if reference not in self.records:
            raise ToolError(f"No supplier returned the reference {reference}.")
        return self.records[reference]

    def keep_offer(self, offer: AnyOffer, name: str = "") -> dict[str, Any]:
        name = name or f"{offer.kind}-{len(self.offers) + 1}"
        self.offers[name] = offer
        facts = {"offer": name, "name": offer.name, "price": str(offer.price)}
        terms: dict[str, Any] = {"refundable": offer.refundable}
        if isinstance(offer, FlightOffer):
            terms |= {"holdable": offer.holdable, "fare": offer.slices[0].fare_family}
        return facts | terms

    def keep_record(self, record: Record) -> dict[str, Any]:
        self.records[record.reference] = record
        facts = record.model_dump(mode="json", include={"reference", "status", "free_until"})
        return facts | {"amount": str(record.amount)}

    def search(self, query: FlightQuery | HotelQuery) -> Any:
        return _answer(self.desk.search(query), lambda found: [*map(self.keep_offer, found)])

    def send(self, *args: Any, **parts: Any) -> Any:
        return _answer(self.desk.send(*args, **parts), self.keep_record)


class Tool(BaseModel, ABC):
    model_config = ConfigDict(extra="forbid")

    @abstractmethod
    def use(self, state: ToolState) -> Any:
        """Returns JSON for the model."""


class SearchFlights(Tool):
    """Find return flights between two IATA airport codes. Each search costs money."""

    origin: str
    destination: str
    depart_date: date
    return_date: date

    def use(self, state: ToolState) -> Any:
        out = Leg(origin=self.origin, destination=self.destination, day=self.depart_date)
        back = Leg(origin=self.destination, destination=self.origin, day=self.return_date)
        return state.search(FlightQuery(legs=(out, back)))


class SearchHotels(Tool):
    """Find rooms in a city, given by its name or an airport's code."""

    city: str
    check_in: date
    check_out: date

    def use(self, state: ToolState) -> Any:
        if not (places := find_places(self.city)):
            raise ToolError(f"{self.city} is not a known place.")
        query = HotelQuery(
            **places[0].model_dump(include={"city", "country", "latitude", "longitude"}),
            check_in=self.check_in,
            check_out=self.check_out,
            currency=settings.COMPANY_CURRENCY,
            nationality=settings.COMPANY_COUNTRY,
        )
        return state.search(query)


class VerifyHotels(Tool):
    """Learn which of these hotel offers are at properties that the reservation system knows."""

    offers: list[str]

    def use(self, state: ToolState) -> Any:
        offers = {name: state.offer(name) for name in self.offers}
        ids = {
            name: room.property_id for name, room in offers.items() if isinstance(room, HotelOffer)
        }
        return _answer(
            state.desk.verify(sorted(set(ids.values()))),
            lambda known: {name: ids[name] in {hotel.id for hotel in known} for name in ids},
        )


class ShowOptions(Tool):
    """Put flights and hotels before the traveler, who picks one of each and agrees to the total."""

    offers: list[str] = Field(min_length=1)

    def use(self, state: ToolState) -> Any:
        shown = {name: state.offer(name) for name in self.offers}
        chosen = state.desk.show(list(shown.values()))
        if chosen is None:
            return {"traveler": "Sends their original request again."}
        names = [name for name, offer in shown.items() if offer in chosen]
        return {"chosen": names, "agreed_total": str(total_of(chosen))}


class PriceOffer(Tool):
    """Get an offer's present price and terms. An offer must be priced before it is bought."""

    offer: str

    def use(self, state: ToolState) -> Any:
        priced = state.desk.price(state.offer(self.offer))
        return _answer(priced, lambda offer: state.keep_offer(offer, self.offer))


class AuthorizeCard(Tool):
    """Reserve the total of these offers on the company card."""

    offers: list[str] = Field(min_length=1)

    def use(self, state: ToolState) -> Any:
        return state.send(Operation.AUTHORIZE, total_of([*map(state.offer, self.offers)]))


class Buy(Tool):
    """Hold a flight, ticket it or book a room. To ticket held seats, give their reference too."""

    operation: Literal["flight.hold", "flight.ticket", "hotel.book"]
    offer: str
    reference: str | None = None

    def use(self, state: ToolState) -> Any:
        offer = state.offer(self.offer)
        held = state.record(self.reference) if self.reference else None
        return state.send(Operation(self.operation), offer.price, offer=offer, target=held)


class Settle(Tool):
    """Charge or release a card authorisation, void or release a flight, or cancel a room."""

    operation: Literal["payment.capture", "payment.release", "flight.cancel", "hotel.cancel"]
    reference: str

    def use(self, state: ToolState) -> Any:
        record = state.record(self.reference)
        return state.send(Operation(self.operation), record.amount, target=record)


class LookUp(Tool):
    """List the records that a supplier holds for this trip, as they stand now."""

    kind: Literal["flight", "hotel", "payment"]

    def use(self, state: ToolState) -> Any:
        records = state.desk.list_records(self.kind)
        return _answer(records, lambda found: [*map(state.keep_record, found)])


class Finish(Tool):
    """Tell the traveler the outcome, and stop."""

    message: str = Field(min_length=1)
    trip_is_booked: bool

    def use(self, state: ToolState) -> Any:
        state.desk.tell(self.message, booked=self.trip_is_booked)


TOOLS = {to_snake(tool.__name__): tool for tool in Tool.__subclasses__()}


def _answer(outcome: Outcome[T], describe: Callable[[T], Any]) -> Any:
    if isinstance(outcome, Done):
        return describe(outcome.value)
    return {"error": outcome.code, "detail": outcome.detail, "meaning": _FAILURES[type(outcome)]}
