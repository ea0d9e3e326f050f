"""Shows cheaper, earlier, later or simply more results, without searching again.

"Earlier" and "later" become limits of time in the request, so they hold until they are withdrawn.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.utils.translation import gettext as _

from bookings.core.products import PRODUCTS
from bookings.messaging.replies import say
from bookings.models import Booking, Listing, Option, Refined
from bookings.models.booking import CHOOSING
from bookings.shopping import results, summarize
from bookings.shopping.preferences import preferences_for
from bookings.shopping.shortlist import Candidate, rank
from policy.selectors import policy_for_today
from travelagent.assistant import Refinement
from travelagent.domain.offers import AnyOffer
from travelagent.domain.trips import TripRequest
from travelagent.formats import money
from travelagent.locales import as_company

MINUTE = timedelta(minutes=1)
_OF_TIME = (Refinement.EARLIER, Refinement.LATER)


def refine(booking: Booking, refinement: Refinement, *, kind: str | None, way_back: bool) -> None:
    if booking.request.stops:
        say(booking, "next_move", whole_plans=True)
        return
    shown, exhausted, reordered = [], [], False
    for old in booking.listings.filter(current=True):
        is_meant = (
            PRODUCTS[old.kind].is_transport if refinement in _OF_TIME else kind in (None, old.kind)
        )
        if not (is_meant and old.options.exists()):
            continue
        step = _Step(
            booking, old, refinement, leg=int(way_back and bool(booking.request.return_date))
        )
        if step.further:
            shown.append(step.show())
        else:
            exhausted.append(step.explain())
            reordered |= step.put_cheapest_first()
    say(
        booking,
        "refined",
        refinement=refinement,
        shown=shown,
        exhausted=exhausted,
        reordered=reordered,
    )


def sorted_by_price(booking: Booking) -> list[Listing]:
    """The listings on screen that "cheaper" has reordered."""
    current = booking.listings.filter(current=True) if booking.state in CHOOSING else ()
    return [listing for listing in current if listing.refined and listing.refined.by_price]


def keep_price_order(booking: Booking, listings: Sequence[Listing]) -> None:
    """A further wish that narrows the same search does not undo "cheaper"."""
    earlier = booking.listings.filter(current=False).exclude(trip=None).order_by("pk")
    latest = {old.query: old.refined for old in earlier}
    for listing in listings:
        if (refined := latest.get(listing.query)) and refined.by_price:
            listing.refined = Refined(by_price=True)
            listing.save(update_fields=["refined"])


def stop_sorting_by_price(booking: Booking, old: Listing) -> None:
    """Unlike "go back", this keeps the limits of time, and leaves other listings alone."""
    picked = _chosen(booking)
    old.refined = old.refined and old.refined.replace(by_price=False)
    summarize.fill(booking, old.renew(), _judged(booking, old), picked)
    say(booking, "best_first")


def show_first_options(booking: Booking) -> None:
    picked = _chosen(booking)
    for old in booking.listings.filter(current=True):
        if old.refined and (windows := old.refined.windows_before):
            _amend(booking, outbound_times=windows[0], return_times=windows[1])
        old.refined = None
        summarize.fill(booking, old.renew(), _judged(booking, old), picked)
    say(booking, "first_options")


class _Step:
    """One refinement of one listing."""

    def __init__(self, booking: Booking, old: Listing, refinement: Refinement, leg: int) -> None:
        self.booking, self.old, self.refinement, self.leg = booking, old, refinement, leg
        self.window_field = "return_times" if leg else "outbound_times"
        self.judged = _judged(booking, old)
        fitting = rank(self.judged, self._request_to_keep(), preferences_for(self.booking)).fitting
        for than in self._points_of_comparison():
            self.than = than
            self.further = self._beyond(fitting)
            if self.further:
                break

    def show(self) -> summarize.Shown:
        request, refined = self.booking.request, self.old.refined or Refined()
        if self.refinement is Refinement.CHEAPER:
            refined = refined.replace(by_price=True)
        elif self.refinement in _OF_TIME:
            windows = refined.windows_before or (request.outbound_times, request.return_times)
            refined = refined.replace(windows_before=windows)
            self._limit_time()
        self.old.refined = refined
        return summarize.fill(self.booking, self.old.renew(), self.further)

    def put_cheapest_first(self) -> bool:
        """The best few hold the cheapest offer, so "cheaper" often only changes their order."""
        prices = [offer.price for offer in self.than]
        if self.refinement is not Refinement.CHEAPER or prices[0] == min(prices):
            return False
        picked = _chosen(self.booking)
        self.old.refined = (self.old.refined or Refined()).replace(by_price=True)
        summarize.fill(self.booking, self.old.renew(), self.judged, picked)
        return True

    @as_company()
    def explain(self) -> dict[str, object]:
        """What the reply needs to say that there is nothing further."""
        beyond, words = self._beyond(self.judged), []
        if self.refinement is not Refinement.MORE:
            best = min(self.than, key=self._distance)
            cheaper = self.refinement is Refinement.CHEAPER
            than = _("than %(name)s at %(price)s") if cheaper else _("than %(name)s")
            words.append(than % {"name": best.name, "price": money(best.price)})
        is_barred = all(candidate.hidden for candidate in beyond)
        if not is_barred:
            words.append(_("that fit what you asked for"))
        than = "".join(f" {phrase}" for phrase in words)
        return {"kind": self.old.kind, "than": than, "hidden": is_barred and len(beyond)}

    def _request_to_keep(self) -> TripRequest:
        """Every wish holds, but for the limits on departure that this refinement moves."""
        request = self.booking.request
        if self.refinement not in _OF_TIME:
            return request
        window = getattr(request, self.window_field).replace(depart_after=None, depart_before=None)
        return request.replace(**{self.window_field: window})

    def _points_of_comparison(self) -> list[list[AnyOffer]]:
        """Later means later than what was chosen, or than all on screen, or than the first."""
        if self.refinement is Refinement.MORE:
            ever = Option.objects.filter(
                listing__booking=self.booking, listing__query=self.old.query
            )
            return [[option.offer for option in ever]]
        options = list(self.old.options.all())
        if picked := [option.offer for option in options if option.picked]:
            return [picked]
        offers = [option.offer for option in options]
        return [offers, offers[:1]] if self.refinement in _OF_TIME else [offers]

    def _beyond(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        if self.refinement is Refinement.MORE:
            seen = {offer.identity for offer in self.than}
            return [candidate for candidate in candidates if candidate.offer.identity not in seen]
        reached = min(map(self._distance, self.than))
        return [candidate for candidate in candidates if self._distance(candidate.offer) < reached]

    def _distance(self, offer: AnyOffer) -> float:
        """A sort key: lower means cheaper, earlier or later, whichever was asked for."""
        if self.refinement is Refinement.CHEAPER:
            return float(offer.price.amount)
        departs = offer.departures[self.leg].timestamp()
        return -departs if self.refinement is Refinement.LATER else departs

    def _limit_time(self) -> None:
        """The opposite limit stays if any flight is left between the two."""
        window = getattr(self.booking.request, self.window_field)
        reached = min(self.than, key=self._distance).departures[self.leg]
        times = [candidate.offer.departures[self.leg].time() for candidate in self.further]
        after, before = window.depart_after, window.depart_before
        if self.refinement is Refinement.LATER:
            after = (reached + MINUTE).time()
            before = before if before and min(times) <= before else None
        else:
            before = (reached - MINUTE).time()
            after = after if after and after <= max(times) else None
        window = window.replace(depart_after=after, depart_before=before)
        _amend(self.booking, **{self.window_field: window})


def _chosen(booking: Booking) -> set[str]:
    """The identities of the offers that are quoted, or else picked."""
    if quote := booking.standing_quote:
        return {line.offer.identity for line in quote.lines}
    return {option.offer.identity for option in booking.shown_options() if option.picked}


def _judged(booking: Booking, listing: Listing) -> list[Candidate]:
    """The audit has these offers' verdicts already, unless another policy has been published."""
    shown = listing.options.first()
    if shown and shown.verdict.version == policy_for_today().version:
        return results.rejudge(booking, listing)
    return summarize.candidates(booking, listing)


def _amend(booking: Booking, **changes: object) -> None:
    booking.dialogue = booking.dialogue.replace(request=booking.request.replace(**changes))
