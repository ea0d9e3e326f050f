"""Flights: held, then ticketed, and changed by exchanging the ticket. Pure."""

from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from bookings.core import extras, nights, open_jaws
from bookings.core.products import flight_answers, flight_documents, flight_filters, flight_ranking
from bookings.core.products.base import Product, TermChange, Wish
from bookings.core.products.browsing import Filter, Liking, Order, Reason
from bookings.core.products.entries import Entry, certainty_of
from bookings.core.products.flight_wishes import wishes_of
from bookings.core.states import Kind
from travelagent.domain.airports import find_airport
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer, FlightOffer, Segment, Slice
from travelagent.domain.people import Documents, Need
from travelagent.domain.preferences import Preferences
from travelagent.domain.seats import Seats, seats_of
from travelagent.domain.trips import Place, TripRequest
from travelagent.suppliers.protocols import (
    Capabilities,
    FlightQuery,
    Operation,
    Query,
    Record,
    Status,
)

SAME_FLIGHT = timedelta(hours=12)
"""An airline can move a flight past midnight. Further than this, it is another day's."""

SENTENCES = {
    "choose": _("Choose a flight"),
    "on_offer": _("Flights on offer"),
    "alternatives": _("Alternative flights"),
    "skip": _("Continue without a flight"),
    "list_note": _("Times are local"),
    "cancel": _("Cancel this ticket"),
    "change": _("Change the flights"),
    "change_note": _("For another flight on the same day, enter that day."),
    "one_found": _("1 flight at %(price)s"),
    "found": ngettext_lazy("%(n)d flight from %(price)s", "%(n)d flights from %(price)s", "n"),
    "none_found": _("I found no flight that I can offer for those dates."),
    "none_on_dates": _("I found no flights on those dates. Shall I try three days either side?"),
    "none_near_dates": _(
        "I found no flights up to three days either side. Try other dates, or another place."
    ),
    "search_failed": _(
        "My search failed at the flight supplier, so I have no options to show. "
        "You can ask me to search again."
    ),
    "unheard": _("I have no answer from %(suppliers)s, so some flights may be missing."),
    "wish_unmet": _("I found no suitable flight %(wanted)s."),
    "wish_blocked": _("The travel policy allows no flight that I found %(wanted)s. %(because)s."),
    "all_hidden": _("The travel policy allows none of the flights I found: %(reason)s."),
    "some_hidden": ngettext_lazy(
        "The travel policy hid %(number)s flight.",
        "The travel policy hid %(number)s flights.",
        "number",
    ),
    "further": ngettext_lazy(
        "Here is %(number)s %(further)s flight.",
        "Here are %(number)s %(further)s flights.",
        "number",
    ),
    "none_further": _("This search has no %(further)s flights%(than)s."),
    "none_further_allowed": _(
        "This search has no %(further)s flights%(than)s that the travel policy allows."
    ),
    "drop_or_close": _(
        "Nothing is booked yet. Shall I drop only the flight, or close the whole trip?"
    ),
    "none_to_cancel": _(
        "This trip has no flight that I can cancel now, and I have changed nothing."
    ),
}


