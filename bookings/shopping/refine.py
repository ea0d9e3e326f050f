"""Shows cheaper, earlier, later or simply more results, without searching again."""

from django.utils.translation import gettext as _

from bookings.core.states import Kind
from bookings.messaging.replies import say
from bookings.models import Booking, Listing, Option
from bookings.shopping import shortlist, summarize
from travelagent.assistant import Refinement
from travelagent.domain.airlines import airline_name
from travelagent.domain.offers import AnyOffer
from travelagent.formats import money
from travelagent.locales import as_company


def refine(booking: Booking, refinement: Refinement, *, kind: str | None, way_back: bool) -> None:
    if booking.request.stops:
        say(booking, "next_move", whole_plans=True)
        return
    if refinement in (Refinement.EARLIER, Refinement.LATER):
        kind = Kind.FLIGHT
    leg = -1 if way_back else 0
    shown, exhausted = [], []
    for old in _listings(booking, kind):
        than = _point_of_comparison(booking, old, refinement)
        further = shortlist.refined(summarize.candidates(booking, old), than, refinement, leg)
        if any(not candidate.hidden for candidate in further):
            shown.append(summarize.fill(booking, old.renew(), further))
        else:
            best = min(
                than, key=lambda offer: shortlist.distance(offer, refinement, leg), default=None
            )
            limit = _than(best, refinement)
            exhausted.append({"kind": old.kind, "than": limit, "hidden": len(further)})
    airline = " or ".join(map(airline_name, booking.request.airlines))
    say(
        booking, "refined", refinement=refinement, shown=shown, exhausted=exhausted, airline=airline
    )


@as_company()
def _than(best: AnyOffer | None, refinement: Refinement) -> str:
    """The words that follow "no cheaper flights", with their leading space."""
    if best is None or refinement is Refinement.MORE:
        return ""
    cheaper = refinement is Refinement.CHEAPER
    words = _("than %(name)s at %(price)s") if cheaper else _("than %(name)s")
    return " " + words % {"name": best.name, "price": money(best.price)}


def show_first_options(booking: Booking) -> None:
    quote = booking.standing_quote
    picked = {line.offer.identity for line in quote.lines} if quote else set()
    picked |= {
        option.offer.identity for option in booking.shown_options() if option.picked and not quote
    }
    for old in _listings(booking, None):
        listing = old.renew()
        summarize.fill(booking, listing, summarize.candidates(booking, listing), picked)
    say(booking, "first_options")


def _listings(booking: Booking, kind: str | None) -> list[Listing]:
    current = booking.listings.filter(current=True)
    return [listing for listing in current if kind in (None, listing.kind)]


def _point_of_comparison(booking: Booking, old: Listing, refinement: Refinement) -> list[AnyOffer]:
    """Later means later than the flight that was chosen, or else than any on screen."""
    if refinement is Refinement.MORE:
        ever = Option.objects.filter(listing__booking=booking, listing__query=old.query)
        return [option.offer for option in ever]
    options = list(old.options.all())
    picked = [option for option in options if option.picked]
    return [option.offer for option in picked or options]
