"""The contract between the saga and every adapter."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import Literal, Protocol, Self

from pydantic import AwareDatetime, Field

from travelagent.domain.extras import ExtraKind, ExtrasOnSale
from travelagent.domain.landmarks import Landmark
from travelagent.domain.memberships import NO_ACCOUNTS, Accounts
from travelagent.domain.money import Money
from travelagent.domain.names import NameLimits
from travelagent.domain.offers import AnyOffer, Cabin, FlightOffer, HotelOffer, Offer, Slice
from travelagent.domain.people import Documents, Passenger
from travelagent.domain.seats import Seats, seats_of
from travelagent.domain.value import Value, omitted_if
from travelagent.suppliers.outcomes import Outcome
from travelagent.suppliers.pictures import Pictures

CITY_RADIUS_KM = 15
LANDMARK_RADIUS_KM = 5


class Leg(Value):
    origin: str
    """The IATA code of an airport or a city."""
    destination: str
    day: date


class Exchange(Value):
    """Turns a flight search into a search for changes to an existing ticket."""

    order: str
    """The `Record.id`."""
    ticket: FlightOffer
    """The current journey. Its price is the total paid so far."""
    replaced: tuple[int, ...]
    """The positions of the slices to replace. The query has one leg for each."""


class FlightQuery(Value):
    kind: Literal["flight"] = "flight"
    legs: tuple[Leg, ...]
    adults: int = 1
    cabin: Cabin | None = None
    nonstop: bool = False
    exchange: Exchange | None = None
    accounts: Accounts = Field(NO_ACCOUNTS, exclude=True, repr=False)
    """Never serialised, so no number reaches a table, a log or an export by way of a query."""

    @property
    def first_day(self) -> date:
        return self.legs[0].day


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
    time_zone: str | None = omitted_if(None)
    near: Landmark | None = omitted_if(None)
    """What to search around, in place of the city's centre."""
    accounts: Accounts = Field(NO_ACCOUNTS, exclude=True, repr=False)

    @property
    def centre(self) -> Landmark:
        return self.near or Landmark(latitude=self.latitude, longitude=self.longitude)

    @property
    def radius_km(self) -> int:
        """A supplier gives its most popular hotels and not the nearest, so a landmark's is small.

        It widens away from the city's centre, where hotels are fewer.
        """
        if self.near is None:
            return CITY_RADIUS_KM
        out_of_town = int(self.near.kilometres_to(self.latitude, self.longitude))
        return min(LANDMARK_RADIUS_KM + out_of_town, CITY_RADIUS_KM)

    @property
    def first_day(self) -> date:
        return self.check_in


Query = FlightQuery | HotelQuery


class Property(Value):
    """A hotel's entry in the reservation system's own register."""

    id: str
    name: str
    chain: str | None = None
    facilities: tuple[str, ...] = ()
    """With `chain`, from a supplier whose search does not give them."""


class Operation(StrEnum):
    """Every call that changes something at a supplier."""

    HOLD = "flight.hold"
    TICKET = "flight.ticket"
    """Pays for a hold, or without one orders and pays at once."""
    CHANGE_FLIGHT = "flight.change"
    """Moves the target's ticket to the offer's flights, and pays the difference. Not undoable."""
    ACCEPT_FLIGHTS = "flight.accept"
    """Tells the airline that its change to the target's flights is accepted. Costs nothing."""
    CANCEL_FLIGHT = "flight.cancel"
    """Voids or refunds a ticket, then releases the seats."""
    BOOK_HOTEL = "hotel.book"
    CANCEL_HOTEL = "hotel.cancel"
    AUTHORIZE = "payment.authorize"
    CAPTURE = "payment.capture"
    RELEASE = "payment.release"
    REFUND = "payment.refund"
    """Refunds the write's amount, which may be only part of the payment."""