class Flight(Product[FlightOffer]):
    kind = Kind.FLIGHT
    noun = "ticket"
    sentences = SENTENCES
    suppliers_setting = "FLIGHT_SUPPLIERS"
    has_search_fee = True
    soft_wishes = ("checked_bags",)
    most_of_a_row = 1

    hold = Operation.HOLD
    buy = Operation.TICKET
    exchange = Operation.CHANGE_FLIGHT
    undo = Operation.CANCEL_FLIGHT
    accept = Operation.ACCEPT_FLIGHTS
    effects = {
        hold: {Status.HELD, Status.QUEUED, Status.PENDING, Status.TICKETED},
        buy: {Status.QUEUED, Status.TICKETED},
        exchange: {Status.TICKETED, Status.VOIDED, Status.CANCELLED},
        undo: {Status.VOIDED, Status.CANCELLED},
    }
    step_labels = {
        hold: _("Hold the seats"),
        buy: _("Issue the ticket"),
        exchange: _("Change the ticket"),
        accept: _("Accept the new flights"),
        undo: _("Cancel the flight"),
    }
    is_transport = True
    poll_pauses = (timedelta(minutes=20), timedelta(days=1))

    def is_wanted(self, request: TripRequest) -> bool:
        return request.wants_flight

    def serves(self, offer: FlightOffer, request: TripRequest) -> bool:
        """A city's code also finds airfields that the traveler did not mean."""
        if request.stops:
            places = [request.origin, *(stop.place for stop in request.stops)]
            airports = {code for place in places if place for code in place.airports}
            return {offer.slices[0].first.origin, offer.slices[0].last.destination} <= airports
        home_from = request.return_from or request.destination
        ends = [(request.origin, request.destination), (home_from, request.origin)]
        return all(
            _at(origin, journey.first.origin) and _at(destination, journey.last.destination)
            for journey, (origin, destination) in zip(offer.slices, ends, strict=False)
        )

    def wishes(self, request: TripRequest, currency: str) -> Iterator[Wish[FlightOffer]]:
        return ((wish.name, wish.is_met) for wish in wishes_of(request))

    def wish_phrases(self, request: TripRequest) -> dict[str, str]:
        return {wish.name: wish.phrase for wish in wishes_of(request)}

    def score(self, offer: FlightOffer, request: TripRequest) -> Decimal:
        return flight_ranking.score(offer, request)

    def reasons(
        self, offer: FlightOffer, request: TripRequest, rivals: Sequence[FlightOffer]
    ) -> Iterator[Reason]:
        return flight_ranking.reasons(offer, request, rivals)

    def likings(self, offer: FlightOffer, preferences: Preferences) -> Iterator[Liking]:
        return flight_ranking.likings(offer, preferences)

    def rows(self, offer: FlightOffer) -> tuple[str, ...]:
        return tuple(map(_aircraft, offer.slices))

    def steps(self, query: Query) -> dict[int, str]:
        assert isinstance(query, FlightQuery)
        exchange = query.exchange
        if len(exchange.ticket.slices if exchange else query.legs) == 1:
            return {0: ""}
        headings = [_("Way out"), _("Way home")]
        return {at: str(headings[at]) for at in (exchange.replaced if exchange else (0, 1))}

    def column(self, offer: FlightOffer, step: int) -> Hashable:
        journey = offer.slices[step]
        sold_as = ((segment.carrier, segment.cabin) for segment in journey.segments)
        return journey.fare_family, offer.refundable, *sold_as

    def filters(self, request: TripRequest, step: int) -> Iterator[Filter[FlightOffer]]:
        return flight_filters.filters(step)

    def orders(self, request: TripRequest, step: int) -> Iterator[Order[FlightOffer]]:
        return flight_filters.orders(step)

    def details(self, offer: FlightOffer, request: TripRequest) -> dict[str, Any]:
        return offer.facts() | {"checked_bags": offer.checked_bags}

    def supplier_neutral_key(self, offer: FlightOffer) -> Hashable:
        """Without the fare's name, which each supplier spells its own way."""
        return offer.refundable, *(
            (segment.flight, segment.departs_at, segment.cabin) for segment in offer.segments
        )

    def has_policy_facts(self, offer: FlightOffer) -> bool:
        return all(journey.fare_family for journey in offer.slices)

    def describe(self, offer: FlightOffer) -> dict[str, list[str]]:
        return flight_answers.describe(offer)

    def price_label(self, offer: FlightOffer) -> str:
        return str(_("Fare"))

    def needs_of(self, documents: Documents) -> tuple[Need, ...]:
        return documents.flight_needs

    def needs_passport(self, offer: FlightOffer) -> bool:
        return offer.needs_passport

    def document_warnings(
        self, held: Documents, offer: FlightOffer, supplier: Any
    ) -> Iterator[str]:
        return flight_documents.warnings(held, offer, supplier)

    def programmes_sent(
        self, held: Documents, offer: FlightOffer, supplier: Any
    ) -> tuple[str, ...]:
        if offer.is_exchange or not held.loyalty:
            return ()
        return tuple(account.airline for account in supplier.documents_sent(held, offer).loyalty)

    def arrival_for(self, offer: FlightOffer, stay: nights.Stay) -> str | None:
        return nights.spoken_landing(offer) if nights.stay_for(offer, stay) == stay else None

    def terms(self, offer: FlightOffer) -> list[str]:
        if offer.fully_refundable:
            return ["The fare is refundable before departure."]
        if offer.refundable:
            penalty = offer.refund_penalty or "a penalty that the airline does not state"
            return [f"The fare is refundable before departure, less {penalty}."]
        if not offer.refund_stated:
            return ["The airline does not say whether the fare is refundable. Count on no refund."]
        return ["The fare is not refundable."]

    def remarks(self, trip: Sequence[AnyOffer]) -> list[str]:
        return list(open_jaws.remarks(trip))

    def term_changes(
        self, old: FlightOffer, new: FlightOffer, quoted_at: datetime, now: datetime
    ) -> Iterator[TermChange]:
        if _times(old) != _times(new):
            yield TermChange(f"The times of {old.name} have changed.")
        if self.terms(old) != self.terms(new) and (old.refundable or new.refundable):
            better = new.fully_refundable or not old.refundable
            yield TermChange(f"The refund terms of {old.name} have changed.", not better)
        if old.changeable != new.changeable:
            yield TermChange(f"The change terms of {old.name} have changed.", old.changeable)

    def exchange_terms(self, old: FlightOffer, new: FlightOffer) -> list[str]:
        fee = f", which includes the airline’s fee of {new.change_penalty}"
        sum_up = f"brings back {new.cost * -1}" if new.cost.amount < 0 else f"costs {new.cost}"
        return [
            f"The change {sum_up}{fee if new.change_penalty else ''}.",
            f"It replaces {old.name}, and cannot be undone. Seats and bags may not carry over.",
        ]

    def exchange_fee(self, offer: FlightOffer) -> Money | None:
        return offer.change_penalty

    def clashes(
        self, old: FlightOffer, new: FlightOffer, trip: Sequence[AnyOffer]
    ) -> Iterator[str]:
        """Each leg of a plan is a ticket of its own, so no airline keeps them in order."""
        for other in trip:
            if isinstance(other, FlightOffer) and other is not new:
                first, second = (other, new) if other.starts_at < old.starts_at else (new, other)
                if second.starts_at <= first.ends_at:
                    yield (
                        f"You could not take both: {second.name} leaves before {first.name} lands."
                    )

    def costs_to_undo(self, offer: FlightOffer, now: datetime) -> bool:
        return offer.free_until is None

    def free_until(
        self, offer: FlightOffer, record: Record | None, can: Capabilities
    ) -> datetime | None:
        if record:
            return record.free_until if can.void or can.refund else None
        return offer.free_until if can.refund else None

    def as_retimed(self, offer: FlightOffer, record: Record) -> FlightOffer | None:
        flying = record.status is Status.TICKETED and record.seats is not Seats.NONE
        if not flying or len(record.itinerary) != len(offer.slices):
            return None
        journeys = list(zip(offer.slices, record.itinerary, strict=True))
        if all(old.schedule == new.schedule for old, new in journeys):
            return None
        slices = (
            new.replace(fare_family=new.fare_family or old.fare_family) for old, new in journeys
        )
        return offer.replace(slices=tuple(slices))

    def entries(self, offer: FlightOffer, record: Record, key: str) -> Iterator[Entry]:
        tickets = [_("Ticket %(number)s") % {"number": ticket} for ticket in record.tickets]
        for way, journey in enumerate(offer.slices):
            for leg, segment in enumerate(journey.segments):
                origin, airport = segment.origin, find_airport(segment.origin)
                route = {"flight": segment.flight, "origin": origin, "to": segment.destination}
                yield Entry(
                    key=f"{key}-{way}-{leg}",
                    title=_("%(flight)s, %(origin)s to %(to)s") % route,
                    location=f"{airport.name} ({origin})" if airport else origin,
                    starts=_at_airport(segment.departs_at, origin),
                    ends=_at_airport(segment.arrives_at, segment.destination),
                    notes=(
                        *tickets,
                        segment.carrier_name,
                        *extras.labels_on(segment, offer, record),
                    ),
                    certainty=certainty_of(seats_on(segment, offer, record)),
                )

    def timetable(self, offer: FlightOffer) -> str:
        return "".join(journey.model_dump_json() for journey in offer.slices)

    def shows_exchange(self, record: Record, offer: FlightOffer) -> bool:
        """The airline may have retimed the new flights since."""
        flown = [segment for journey in record.itinerary for segment in journey.segments]
        return len(flown) == len(offer.segments) and all(
            current.flight == sold.flight
            and (
                current.departs_at.date() == sold.departs_at.date()
                or abs(current.departs_at - sold.departs_at) < SAME_FLIGHT
            )
            for current, sold in zip(flown, offer.segments, strict=True)
        )


def seats_on(segment: Segment, offer: AnyOffer, record: Record) -> Seats:
    """Where the supplier's codes cannot be matched to flights, each is as bad as the worst."""
    codes, segments = record.segment_statuses or (), offer.segments
    if len(codes) == len(segments) and segment in segments:
        return seats_of([codes[segments.index(segment)]])
    return record.seats


def _at_airport(moment: datetime, code: str) -> datetime:
    airport = find_airport(code)
    return moment.astimezone(airport.zone) if airport else moment


def _at(place: Place | None, airport: str) -> bool:
    return place is None or airport in place.airports


def _aircraft(journey: Slice) -> str:
    """Equal for the same flights, also where partners sell them under their own numbers."""
    return " ".join(
        f"{segment.operating_carrier or segment.carrier}-{segment.origin}-{segment.destination}"
        f"-{segment.departs_at.timestamp():.0f}"
        for segment in journey.segments
    )


def _times(offer: FlightOffer) -> list[tuple[datetime, datetime]]:
    return [(segment.departs_at, segment.arrives_at) for segment in offer.segments]
