"""Hotel rooms: booked in one write, and changed by booking anew. Pure."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from bookings.core import nights
from bookings.core.products import hotel_answers, hotel_filters, hotel_ranking
from bookings.core.products.base import Product, TermChange, Wish
from bookings.core.products.browsing import Filter, Liking, Order, Reason
from bookings.core.products.entries import Entry, certainty_of
from bookings.core.products.hotel_wishes import wishes_of
from bookings.core.states import Kind
from travelagent.domain.offers import AnyOffer, HotelOffer
from travelagent.domain.people import Documents, Need
from travelagent.domain.preferences import HOTEL_PROGRAMMES, Preferences, programme_of
from travelagent.domain.spelling import name_key
from travelagent.domain.trips import TripRequest
from travelagent.suppliers.protocols import Operation, Record, Status

BEDTIME, SMALL_HOURS = time(23, 30), time(0, 30)
A_PREFERRED_PROGRAMME = Decimal("0.2")

SENTENCES = {
    "choose": _("Choose a hotel"),
    "on_offer": _("Hotels on offer"),
    "alternatives": _("Alternative hotels"),
    "skip": _("Continue without a hotel"),
    "list_note": _("Confirmed by the reservation system"),
    "cancel": _("Cancel this room"),
    "change": _("Change the nights"),
    "change_note": "",
    "one_found": _("1 hotel rate at %(price)s"),
    "found": ngettext_lazy(
        "%(n)d hotel rate from %(price)s", "%(n)d hotel rates from %(price)s", "n"
    ),
    "none_found": _("I found no hotel that I can offer for those dates."),
    "none_on_dates": _("I found no hotels on those dates. Shall I try three days either side?"),
    "none_near_dates": _(
        "I found no hotels up to three days either side. Try other dates, or another place."
    ),
    "search_failed": _(
        "My search failed at the hotel supplier, so I have no options to show. "
        "You can ask me to search again."
    ),
    "unheard": _("I have no answer from %(suppliers)s, so some hotels may be missing."),
    "wish_unmet": _("I found no suitable hotel %(wanted)s."),
    "wish_blocked": _("The travel policy allows no hotel that I found %(wanted)s. %(because)s."),
    "all_hidden": _("The travel policy allows none of the hotels I found: %(reason)s."),
    "some_hidden": ngettext_lazy(
        "The travel policy hid %(number)s hotel rate.",
        "The travel policy hid %(number)s hotel rates.",
        "number",
    ),
    "further": ngettext_lazy(
        "Here is %(number)s %(further)s hotel rate.",
        "Here are %(number)s %(further)s hotel rates.",
        "number",
    ),
    "none_further": _("This search has no %(further)s hotels%(than)s."),
    "none_further_allowed": _(
        "This search has no %(further)s hotels%(than)s that the travel policy allows."
    ),
    "drop_or_close": _(
        "Nothing is booked yet. Shall I drop only the hotel, or close the whole trip?"
    ),
    "none_to_cancel": _(
        "This trip has no hotel that I can cancel now, and I have changed nothing."
    ),
}


class Hotel(Product[HotelOffer]):
    kind = Kind.HOTEL
    noun = "room"
    sentences = SENTENCES
    suppliers_setting = "HOTEL_SUPPLIERS"

    buy = Operation.BOOK_HOTEL
    undo = Operation.CANCEL_HOTEL
    effects = {buy: {Status.BOOKED}, undo: {Status.CANCELLED}}
    step_labels = {buy: _("Book the room"), undo: _("Cancel the room")}
    is_lodging = True

    def is_wanted(self, request: TripRequest) -> bool:
        return request.wants_hotel

    def wishes(self, request: TripRequest, currency: str) -> Iterator[Wish[HotelOffer]]:
        return ((wish.name, wish.is_met) for wish in wishes_of(request))

    def wish_phrases(self, request: TripRequest) -> dict[str, str]:
        return {wish.name: wish.phrase for wish in wishes_of(request)}

    def score(self, offer: HotelOffer, request: TripRequest) -> Decimal:
        return hotel_ranking.score(offer)

    def reasons(
        self, offer: HotelOffer, request: TripRequest, rivals: Sequence[HotelOffer]
    ) -> Iterable[Reason]:
        return hotel_ranking.reasons(offer, request, rivals)

    def likings(self, offer: HotelOffer, preferences: Preferences) -> Iterator[Liking]:
        if (key := self.programme_of(offer)) and key in preferences.hotel_programmes:
            yield Liking(HOTEL_PROGRAMMES[key].name, A_PREFERRED_PROGRAMME)

    def programme_of(self, offer: HotelOffer) -> str | None:
        return programme_of(offer.chain)

    def needs_of(self, documents: Documents) -> tuple[Need, ...]:
        return documents.room_needs

    def rows(self, offer: HotelOffer) -> tuple[str, ...]:
        """Not by its id, so that two suppliers' rates for one hotel can share its card."""
        return (f"{name_key(offer.name)} {name_key(offer.address)}",)

    def filters(self, request: TripRequest, step: int) -> Iterable[Filter[HotelOffer]]:
        return hotel_filters.filters()

    def orders(self, request: TripRequest, step: int) -> Iterable[Order[HotelOffer]]:
        return hotel_filters.orders()

    def details(self, offer: HotelOffer, request: TripRequest) -> dict[str, Any]:
        return {"facilities": [], **offer.facts(), "distance_km": offer.distance_km}

    def is_flexible(self, offer: HotelOffer) -> bool:
        return offer.refundable

    def supplier_neutral_key(self, offer: HotelOffer) -> Hashable:
        """Without the room's name, which each supplier spells its own way."""
        return offer.refundable, name_key(offer.name)

    def is_same_venue(self, booked: HotelOffer, offer: HotelOffer) -> bool:
        return offer.property_id == booked.property_id

    def is_same_on_other_days(self, chosen: HotelOffer, offer: HotelOffer) -> bool:
        moved = chosen.replace(check_in=offer.check_in, check_out=offer.check_out)
        return moved.identity == offer.identity

    def as_repriced(self, quoted: HotelOffer, priced: HotelOffer) -> HotelOffer:
        """A hotel keeps the name that the register gave it, and the rest of its description."""
        return priced.described_as(quoted)

    def describe(self, offer: HotelOffer) -> dict[str, list[str]]:
        price = [f"That is {offer.nightly} a night.", *due_at_hotel(offer)]
        return hotel_answers.describe(offer) | {"price": price}

    def price_label(self, offer: HotelOffer) -> str:
        return offer.room

    def terms(self, offer: HotelOffer) -> list[str]:
        if offer.is_booked_elsewhere:
            return ["The room was booked elsewhere, so its terms are not on record."]
        cancelling = "The room is prepaid and not refundable."
        if until := offer.local_free_until:
            deadline = f"{until.day} {until:%B %Y, %H:%M %Z}"
            cancelling = f"The room is free to cancel until {deadline}."
        return [cancelling, *due_at_hotel(offer)]

    def term_changes(
        self, old: HotelOffer, new: HotelOffer, quoted_at: datetime, now: datetime
    ) -> Iterator[TermChange]:
        if self.costs_to_undo(new, now) and not self.costs_to_undo(old, quoted_at):
            yield TermChange(f"Free cancellation at {old.name} has ended, or is about to.")
        elif old.free_until != new.free_until:
            later = bool(new.free_until and (not old.free_until or new.free_until > old.free_until))
            yield TermChange(f"The cancellation terms at {old.name} have changed.", not later)
        if old.due_at_hotel != new.due_at_hotel:
            yield TermChange(f"What is due at {old.name} has changed.", bool(new.due_at_hotel))

    def remarks(self, trip: Sequence[AnyOffer]) -> list[str]:
        return nights.remarks(trip)

    def entries(self, offer: HotelOffer, record: Record, key: str) -> Iterator[Entry]:
        yield Entry(
            key=key,
            title=offer.name,
            location=offer.address or offer.city,
            starts=offer.check_in,
            ends=offer.check_out,
            notes=(offer.room,),
            certainty=certainty_of(record.seats),
        )

    def has_pieces(self, offer: HotelOffer) -> bool:
        return offer.nights > 1

    def has_begun(self, offer: HotelOffer, now: datetime, today: date) -> bool:
        return offer.check_in < today

    def period(self, offer: HotelOffer) -> tuple[datetime, datetime]:
        """Only overnight, so another trip can share the stay's first or last day."""
        begins = datetime.combine(offer.check_in, BEDTIME)
        return begins, datetime.combine(offer.check_out, SMALL_HOURS)


def due_at_hotel(offer: HotelOffer) -> list[str]:
    return [f"A further {fee} is due at the hotel." for fee in offer.due_at_hotel]