REFUND_TOO_SMALL = "refund_too_small"
"""The code of a cancellation refused because less would come back than its Write demands."""
MOVED_AGAIN = "moved_again"
"""The code of an acceptance refused because the flights are no longer those of its Write."""
PAYMENT_FAILED = "payment_failed"
"""The code of a payment that the supplier itself lists as failed."""
EXTRA_GONE = "extra_gone"
"""The code of an order refused because one of its seats or bags is no longer for sale."""
KEY_SPENT = "key_spent"
"""The code of a failure that the supplier replays for this idempotency key. A new key is safe."""


class Status(StrEnum):
    HELD = "held"
    """Seats with no valid ticket. If the record lists tickets, they were voided or refunded."""
    QUEUED = "queued"
    """Seats that a consolidator has been asked to ticket, and has not yet."""
    TICKETED = "ticketed"
    VOIDED = "voided"
    EXCHANGED = "exchanged"
    """Set by us, not by a supplier: a change has moved the ticket to another reservation."""
    BOOKED = "booked"
    CANCELLED = "cancelled"
    AUTHORIZED = "authorized"
    CAPTURED = "captured"
    RELEASED = "released"
    REFUNDED = "refunded"
    """In full. A payment that was refunded in part is still captured."""
    PENDING = "pending"
    """The supplier has the write and has not finished it: paid, say, with no ticket yet."""

    @property
    def live(self) -> bool:
        """Whether seats, a room or money are still tied up."""
        undone = (Status.VOIDED, Status.CANCELLED, Status.RELEASED, Status.REFUNDED)
        return self not in (*undone, Status.EXCHANGED)


class PaymentState(StrEnum):
    """The state of a payment that a supplier lists, and that has not yet bought a ticket."""

    PENDING = "pending"
    """Money has moved or still may, and the order does not show it."""
    FAILED = "failed"


class Credit(Value):
    """What an airline gave in place of money, towards a later flight."""

    code: str
    name: str
    amount: Money
    expires_on: date | None = None
    """None when the supplier does not say."""
    id: str = omitted_if("")
    """By which its supplier takes it as payment. Empty if only the airline does."""


class CancellationTerms(Value):
    """The result of cancelling now. The three amounts add up to the record's amount."""

    refund: Money
    """The part that comes back as money."""
    credit: Money
    penalty: Money
    void: bool = False
    """The ticket would be voided, as if it had never been sold."""
    valid_until: AwareDatetime | None = None
    """When these terms are known to get worse, such as the end of a void window."""
    credit_restored: Money | None = omitted_if(None)
    """Of the record's `paid_by_credit`, what becomes a credit again. The rest is `credit_lost`."""
    credit_lost: Money | None = omitted_if(None)

    @property
    def all_credit(self) -> Money:
        return self.credit + self.credit_restored if self.credit_restored else self.credit

    @property
    def total(self) -> Money:
        return self.refund + self.credit + self.penalty

    def out_of(self, paid: Money) -> Self:
        """A supplier quotes on today's price. Add whatever was paid above that to the penalty."""
        if paid.currency != self.total.currency or paid <= self.total:
            return self
        return self.replace(penalty=self.penalty + paid - self.total)


