"""The contract between the saga and every adapter."""

from collections.abc import Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import Literal, Protocol, Self

from pydantic import AwareDatetime

from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, FlightOffer, HotelOffer, Offer
from travelagent.domain.people import Passenger
from travelagent.domain.seats import Seats, seats_of
from travelagent.domain.value import Value
from travelagent.suppliers.outcomes import Outcome


class Leg(Value):
    origin: str
    """The IATA code of an airport or a city."""
    destination: str
    day: date


class FlightQuery(Value):
    kind: Literal["flight"] = "flight"
    legs: tuple[Leg, ...]
    adults: int = 1
    cabin: Cabin | None = None
    nonstop: bool = False


class HotelQuery(Value):
    kind: Literal["hotel"] = "hotel"
    city: str
    country: str
    latitude: float
    longitude: float
    check_in: date
    check_out: date
    adults: int = 1
    currency: str
    nationality: str


class Property(Value):
    """A hotel as the reservation system's own register has it."""

    id: str
    name: str


class Operation(StrEnum):
    """Every call that changes something at a supplier."""

    HOLD = "flight.hold"
    TICKET = "flight.ticket"
    """Pays for a hold, or without one orders and pays at once."""
    CANCEL_FLIGHT = "flight.cancel"
    """Voids a ticket, then releases the seats. Refused unless the whole amount comes back."""
    BOOK_HOTEL = "hotel.book"
    CANCEL_HOTEL = "hotel.cancel"
    AUTHORIZE = "payment.authorize"
    CAPTURE = "payment.capture"
    RELEASE = "payment.release"
    REFUND = "payment.refund"


class Status(StrEnum):
    HELD = "held"
    """Seats with no valid ticket. If the record lists tickets, they were voided or refunded."""
    QUEUED = "queued"
    """Seats that a consolidator has been asked to ticket, and has not yet."""
    TICKETED = "ticketed"
    VOIDED = "voided"
    BOOKED = "booked"
    CANCELLED = "cancelled"
    AUTHORIZED = "authorized"
    CAPTURED = "captured"
    RELEASED = "released"
    REFUNDED = "refunded"
    PENDING = "pending"
    """The supplier has the write and has not finished it: paid, say, with no ticket yet."""

    @property
    def live(self) -> bool:
        """Whether seats, a room or money are still tied up."""
        return self not in (Status.VOIDED, Status.CANCELLED, Status.RELEASED, Status.REFUNDED)


class Record(Value):
    """An order, a stay or a payment, as the supplier holds it now."""

    id: str
    """What the supplier's API calls it."""
    reference: str
    """What a person quotes to the supplier, such as an airline's locator."""
    status: Status
    amount: Money
    """The price; for a payment, what is authorised or was captured."""
    our_reference: str | None = None
    """The `Write.reference` that it was created under, if we created it."""
    tickets: tuple[str, ...] = ()
    free_until: AwareDatetime | None = None
    """Until when a purchase can be undone at no cost. On a hold: what its ticket would get."""
    expires_at: AwareDatetime | None = None
    """When a hold or an authorisation lapses by itself."""
    penalty: Money | None = None
    """On a cancelled record, what the supplier kept."""
    penalty_shown: bool = True
    """False if the supplier does not say. The penalty is then the most that it could be."""
    segment_statuses: tuple[str, ...] | None = None
    """A GDS's code for each flight. None from a supplier that has no such thing."""

    def at_unknown_cost(self) -> Self:
        return self.replace(penalty=self.amount, penalty_shown=False)

    @property
    def seats(self) -> Seats:
        return Seats.CONFIRMED if self.segment_statuses is None else seats_of(self.segment_statuses)


class Write(Value):
    """One write, frozen before it is first sent. The same Write always makes the same bytes."""

    operation: Operation
    key: str
    """The idempotency key: new for each Step, the same for each resend of that Step."""
    reference: str
    """Our name for the reservation, the same across all its Steps."""
    booking: str
    created_at: AwareDatetime
    amount: Money
    """The most that may be spent; for a cancellation, the least that must come back."""
    offer: Offer | None = None
    """As `price` last returned it."""
    passengers: tuple[Passenger, ...] = ()
    target: Record | None = None
    """The record that it acts on. None when it creates one."""


class Doubt(StrEnum):
    """How to learn what became of a write whose outcome is unknown."""

    REPLAY = "replay"
    """The supplier honours the key: send the same bytes again, and look up if that fails too."""
    LOOK_UP = "look_up"
    """Poll. Once the write can no longer land and is absent, another attempt is safe."""
    LOOK_UP_ONLY = "look_up_only"
    """Poll, but the supplier forbids a second attempt."""
    PERSON = "person"
    """No key and no look-up. Never resend."""


class Capabilities(Value):
    """What a supplier's API can do. Whatever is not declared is taken to be absent."""

    hold: bool = False
    """Reserve seats without paying."""
    cancel: bool = False
    """Release a hold, a queued reservation or a room."""
    void: bool = False
    refund: bool = False
    """Take back a refundable ticket after its void window."""
    find_lost: bool = False
    """Find a record that we never learned the id of, and so list its records too."""
    single_use_searches: bool = False
    """One order uses up every offer of the search that it came from."""


class Supplier(Protocol):
    """Adapters are thread-safe, never retry, and return within their deadline."""

    name: str
    capabilities: Capabilities

    def check_access(self) -> Outcome[None]:
        """Prove that the credentials work, with a call that costs nothing and changes nothing."""

    def doubt(self, write: Write) -> Doubt: ...

    def send(self, write: Write) -> Outcome[Record]:
        """Make the write. `Done` carries the record as it then stands."""

    def look_up(self, write: Write) -> Outcome[Record | None]:
        """Read the record that the write acts on or would have created. Changes nothing."""

    def retrieve(self, identifier: str) -> Outcome[Record | None]:
        """Read a record by its id, or by the reference that a person would quote."""

    def list_records(self, since: datetime) -> Outcome[Sequence[Record]]:
        """Every record created since then, for reconciliation."""


class FlightSupplier(Supplier, Protocol):
    def search(self, query: FlightQuery) -> Outcome[Sequence[FlightOffer]]:
        """Make exactly one billed search."""

    def price(self, offer: FlightOffer) -> Outcome[FlightOffer]:
        """The offer as it can be bought now."""


class HotelSupplier(Supplier, Protocol):
    def search(self, query: HotelQuery) -> Outcome[Sequence[HotelOffer]]:
        """Make exactly one billed search."""

    def verify(self, property_ids: Sequence[str]) -> Outcome[Sequence[Property]]:
        """Those of the properties that the reservation system's register knows."""

    def price(self, offer: HotelOffer) -> Outcome[HotelOffer]:
        """The offer as it can be bought now, which may be another rate than was asked for."""
