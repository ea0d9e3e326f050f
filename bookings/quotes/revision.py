"""Quotes the same trip again with other seats and bags, chosen or wished for."""

from collections.abc import Sequence
from typing import Any

from bookings.core import extras
from bookings.engine.jobs import Continue, Next, Sleep
from bookings.engine.unit_of_work import audit_decision, transition
from bookings.messaging.replies import say
from bookings.models import Booking, Choices, ExtrasListing, Line
from bookings.quotes import gatekeeper
from bookings.quotes.extras import ids_on, remarks, request_of, with_ids
from bookings.shopping import extras as listings
from travelagent.domain.extras import Extra, ExtraKind

WISHES_TO_TRY = (set(ExtraKind), {ExtraKind.BAG}, {ExtraKind.SEAT}, set[ExtraKind]())
"""Where policy would ask more because of them, seats give way first."""


def choose(booking: Booking, ids: Sequence[str], choices: Choices) -> None:
    """A choice that changes nothing leaves the quote as it is."""
    quote = booking.quote
    assert quote is not None
    lines = with_ids(booking, quote.lines, ids)
    if tuple(lines) != quote.lines or choices != quote.choices:
        assessment = _assess(booking, lines, choices)
        assessment.require_quotable()
        _present(booking, assessment, "The traveler chooses from what the supplier listed.")
    booking.extras_listings.update(quote=None, purpose="")


def next_step(booking: Booking, idle: Sleep) -> Next:
    """Ask suppliers for what is pending, and then add what was wished for. Otherwise, `idle`."""
    unfinished = booking.extras_listings.filter(status__in=ExtrasListing.PENDING)
    wanted = booking.extras_listings.filter(purpose=ExtrasListing.Purpose.WISHES)
    if not (rows := list((unfinished | wanted).defer("on_sale"))):
        return idle
    awaited = listings.awaited(booking)
    pending = [row for row in awaited if row.is_pending]
    if not pending and any(row.purpose == ExtrasListing.Purpose.WISHES for row in awaited):
        _add_wished(booking, awaited)
        return Continue()
    if not (queue := pending or [row for row in rows if row.is_pending]):
        return idle
    work = listings.next_step(booking, min(queue, key=lambda row: row.due_at), busy=bool(pending))
    if isinstance(work, Sleep) and work.until and idle.until:
        return Sleep(min(work.until, idle.until), work.busy)
    return work


def _add_wished(booking: Booking, awaited: Sequence[ExtrasListing]) -> None:
    """Only as far as policy then asks no more of the traveler or an approver."""
    quote = booking.quote
    assert quote is not None
    ready = [row for row in awaited if row.status == ExtrasListing.Status.READY]
    wished = _wished(booking, quote.lines, {row.offer.identity: row for row in ready})
    for kinds in WISHES_TO_TRY:
        lines = [
            line.with_extras([extra for extra in line.offer.extras if extra.kind in kinds])
            for line in wished
        ]
        assessment = _assess(booking, lines, quote.choices)
        if not assessment.demands_more_than(quote):
            break
    booking.extras_listings.update(quote=None, purpose="")
    causes: dict[str, Any] = {
        "unanswered": len(ready) < len(awaited),
        "against_policy": lines != wished,
    }
    if any(line.offer.extras for line in lines):
        rule = "The travelers' wishes are met as cheaply as policy allows."
        _present(booking, assessment, rule, **causes)
    else:
        say(booking, "no_extras", unmet=remarks(booking, have_sought=True), **causes)


def _wished(
    booking: Booking, lines: Sequence[Line], by_offer: dict[str, ExtrasListing]
) -> list[Line]:
    taken: set[tuple[str, Extra]] = set()
    wished = []
    for line in lines:
        listing = by_offer.get(line.offer.identity)
        on_sale = listing.on_sale.extras if listing else ()
        free = [extra for extra in on_sale if (line.slot, extra) not in taken]
        chosen = extras.wished(line.offer, request_of(booking, line.traveler), free)
        taken.update((line.slot, extra) for extra in chosen if extra.kind is ExtraKind.SEAT)
        wished.append(line.with_extras(chosen))
    return wished


def _assess(booking: Booking, lines: Sequence[Line], choices: Choices) -> gatekeeper.Assessment:
    kept = [booking.reservation(pk) for pk in booking.quote_keeps]
    return gatekeeper.assess(booking, lines, kept, choices.replace(extras=ids_on(booking, lines)))


def _present(booking: Booking, assessment: gatekeeper.Assessment, rule: str, **causes: Any) -> None:
    chosen = [extra for line in assessment.lines for extra in line.offer.extras]
    audit_decision(
        booking,
        "select",
        f"Selected {', '.join(extra.name for extra in chosen) or 'no seat or bag'}",
        given=list(assessment.choices.extras or ()),
        rule=rule,
        verdict=[extra.service for extra in chosen],
    )
    booking.choices = assessment.choices
    gatekeeper.issue_quote(booking, assessment)
    transition(booking, booking.present_quote)
    say(booking, "extras", quote=booking.quote, wishes=remarks(booking), **causes)
