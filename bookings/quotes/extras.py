"""Puts chosen seats and bags on a quote's lines, and says what they mean for its terms."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from bookings.core import extras
from bookings.core.errors import InvalidInputError
from bookings.core.states import State
from bookings.models import Booking, Choices, ExtrasListing, Line
from bookings.shopping.extras import ExtraOption, are_sold_with, ask_for_quote, id_of
from travelagent.domain.extras import Extra, ExtraKind
from travelagent.domain.trips import TripRequest
from travelagent.locales import as_company

MAX_EXTRAS = 200
"""In one selection."""


def attach(booking: Booking, lines: Sequence[Line], choices: Choices) -> tuple[list[Line], Choices]:
    """Without a word on extras, a flight that is chosen again keeps those on its quote."""
    if choices.extras is not None:
        return with_ids(booking, lines, choices.extras), choices
    quote = booking.quote if booking.state == State.QUOTED else None
    settled = quote.lines if quote and quote.choices.extras is not None else ()
    earlier = {
        (line.traveler, line.offer.identity): line.offer.extras
        for line in settled
        if are_sold_with(booking, line.offer)
    }
    if not any((line.traveler, line.offer.identity) in earlier for line in lines):
        return list(lines), choices
    kept = [
        line.with_extras(earlier.get((line.traveler, line.offer.identity), ())) for line in lines
    ]
    return kept, choices.replace(extras=ids_on(booking, kept))


def ids_on(booking: Booking, lines: Sequence[Line]) -> tuple[str, ...]:
    return tuple(chosen.id for chosen in chosen_on(booking, lines))


def chosen_on(booking: Booking, lines: Sequence[Line]) -> list[ExtraOption]:
    """Those that the lines pay for. A change only keeps what was paid for before."""
    return [
        ExtraOption(id_of(booking, line.offer, line.traveler, extra), line.traveler, extra)
        for line in lines
        for extra in (() if line.offer.is_exchange else line.offer.extras)
    ]


def with_ids(booking: Booking, lines: Sequence[Line], ids: Sequence[str]) -> list[Line]:
    """The lines with exactly those extras. Raises if they cannot all be bought together."""
    if len(ids) > MAX_EXTRAS:
        message = _("Choose at most %(limit)s seats and bags.") % {"limit": MAX_EXTRAS}
        raise InvalidInputError("too_many_extras", message)
    listed = dict(_listed(booking)) if ids else {}
    chosen: dict[tuple[int, str], list[Extra]] = {
        (line.traveler, line.offer.identity): [] for line in lines
    }
    for extra_id, times in Counter(ids).items():
        if extra_id not in listed:
            message = _("That is not one of this trip’s seats or bags. List them again.")
            raise InvalidInputError("unknown_extra", message)
        owner, extra = listed[extra_id]
        if times > 1:
            raise _refusal("repeated_extra", _("%(extra)s is named more than once."), extra)
        if owner not in chosen:
            raise _refusal("foreign_extra", _("%(extra)s belongs to another option."), extra)
        chosen[owner].append(extra)
    # A change of flights keeps the extras of the journeys that it leaves alone.
    attached = [
        line
        if line.offer.is_exchange
        else line.with_extras(chosen[line.traveler, line.offer.identity])
        for line in lines
    ]
    _require_no_clash(attached)
    return attached


def _listed(booking: Booking) -> Iterator[tuple[str, tuple[tuple[int, str], Extra]]]:
    """By id, each extra that was listed, after the traveler and the offer that it is for."""
    for listing in booking.extras_listings.all():
        for person in booking.party:
            owner = person.pk, listing.offer.identity
            for extra in listing.on_sale.extras:
                yield id_of(booking, listing.offer, person.pk, extra), (owner, extra)


def _require_no_clash(lines: Sequence[Line]) -> None:
    seated, taken = set(), set()
    for line in lines:
        for seat in (extra for extra in line.offer.extras if extra.kind is ExtraKind.SEAT):
            flight = line.slot, seat.covers
            if (line.traveler, flight) in seated:
                message = _("%(extra)s would be a second seat for one traveler on that flight.")
                raise _refusal("clashing_extras", message, seat)
            if (seat.seat, flight) in taken:
                raise _refusal("clashing_extras", _("%(extra)s is chosen for two travelers."), seat)
            seated.add((line.traveler, flight))
            taken.add((seat.seat, flight))


def _refusal(code: str, message: str, extra: Extra) -> InvalidInputError:
    return InvalidInputError(code, message % {"extra": extras.label(extra)})


def request_of(booking: Booking, traveler_id: int) -> TripRequest:
    """With that traveler's usual seat and bags, where the request itself does not say."""
    request = booking.request
    person = next(person for person in booking.party if person.pk == traveler_id)
    usual = person.preferences.left_open_by(request)
    bags = usual.checked_bags if request.checked_bags is None else request.checked_bags
    return request.replace(seat=request.seat or usual.seat, checked_bags=bags)


def seek_wished(booking: Booking) -> None:
    """Have a worker quote again with the seats and bags that the travelers wish for."""
    if _is_seeking(booking):
        ask_for_quote(booking, ExtrasListing.Purpose.WISHES)


def _is_seeking(booking: Booking) -> bool:
    quote = booking.quote
    return any(
        are_sold_with(booking, line.offer)
        and extras.has_unmet_wish(line.offer, request_of(booking, line.traveler))
        for line in (quote.lines if quote and quote.choices.extras is None else ())
    )


@as_company()
def remarks(booking: Booking, *, have_sought: bool = False) -> list[str]:
    """What the agent says of wishes for seats and bags as it presents a quote."""
    if not have_sought and _is_seeking(booking):
        return [_("I am asking the airline for the seats and bags that you want.")]
    lines = booking.quote.lines if booking.quote else ()
    elsewhere = (
        extras.bought_elsewhere(line.offer)
        for line in lines
        if not are_sold_with(booking, line.offer)
        if extras.has_unmet_wish(line.offer, request_of(booking, line.traveler))
    )
    return [*wish_remarks(booking), *dict.fromkeys(elsewhere)]


def wish_remarks(booking: Booking) -> list[str]:
    """Whether the quote has the seat and the bags that each traveler wishes for."""
    lines = booking.quote.lines if booking.quote else ()
    said = []
    for person in booking.party:
        request = request_of(booking, person.pk)
        offers = (line.offer for line in lines if line.traveler == person.pk)
        theirs = [remark for offer in offers for remark in extras.wish_remarks(offer, request)]
        if theirs and request != booking.request:
            theirs.insert(0, _("From the profile’s preferences:"))
        if theirs:
            name = [f"{person}:"] if len(booking.party) > 1 else []
            said.append(" ".join([*name, *dict.fromkeys(theirs)]))
    return said


@as_company()
def terms(booking: Booking, lines: Sequence[Line]) -> list[str]:
    found: list[str] = []
    for line in lines:
        old = booking.reservation(line.replaces).offer if line.replaces else None
        if old and line.offer.is_exchange:
            found += extras.exchange_terms(old, line.offer)
        else:
            found += extras.terms(line.offer)
            found += [
                _("%(extra)s is not on the new ticket.") % {"extra": extra.name}
                for extra in (old.extras if old else ())
            ]
    return list(dict.fromkeys(found))
