"""Listing an option's seats and bags, and choosing them for the quote that is on screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext as _

from bookings.core import extras
from bookings.core.errors import ConflictError, InvalidInputError
from bookings.core.states import State
from bookings.engine import access
from bookings.engine.unit_of_work import locked, locked_for
from bookings.models import Booking, ExtrasListing, Option, Quote
from bookings.quotes import revision
from bookings.services.book import clean_reason, require_state
from bookings.shopping import extras as listings
from bookings.shopping.results import find_options
from policy.engine import Outcome
from travelagent.accounts.models import User


@dataclass(frozen=True)
class ExtrasList:
    note: str
    status: str = ExtrasListing.Status.READY
    options: Sequence[listings.ExtraOption] = ()


def list_extras(booking: Booking, *, by: User, option_id: str) -> ExtrasList:
    """What policy allows each traveler. A failure is reported once, and then tried again."""
    access.require(access.may_choose(by, booking))
    found = find_options(booking, [option_id])
    if not found:
        raise InvalidInputError("unknown_option", _("That is not one of this trip’s options now."))
    offer = found[0].offer
    note = extras.allowance(offer)
    if not listings.are_sold_with(booking, offer):
        return ExtrasList(note and f"{note} {extras.bought_elsewhere(offer)}")
    listing = _listing(booking, found[0])
    on_sale = listing.on_sale.extras if listing.status == ExtrasListing.Status.READY else ()
    options = [
        option
        for person in (booking.party if on_sale else ())
        for option in listings.options(booking, offer, person, on_sale)
        if option.policy is not Outcome.HIDDEN
    ]
    return ExtrasList(note, listing.status, options)


def _listing(booking: Booking, option: Option) -> ExtrasListing:
    listing = listings.listing_for(booking, option.offer)
    if listing and (listing.is_pending or listings.is_fresh(listing)):
        return listing
    with locked(booking.pk) as current:
        if listing is None or listing.status == ExtrasListing.Status.READY:
            return listings.ask(current, option.offer, option.search_id)
        current.extras_listings.filter(pk=listing.pk, status=listing.status).delete()
    return listing


def begin_choosing(booking_id: UUID, *, by: User, digest: str) -> None:
    with locked_for(by, booking_id) as booking:
        _require_quote(booking, by, digest)
        listings.ask_for_quote(booking, ExtrasListing.Purpose.CHOOSING)


def stop_choosing(booking_id: UUID, *, by: User) -> None:
    with locked_for(by, booking_id) as booking:
        access.require(access.may_choose(by, booking))
        choosing = booking.extras_listings.filter(purpose=ExtrasListing.Purpose.CHOOSING)
        choosing.update(quote=None, purpose="")


def choose_extras(
    booking_id: UUID, *, by: User, digest: str, ids: Sequence[str], reason: str = ""
) -> None:
    """Quote again with exactly these. An empty `reason` leaves the one that was given before."""
    with locked_for(by, booking_id) as booking:
        choices = _require_quote(booking, by, digest).choices
        reason = clean_reason(booking, reason) or choices.reason
        revision.choose(booking, ids, choices.replace(reason=reason))


def _require_quote(booking: Booking, user: User, digest: str) -> Quote:
    access.require(access.may_choose(user, booking))
    refusal = _("Seats and bags cannot be chosen while the trip is %(state)s.")
    require_state(booking, [State.QUOTED], refusal)
    if booking.quote is None or booking.quote.digest != digest:
        raise ConflictError("stale_quote", _("That is not this trip's latest quote. Review it."))
    return booking.quote