class Record(Value):
    """An order, a stay or a payment, as the supplier holds it now."""

    id: str
    """The identifier that the supplier's API uses."""
    reference: str
    """What a person quotes to the supplier, such as an airline's locator."""
    status: Status
    amount: Money
    """The price; for a payment, what is authorised or was captured."""
    our_reference: str | None = None
    """The `Write.reference` that it was created under, if we created it."""
    tickets: tuple[str, ...] = ()
    paid_without_ticket: bool = False
    """Some airlines never give a ticket number, and others give it late."""
    payment: PaymentState | None = None
    free_until: AwareDatetime | None = None
    """The deadline for undoing a purchase at no cost. On a hold, the one its ticket would have."""
    expires_at: AwareDatetime | None = None
    """When a hold or an authorisation lapses by itself."""
    penalty: Money | None = None
    """On a cancelled record, what did not come back as money. Any `credits` are part of it."""
    penalty_shown: bool = True
    """False if the supplier does not say. The penalty is then the most that it could be."""
    segment_statuses: tuple[str, ...] | None = None
    """A GDS's code for each flight. None from a supplier that has no such thing."""
    itinerary: tuple[Slice, ...] = ()
    """The flights as they stand now. Empty if the supplier does not show them."""
    awaits_acceptance: bool = omitted_if(False)
    """The airline has moved flights, and asks for an answer."""
    extras: tuple[tuple[ExtraKind, str], ...] = omitted_if(())
    """Each seat and bag that was bought with an order and is on it now, with any seat's number."""
    credits: tuple[Credit, ...] = ()
    paid_by_credit: Money | None = omitted_if(None)
    """What an airline credit paid of an order. No other amount here includes it but `credits`."""
    refunded: Money | None = None
    """On a payment, all that has gone back so far."""
    repaid_by_changes: Money | None = None
    """On an order, the money that the supplier shows it gave back for cheaper flights."""
    unreturned: Money | None = None
    """Set by the saga: the part of `amount` that the supplier took off the price and kept."""

    @property
    def was_paid(self) -> bool:
        """Whether these flights were ever paid for, unlike seats that were only held."""
        return bool(self.tickets) or self.paid_without_ticket

    def at_unknown_cost(self) -> Self:
        return self.replace(penalty=self.amount, penalty_shown=False)

    @property
    def net_of_refunds(self) -> Money:
        return self.amount - self.refunded if self.refunded else self.amount

    @property
    def seats(self) -> Seats:
        return Seats.CONFIRMED if self.segment_statuses is None else seats_of(self.segment_statuses)


class SavedCard(Value):
    """A card that the processor holds for us. Nothing here could charge it anywhere else."""

    customer: str
    payment_method: str
    label: str
    """Such as "Visa ending 4242, expires 12/2030"."""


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
    """The most that may be spent; for a cancellation, the smallest acceptable cash refund."""
    credit: Money | None = None
    """For a cancellation: the smallest acceptable airline credit. Extra cash counts towards it."""
    offer: Offer | None = None
    """The offer as `price` last returned it."""
    passengers: tuple[Passenger, ...] = ()
    programmes: tuple[str, ...] = omitted_if(())
    """The airlines whose loyalty numbers it carries. The numbers themselves are never stored."""
    remark: str = omitted_if("")
    """The traveler's request in their own words, if the supplier `takes_remark`."""
    card: SavedCard | None = None
    """The card to authorise, in place of the one that the adapter was built with."""
    target: Record | None = None
    """The record that it acts on. None when it creates one."""

    @property
    def room_request(self) -> str:
        """The remark, after any need that the guests' documents state."""
        is_needed = any(guest.documents.room_needs for guest in self.passengers)
        return f"{'Accessible room required.' if is_needed else ''} {self.remark}".strip()


def flight_days(slices: Sequence[Slice]) -> list[tuple[str, date]]:
    """Identifies flights by number and day, since the airline may have retimed them."""
    segments = (segment for journey in slices for segment in journey.segments)
    return [(segment.flight, segment.departs_at.date()) for segment in segments]


def is_changed_or_refunded(write: Write, record: Record) -> bool:
    """Whether the record shows a flight change or a refund. Its status alone may show neither."""
    if write.operation is Operation.CHANGE_FLIGHT:
        wanted = write.offer.slices if isinstance(write.offer, FlightOffer) else ()
        return flight_days(record.itinerary) == flight_days(wanted)
    nothing = write.amount * 0
    before = write.target.refunded if write.target else None
    return (before or nothing) + write.amount <= (record.refunded or nothing)


