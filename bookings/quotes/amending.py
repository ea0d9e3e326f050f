"""What a quote on a booked trip adds, replaces and gives up, and how its terms say so."""

from collections.abc import Collection, Iterator, Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.core.errors import ConflictError, InvalidInputError
from bookings.core.products import PRODUCTS
from bookings.core.states import DesiredState
from bookings.models import Booking, Change, Line, Option, Reservation
from bookings.models.quotes import Amendment, Release
from bookings.quotes.terms import what_comes_back
from bookings.summary import unused_nights
from bookings.summary.timeline import timeline_of
from travelagent.domain.offers import AnyOffer


def read_choice(
    change: Change, options: Sequence[Option], people: Collection[int] | None
) -> tuple[list[Line], Amendment]:
    """`people` are those whom the chooser may book for. None stands for everyone."""
    if len(options) > 1:
        raise InvalidInputError("too_many_options", _("Choose one option."))
    (option,) = options
    if remedy := option.remedy:
        shares = [share for share in remedy.shares if people is None or share.traveler in people]
        remedy = remedy.replace(shares=tuple(shares))
        if not shares or remedy.has_lapsed:
            stale = _("That way on can no longer be booked. Choose another.")
            raise ConflictError("stale_option", stale)
        return remedy.lines, remedy.amendment
    part = change.replaced
    line = Line(offer=option.offer, search=option.search_id, traveler=0, slot=change.slot)
    if part is None:
        lines = [line.replace(traveler=traveler) for traveler in change.travelers]
        return lines, Amendment(travelers=change.travelers)
    releases = [Release(reservation=part.pk, terms=change.release)] if change.release else []
    line = line.replace(traveler=part.traveler_id, slot=part.slot, replaces=part.pk)
    return [line], Amendment(travelers=change.travelers, releases=releases)


def parts_beside(booking: Booking, lines: Sequence[Line]) -> list[Reservation]:
    """The rest of a booked trip, which policy judges with the lines, unless someone is stranded."""
    if booking.change is None or (booking.rescue and booking.rescue.is_stranded):
        return []
    places = {line.place for line in lines}
    wanted = (part for part in booking.all_reservations() if part.offer and part.is_live)
    standing = {part.place: part for part in wanted if part.desired_state != DesiredState.CANCEL}
    others = (part for place, part in standing.items() if place not in places)
    return [part for part in others if not part.is_booked_elsewhere]


def terms_of(
    booking: Booking, lines: Sequence[Line], amendment: Amendment, whole: Sequence[AnyOffer]
) -> list[str]:
    """`whole` is the first traveler's trip as it would be. A remedy brings its own notes."""
    offers = list({line.offer.identity: line.offer for line in lines}.values())
    replaced = [
        (old, line.offer)
        for line in lines
        if line.replaces and (old := booking.reservation(line.replaces).offer)
    ]
    terms = [
        term
        for old, new in replaced
        if new.is_exchange
        for term in PRODUCTS[new.kind].exchange_terms(old, new)
    ]
    terms += [_on_release(booking, release, lines) for release in amendment.releases]
    for line in lines if booking.rescue is None else ():
        timeline = timeline_of(booking.all_reservations(), line.traveler)
        terms += unused_nights.warnings_about(line.offer, timeline)
    for offer in offers:
        own = PRODUCTS[offer.kind].terms(offer)
        terms += [f"{offer.name}: {term}" for term in own] if len(offers) > 1 else own
    terms += [*_risks(offers), *amendment.notes]
    if booking.rescue is None:
        for old, new in replaced:
            terms += PRODUCTS[new.kind].clashes(old, new, whole)
        terms += [remark for product in PRODUCTS.values() for remark in product.remarks(whole)]
    if (people := len(amendment.travelers)) > 1:
        terms.append(f"Each of the {people} travelers gets a reservation of their own.")
    return list(dict.fromkeys(terms)) or ["The flights stay as the airline has moved them."]


def _on_release(booking: Booking, release: Release, lines: Sequence[Line]) -> str:
    old = booking.reservation(release.reservation)
    product = PRODUCTS[old.kind]
    name = f"at {old}" if product.is_lodging else f"({old})"
    if release.terms is None:
        return f"The old {product.noun} {name} is cancelled already."
    outcome = (
        f"cancelled: {what_comes_back(release.terms)}."
        if release.is_quoted
        else "cancelled, if all of it is refunded. Otherwise the travel desk takes that up."
    )
    if any(line.replaces == old.pk for line in lines):
        return f"The new {product.noun} is booked first. Only then is the old one {name} {outcome}"
    return f"Last of all, the {product.noun} {name} is {outcome}"


def _risks(offers: Sequence[AnyOffer]) -> Iterator[str]:
    """On a booked trip, tickets are always bought last."""
    if any(PRODUCTS[offer.kind].is_transport for offer in offers):
        for offer in offers:
            product = PRODUCTS[offer.kind]
            if not product.is_transport and product.costs_to_undo(offer, timezone.now()):
                yield (
                    f"The {product.noun} at {offer.name} is booked before the ticket. "
                    "It would stay booked, and be paid for, even if the ticket failed."
                )
