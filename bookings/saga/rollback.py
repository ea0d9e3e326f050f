"""What happens when an attempt to book cannot go on. No model is involved."""

from django.conf import settings
from django.utils import timezone

from bookings.cases.lifecycle import open_case
from bookings.core.errors import BookingError
from bookings.core.products import PRODUCTS
from bookings.core.states import CaseKind, State
from bookings.decisions.ordering import can_stop
from bookings.engine.unit_of_work import audit_decision, transition
from bookings.messaging.replies import say, show
from bookings.models import Booking, BookingFailure, Line, Reservation
from bookings.models.booking import CANCELLED
from bookings.quotes import airline_credits, gatekeeper, terms
from bookings.saga import endings, outcomes, replacement
from bookings.saga.snapshots import take_snapshot
from bookings.shopping import searches, summarize
from bookings.shopping.plans import replanning
from bookings.shopping.plans.showing import shown_plans
from bookings.summary.causes import card_was_refused
from travelagent.suppliers.outcomes import Recovery

STOPPED = "stopped"

# What happens for each kind of recovery once its attempts are used up.
LAST_RESORTS = {
    Recovery.SEARCH_AGAIN: "Undo, drop the offer and show others",
    Recovery.DROP_OFFER: "Undo, drop the offer and show others",
    Recovery.REPLACE_OFFER: "Undo, drop the offer and show others from a new search",
    Recovery.AWAIT_SEATS: "Undo, drop the offer and show others from a new search",
    Recovery.REPRICE: "Undo, get the new price and ask again",
    Recovery.WAIT: "Undo, and let the traveler try again",
    Recovery.LOOK_UP: "Undo, keep watching for it, and let the traveler try again",
    Recovery.DECLINE: "Undo, and tell the traveler",
    Recovery.REFRESH_TOKEN: "Undo, and open a Case about the account",
    Recovery.PERSON: "Undo, and open a Case about the account",
}
_DROPS_OFFER = (Recovery.SEARCH_AGAIN, Recovery.DROP_OFFER, *replacement.NO_SEAT)
_RETIMED = ("seats_retimed", "schedule_changed")
_NEEDS_PERSON = (Recovery.REFRESH_TOKEN, Recovery.PERSON)


def abandon(
    booking: Booking, reservation: Reservation, code: str, recovery: Recovery, *, detail: str = ""
) -> None:
    note_recovery(booking, code, recovery, LAST_RESORTS[recovery])
    if recovery is Recovery.REPLACE_OFFER and code in _RETIMED:
        searches.stop_sharing(reservation.search_id or 0)  # It may be offered at its new times.
    elif recovery in _DROPS_OFFER:
        _drop(booking, reservation)
    elif recovery in _NEEDS_PERSON:
        open_case(booking, CaseKind.ACCOUNT, supplier=reservation.supplier, code=code)
    elif recovery is Recovery.REPRICE and reservation.offer:
        reservation.priced_at = None
    _give_up(booking, code, recovery, reservation, detail)
    if _nothing_was_sent(booking):
        _fall_through(booking)
    elif booking.state == State.BOOKING:  # A price check can also fail as a rollback ends.
        transition(booking, booking.roll_back)


def requote(booking: Booking, reservation: Reservation, code: str) -> None:
    """The new price is known. Ask again, after undoing whatever was already begun."""
    _give_up(booking, code, Recovery.REPRICE, reservation)
    if booking.state == State.CHANGING:
        return
    if not _nothing_was_sent(booking):
        transition(booking, booking.roll_back)
    elif not _ask_again(booking):
        _fall_through(booking)


def stop(booking: Booking) -> None:
    snapshot = take_snapshot(booking, booking.all_reservations())
    if not can_stop(snapshot, timezone.now()):
        say(booking, "too_late_to_stop")
        return
    _give_up(booking, STOPPED, Recovery.DECLINE)
    transition(booking, booking.roll_back)
    say(booking, "stopping")


def awaits_price(booking: Booking) -> Reservation | None:
    """The offer whose new price is needed before the traveler can be asked again."""
    if not _price_rose(booking) or booking.quote is None:
        return None
    return next((part for part in booking.quoted_parts() if part.priced_at is None), None)


def finish_rollback(booking: Booking) -> None:
    if _price_rose(booking):
        if _ask_again(booking):
            return
        if booking.request.stops and not _price_rose(booking):
            return  # Policy refused the new price. The saga comes back once there are other plans.
    transition(booking, booking.finish_rollback)
    _tell_outcome(booking, _wanted_kinds(booking))


def hand_over(booking: Booking) -> None:
    """Leave the trip incomplete. Offer to complete it if every remaining part is secured."""
    transition(booking, booking.hand_over)
    left = booking.parts_left()
    certain = booking.failure is not None and not any(
        part.is_in_doubt or not part.is_secured for part in left
    )
    if certain and _price_rose(booking) and _ask_again(booking, kept=left):
        return
    held = {part.place for part in left}
    missing = {
        kind
        for kind in _wanted_kinds(booking)
        if certain and any((person.pk, kind) not in held for person in booking.party)
    }
    if held and not booking.request.stops:
        booking.plans.all().delete()
    _tell_outcome(booking, missing)


