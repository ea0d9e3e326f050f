"""Passes a search's offers through the gates, and puts the best of them before the traveler."""

from collections.abc import Collection
from dataclasses import dataclass

from django.conf import settings

from bookings.flow import policy_gate, verify_gate
from bookings.flow.node import passed
from bookings.flow.shortlist import Candidate, Shortlist, refined, serves, shortlist, why_hidden
from bookings.guard import move
from bookings.models import Booking, Button, Listing, Option
from bookings.replies import say
from bookings.states import Kind
from travelagent.assistant import Refinement, shift_dates

EXCEPTION = Button(label="Ask for an exception", action=policy_gate.EXCEPTION)


@dataclass(frozen=True)
class Shown:
    """What one listing came to, for the reply."""

    kind: str
    shortlist: Shortlist
    hidden: int
    all_hidden_because: str = ""


def present(booking: Booking, listings: list[Listing]) -> None:
    asked, shift = booking.request, booking.day_shift
    if shift:
        booking.dialogue = booking.dialogue.replace(request=shift_dates(asked, shift))
        booking.day_shift = 0
    shown = [_fill(booking, each, _candidates(booking, each)) for each in listings]
    if shown[0].shortlist.picks:
        move(booking, booking.offer)
    else:
        booking.listings.update(current=False)
        move(booking, booking.collect)
    blocked = any(each.all_hidden_because or each.shortlist.blocked for each in shown)
    say(
        booking,
        "options" if shown[0].shortlist.picks else "no_options",
        shown=shown,
        shifted=bool(shift),
        buttons=[EXCEPTION] if blocked else [],
    )


def offer_alternatives(booking: Booking, kinds: Collection[str] = ()) -> bool:
    """List the stored results again, less what failed to sell. Return whether there are any.

    This costs no search. An offer that has since been used up is found again before it is bought.
    """
    latest = {each.kind: each for each in booking.listings.exclude(trip=None).order_by("pk")}
    booking.listings.update(current=False)
    before = {each.offer.identity for each in booking.quote.lines} if booking.quote else set()
    found = []
    for kind in sorted(kinds):
        old = latest[kind]
        listing = booking.listings.create(kind=kind, query=old.query, search=old.search)
        found.append(_fill(booking, listing, _candidates(booking, listing), before).shortlist.picks)
    return bool(found) and all(found)


def refine(booking: Booking, refinement: Refinement) -> None:
    changed = []
    for old in booking.listings.filter(current=True).select_related("search"):
        on_screen = [each.offer for each in old.options.all()]
        candidates = refined(_candidates(booking, old), on_screen, refinement)
        if not any(not each.hidden for each in candidates):
            continue
        old.current = False
        old.save(update_fields=["current"])
        listing = booking.listings.create(
            kind=old.kind, query=old.query, search=old.search, trip=old.trip
        )
        changed.append(_fill(booking, listing, candidates))
    say(booking, "refined", refinement=refinement, shown=changed)


def _candidates(booking: Booking, listing: Listing) -> list[Candidate]:
    assert listing.search is not None
    if listing.kind == Kind.HOTEL:
        verify_gate.note_verdict(booking, listing.search)
    offers = [
        each
        for each in verify_gate.verified(listing.search)
        if each.identity not in booking.dropped_offers
        and each.price.currency == settings.COMPANY_CURRENCY
        and serves(each, booking.request)
    ]
    return policy_gate.judge(booking, listing, offers)


def _fill(
    booking: Booking, listing: Listing, candidates: list[Candidate], picked: Collection[str] = ()
) -> Shown:
    best = shortlist(candidates, booking.request)
    options = Option.objects.bulk_create(
        Option(
            listing=listing,
            position=position,
            offer=each.offer,
            verdict=each.verdict,
            picked=each.offer.identity in picked,
        )
        for position, each in enumerate(best.picks)
    )
    passed(
        booking,
        "summarize",
        f"Showed {len(options)} of {len(candidates)} {listing.kind} offers",
        given={"search": listing.search_id},
        rule="Five at most: preferred suppliers first, then by policy and price.",
        verdict={
            "options": [
                {"id": str(each.pk), "offer": each.offer.id, "name": each.offer.name}
                for each in options
            ],
            "unmet": best.unmet,
        },
    )
    hidden = [each for each in candidates if each.hidden]
    because = why_hidden(hidden) if hidden and not best.picks else ""
    return Shown(listing.kind, best, len(hidden), because)
