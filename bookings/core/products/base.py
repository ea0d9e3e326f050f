"""What the rest of `bookings` may ask of any kind of product. Pure."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Generic

from bookings.core.nights import Stay
from bookings.core.products.browsing import Filter, Liking, OfferT, Order, Reason
from bookings.core.products.entries import Entry, certainty_of
from bookings.core.states import Kind
from bookings.core.timing import safely_undoable
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer
from travelagent.domain.people import Documents, Need
from travelagent.domain.preferences import Preferences
from travelagent.domain.trips import TripRequest
from travelagent.suppliers.protocols import Capabilities, Operation, Query, Record, Status

Wish = tuple[str, Callable[[OfferT], bool]]
"""The name of something that the traveler asked for, and whether an offer meets it.

One without a name is a second best, which is applied if it can be and never reported.
"""


@dataclass(frozen=True)
class TermChange:
    text: str
    worse: bool = True


class Product(ABC, Generic[OfferT]):
    kind: Kind
    noun: str
    """What one purchase is called in a quote's terms, such as "room"."""
    sentences: Mapping[str, Any]
    """Its wording for pages and replies, lazily translated. Every kind has the same keys."""
    suppliers_setting: str
    """The setting that lists the suppliers that are switched on."""
    has_search_fee = False
    soft_wishes: Collection[str] = ()
    """The names of the wishes that put some offers first, and rule none out."""
    most_of_a_row = 2
    """How many of the best few may be at one hotel, or on the same flights."""

    hold: Operation | None = None
    """Reserves without paying, for an offer that is holdable."""
    buy: Operation
    exchange: Operation | None = None
    """Changes an order in one write. Without it, a change buys anew and then cancels the old."""
    undo: Operation
    """The compensation for each of the three above."""
    accept: Operation | None = None
    """Agrees to the new times that its supplier has set."""
    effects: Mapping[Operation, set[Status]]
    """For each operation, the statuses in which a record shows that it took effect."""
    step_labels: Mapping[Operation, Any]
    """What the page calls each operation while it runs, lazily translated."""
    is_transport = False
    """It takes the traveler there or back, so one that is left over could strand them."""
    is_lodging = False
    """It is not undone while the transport that leads to it may stand."""
    poll_pauses = (timedelta(hours=12), timedelta(days=7))
    """The shortest and the longest time between two reads of a booked one."""

    def template(self, name: str) -> str:
        """Its "card", "span" (one line of when and where), "plan_line", or "rows" of results."""
        return f"trips/products/{self.kind}/{name}.html"

    def say(self, key: str, **values: object) -> str:
        return str(self.sentences[key] % values)

    # Shopping

    @abstractmethod
    def is_wanted(self, request: TripRequest) -> bool: ...

    def serves(self, offer: OfferT, request: TripRequest) -> bool:
        """False for something that a search finds and the traveler cannot have meant."""
        return True

    def wishes(self, request: TripRequest, currency: str) -> Iterable[Wish[OfferT]]:
        """The weightiest first, since a later one gives way."""
        return ()

    def wish_phrases(self, request: TripRequest) -> Mapping[str, str]:
        """Each wish's words for a reply, by its name. `replies/_wish.txt` has any others."""
        return {}

    def score(self, offer: OfferT, request: TripRequest) -> Decimal:
        """The whole cost, plus a price on each inconvenience. The lowest is recommended."""
        return offer.whole_cost.amount

    def reasons(
        self, offer: OfferT, request: TripRequest, rivals: Sequence[OfferT]
    ) -> Iterable[Reason]:
        """Why it is recommended, the weightiest first. `rivals` are all options, itself too."""
        return ()

    def likings(self, offer: OfferT, preferences: Preferences) -> Iterable[Liking]:
        return ()

    def rows(self, offer: OfferT) -> tuple[str, ...]:
        """The row of results that holds it, at each step of choosing: a hotel, or each journey."""
        return (offer.name,)

    def steps(self, query: Query) -> Mapping[int, str]:
        """The positions in `rows` that are chosen one after another, each with its heading."""
        return {0: ""}

    def column(self, offer: OfferT, step: int) -> Hashable:
        """At any step but the last, a row has one card for all offers that are equal in this."""
        return None

    def filters(self, request: TripRequest, step: int) -> Iterable[Filter[OfferT]]:
        return ()

    def orders(self, request: TripRequest, step: int) -> Iterable[Order[OfferT]]:
        """Besides the ranking and the price, by which every kind can be sorted."""
        return ()

    def details(self, offer: OfferT, request: TripRequest) -> dict[str, Any]:
        """What the API says of an option."""
        return offer.facts()

    def is_flexible(self, offer: OfferT) -> bool:
        """Every shortlist has one such offer, if there is any."""
        return offer.holdable

    def supplier_neutral_key(self, offer: OfferT) -> Hashable:
        """Equal for the same thing from different suppliers."""
        return offer.refundable, offer.name, offer.starts

    def has_policy_facts(self, offer: OfferT) -> bool:
        """False if the supplier left out something that the travel policy judges by."""
        return True

    def is_same_venue(self, booked: OfferT, offer: OfferT) -> bool:
        """A change lists only such offers, if there are any."""
        return False

    # Terms

    def describe(self, offer: OfferT) -> dict[str, list[str]]:
        """Sentences that answer a question about an offer, by the question's subject."""
        return {}

    def price_label(self, offer: OfferT) -> str:
        """What a receipt writes beside the price."""
        return offer.name

    def needs_of(self, documents: Documents) -> tuple[Need, ...]:
        """The accessibility needs that its vendor should hear of."""
        return ()

    def programme_of(self, offer: OfferT) -> str | None:
        """The hotel programme in which it earns points."""
        return None

    def needs_passport(self, offer: OfferT) -> bool:
        return False

    def document_warnings(self, held: Documents, offer: OfferT, supplier: Any) -> Iterable[str]:
        """A sentence for each of the traveler's documents that its order will leave out."""
        return ()

    def programmes_sent(self, held: Documents, offer: OfferT, supplier: Any) -> tuple[str, ...]:
        """The airlines whose loyalty numbers its order will carry."""
        return ()

    def arrival_for(self, offer: OfferT, stay: Stay) -> str | None:
        """When it arrives, in words, if these are the hotel nights that it calls for."""
        return None

    def is_same_on_other_days(self, chosen: OfferT, offer: OfferT) -> bool:
        """Whether a choice carries over to this offer, once other days have been searched."""
        return False

    def as_repriced(self, quoted: OfferT, priced: OfferT) -> OfferT:
        """The offer to buy, after the supplier has priced it again."""
        return priced

    @abstractmethod
    def terms(self, offer: OfferT) -> list[str]: ...

    def term_changes(
        self, old: OfferT, new: OfferT, quoted_at: datetime, now: datetime
    ) -> Iterable[TermChange]:
        """What differs between an offer as it was quoted and as it is now, besides the price."""
        if self.terms(old) != self.terms(new):
            yield TermChange(f"The terms of {old.name} have changed.")

    def exchange_terms(self, old: OfferT, new: OfferT) -> list[str]:
        return []

    def exchange_fee(self, offer: OfferT) -> Money | None:
        """The part of an exchange's cost that the order's new total may leave out."""
        return None

    def clashes(self, old: OfferT, new: OfferT, trip: Sequence[AnyOffer]) -> Iterable[str]:
        """Warnings about other parts of the trip that a change would make impossible."""
        return ()

    def remarks(self, trip: Sequence[AnyOffer]) -> list[str]:
        """How its offers fit with the rest of one traveler's trip."""
        return []

    def costs_to_undo(self, offer: OfferT, now: datetime) -> bool:
        return not safely_undoable(offer.free_until, now)

    # Once it is bought

    def free_until(
        self, offer: OfferT, record: Record | None, can: Capabilities
    ) -> datetime | None:
        """Whatever the terms allow, it is undone only if the supplier's API can do that."""
        return (record or offer).free_until if can.cancel else None

    def shows_exchange(self, record: Record, offer: OfferT) -> bool:
        """Whether an order has been changed to this offer."""
        return False

    def as_retimed(self, offer: OfferT, record: Record) -> OfferT | None:
        """The offer at the record's times, if the supplier has moved it."""
        return None

    def timetable(self, offer: OfferT) -> str:
        """Differs after each retiming, so that the traveler hears of each."""
        return str(offer.starts)

    def entries(self, offer: OfferT, record: Record, key: str) -> Iterable[Entry]:
        """Its lines in an itinerary. Each has `key`, or a key that begins with it."""
        certainty = certainty_of(record.seats)
        yield Entry(key, offer.name, offer.places[0], offer.starts_at, offer.ends_at, (), certainty)

    def has_pieces(self, offer: OfferT) -> bool:
        """Whether it has several journeys or nights, which can only be cancelled together."""
        return len(offer.starts) > 1

    def has_begun(self, offer: OfferT, now: datetime, today: date) -> bool:
        return offer.starts_at <= now

    def period(self, offer: OfferT) -> tuple[datetime, datetime]:
        """When it ties the traveler down. Times without a zone are those of the place."""
        return offer.starts_at, offer.ends_at