def reopen(booking: Booking) -> None:
    late = booking.state == State.ROLLED_BACK
    transition(booking, booking.cancel if booking.failure == CANCELLED else booking.roll_back)
    if late:
        say(booking, "turned_up")


def lines_as_priced(
    booking: Booking, kept: list[Reservation] | None = None
) -> tuple[list[Line], list[Reservation]]:
    """The quote's lines at their latest prices, less any that is `kept`, and what is kept."""
    quote = booking.quote
    assert quote is not None
    if kept is None:
        kept = [part for part in map(booking.reservation, quote.keeps) if part.is_secured]
    quoted, held = {line.place: line for line in quote.lines}, {part.place for part in kept}
    lines = [
        quoted[part.place].replace(offer=part.offer, search=part.search_id or 0)
        for part in booking.quoted_parts()
        if part.place not in held
    ]
    return lines, kept


def note_recovery(booking: Booking, code: str, recovery: Recovery, action: str) -> None:
    audit_decision(
        booking,
        "handle_error",
        f"{code}: {action.lower()}",
        given={"code": code},
        rule="Each supplier error maps to one bounded recovery.",
        verdict={"recovery": recovery, "action": action},
    )


def _give_up(
    booking: Booking,
    code: str,
    recovery: Recovery,
    reservation: Reservation | None = None,
    detail: str = "",
) -> None:
    booking.failure = BookingFailure(
        code=code,
        recovery=recovery,
        reservation=reservation.pk if reservation else None,
        detail=detail,
    )
    endings.give_up_attempt(booking, failed=reservation)


def _price_rose(booking: Booking) -> bool:
    return booking.failure is not None and booking.failure.recovery is Recovery.REPRICE


def _nothing_was_sent(booking: Booking) -> bool:
    quote = booking.quote
    if booking.state != State.BOOKING or quote is None or quote.keeps:
        return False
    return not any(step.reservation.quote_id == quote.pk for step in booking.all_steps())


def _drop(booking: Booking, reservation: Reservation) -> None:
    quoted = booking.quote.lines if booking.quote else ()
    same_slot = (line.offer for line in quoted if line.slot == reservation.slot)
    for offer in (reservation.offer, *same_slot):
        if offer and offer.identity not in booking.dropped_offers:
            booking.dropped_offers.append(offer.identity)
    searches.stop_sharing(reservation.search_id or 0)


def _ask_again(booking: Booking, kept: list[Reservation] | None = None) -> bool:
    """Quote the same trip at its new price, unless policy no longer allows that."""
    old, failure = booking.quote, booking.failure
    assert old is not None
    assert failure is not None
    lines, kept = lines_as_priced(booking, kept)
    assessment = gatekeeper.assess(
        booking, airline_credits.renew(booking, lines), kept, old.choices
    )
    whole = len(assessment.lines) + len(assessment.kept) == len(old.lines) + len(old.keeps)
    if not (whole and assessment.lines and all(part.quote_id for part in assessment.kept)):
        return False
    quoted = {line.place: line for line in old.lines}
    pairs = [(quoted[line.place], line) for line in assessment.lines]
    found = (
        terms.changes(before.offer, after.offer, quoted_at=old.created_at, now=timezone.now())
        for before, after in pairs
    )
    changes = list(dict.fromkeys(change for group in found for change in group))
    try:
        if any(after.offer.price.currency != settings.COMPANY_CURRENCY for _, after in pairs):
            raise BookingError("other_currency", "It is now priced in another currency.")
        assessment.require_quotable()
    except BookingError as error:
        gatekeeper.note_verdict(booking, assessment)
        if changes and error.code in ("other_currency", "out_of_policy"):
            _drop(booking, booking.reservation(failure.reservation))
        detail = " ".join([*(change.text for change in changes), str(error)])
        booking.failure = failure.replace(recovery=Recovery.DECLINE, detail=detail)
        return False
    if any(line.offer.extras for line in old.lines):
        booking.extras_listings.all().delete()  # They may list a seat that has gone.
    gatekeeper.issue_quote(booking, assessment)
    transition(booking, booking.present_quote)
    outcomes.tell_new_quote(booking, changes)
    return True


def _wanted_kinds(booking: Booking) -> set[str]:
    return {str(kind) for kind, product in PRODUCTS.items() if product.is_wanted(booking.request)}


def _fall_through(booking: Booking) -> None:
    """End an attempt that sent nothing. A multi-city trip rolls back, since that replans it."""
    if booking.request.stops:
        transition(booking, booking.roll_back)
        return
    alternatives = summarize.offer_alternatives(booking, _wanted_kinds(booking))
    outcomes.tell_failure(booking, alternatives=alternatives)
    transition(booking, booking.offer)


def _tell_outcome(booking: Booking, missing: set[str]) -> None:
    if card_was_refused(booking):
        replanning.take_advice(booking)
        booking.listings.update(current=False)
        outcomes.tell_card_refused(booking)
        return
    if not booking.request.stops:
        outcomes.tell_outcome(booking, alternatives=summarize.offer_alternatives(booking, missing))
        return
    advice = replanning.take_advice(booking)
    outcomes.tell_outcome(
        booking, alternatives=bool(shown_plans(booking)), advised=bool(advice.text)
    )
    if advice.text:
        show(booking, advice.text, topic="plans", buttons=advice.buttons)