class Doubt(StrEnum):
    """How to learn what became of a write whose outcome is unknown."""

    REPLAY = "replay"
    """The supplier honours the key: send the same bytes again, and look up if that fails too."""
    LOOK_UP = "look_up"
    """Poll. Once the write can no longer land and is absent, another attempt is safe."""
    LOOK_UP_ONLY = "look_up_only"
    """Poll, but the supplier forbids a second attempt."""
    ASK_IF_ABSENT = "ask_if_absent"
    """Like LOOK_UP_ONLY, but if the request arrived, only the supplier's staff can rule it out."""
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
    change: bool = False
    """Search with an `Exchange`, and move a ticket to one of the offers."""
    extras: bool = False
    """List an offer's seats and bags, and sell them with an order that is paid for at once."""
    credits: bool = omitted_if(False)
    """Take one of its own airline credits towards an order that is paid for at once."""
    find_lost: bool = False
    """Find a record whose id we never received, and list all records."""
    find_places: bool = omitted_if(False)
    """Look up an address or a venue: the adapter is also a `PlaceFinder`."""
    single_use_searches: bool = False
    """One order uses up every offer of the search that it came from."""
    fare_codes: bool = False
    """Search with the company's negotiated codes, and sell the fares that they bring."""
    member_fares: bool = False
    """Search with a traveler's airline loyalty numbers."""
    hotel_programmes: tuple[str, ...] = ()
    """Those whose numbers a search can carry."""
    accessibility_needs: bool = False
    """Pass them on with a booking."""
    names: NameLimits = NameLimits()
    remark_pattern: str | None = None
    """What a traveler's request must match to be sent with a purchase. None if it takes none."""

    def takes_remark(self, text: str) -> bool:
        return bool(self.remark_pattern and re.fullmatch(self.remark_pattern, text))


class Supplier(Protocol):
    """Adapters are thread-safe, never retry, and return within their deadline."""

    name: str
    capabilities: Capabilities

    def check_access(self) -> Outcome[None]:
        """Prove that the credentials work, with a call that costs nothing and changes nothing."""

    def doubt(self, write: Write) -> Doubt: ...

    def send(self, write: Write) -> Outcome[Record]:
        """Make the write. `Done` carries the record as it is afterwards."""

    def look_up(self, write: Write) -> Outcome[Record | None]:
        """Read the record that the write acts on or would have created. Changes nothing."""

    def retrieve(self, identifier: str) -> Outcome[Record | None]:
        """Read a record by its id, or by the reference that a person would quote."""

    def quote_cancellation(self, record: Record, offer: AnyOffer) -> Outcome[CancellationTerms]:
        """Changes nothing. Refused if the API cannot cancel the record, or state the cost."""

    def list_records(self, since: datetime) -> Outcome[Sequence[Record]]:
        """Every record created since then, for reconciliation."""


class FlightSupplier(Supplier, Protocol):
    def search(self, query: FlightQuery) -> Outcome[Sequence[FlightOffer]]:
        """Make exactly one billed search."""

    def price(self, offer: FlightOffer) -> Outcome[FlightOffer]:
        """The offer as it can be bought now."""

    def documents_sent(self, documents: Documents, offer: FlightOffer) -> Documents:
        """The traveler's documents that an order for this offer would include. Makes no call."""


class PlaceFinder(Protocol):
    def find_place(self, text: str) -> Outcome[Landmark | None]:
        """The best match for an address or a venue, anywhere in the world."""


class ExtrasSupplier(FlightSupplier, Protocol):
    """Its `price` keeps those of an offer's extras that are still for sale, at their new prices."""

    def list_extras(self, offer: FlightOffer) -> Outcome[ExtrasOnSale]:
        """Not billed, and changes nothing."""


class HotelSupplier(Supplier, Protocol):
    pictures: Pictures

    def search(self, query: HotelQuery) -> Outcome[Sequence[HotelOffer]]:
        """Make exactly one billed search."""

    def verify(self, property_ids: Sequence[str]) -> Outcome[Sequence[Property]]:
        """The given properties that are in the reservation system's register."""

    def price(self, offer: HotelOffer) -> Outcome[HotelOffer]:
        """The offer as it can be bought now, which may be another rate than was asked for."""
