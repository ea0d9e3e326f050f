"""Carries out whatever `decide` picks, on the locked booking."""

import secrets
from datetime import datetime

from django.utils import timezone

from bookings.cases.lifecycle import match_escalations
from bookings.core.errors import ConflictError
from bookings.core.products import PURCHASES
from bookings.core.states import ChangeStatus, DesiredState, Kind, State
from bookings.decisions import actions
from bookings.decisions.decide import decide
from bookings.decisions.escalations import cases_needed
from bookings.decisions.snapshot import Snapshot
from bookings.engine.jobs import Continue, Next, Sleep
from bookings.engine.unit_of_work import audit, transition
from bookings.models import Booking, Line, Reservation, Step
from bookings.providers import gateway, rate_limits, registry
from bookings.quotes import omitted_documents, party
from bookings.saga import (
    desk_cancellations,
    endings,
    lookups,
    outcomes,
    price_check,
    replacement,
    rollback,
    writes,
)
from bookings.saga.snapshots import accepted_parts, take_snapshot
from travelagent.accounts.models import User
from travelagent.suppliers.outcomes import Recovery

_TURNS = {
    actions.Abandon: "The change is given up",
    actions.GiveUpOld: "What is new is secured, so an old part is given up",
    actions.CallOff: "A supplier would give back less than was agreed",
}


def start(booking: Booking, *, actor: User | None = None) -> None:
    """Begin to buy the quote, which the transition requires to be consented and approved."""
    quote, change = booking.quote, booking.change
    assert quote is not None
    transition(booking, booking.begin_change if change else booking.book, actor=actor)
    endings.drop_cancellation(booking)
    if change:
        change.move_to(ChangeStatus.BUYING)
    for release in quote.amendment.releases if quote.amendment else ():
        booking.reservation(release.reservation).agreed = release.terms
    for accepted in accepted_parts(booking):
        endings.excuse_earlier_undos(accepted)
    for kept in quote.keeps:
        booking.reservation(kept).desired_state = DesiredState.KEEP
    for position, line in enumerate(quote.lines):
        single_use = gateway.supplier(line.offer.supplier).capabilities.single_use_searches
        # A companion's order will use up this search, so find the offer again before any money
        # moves.
        shared = single_use and any(other.search == line.search for other in quote.lines[:position])
        exchanged = booking.reservation(line.replaces) if line.offer.is_exchange else None
        booking.add_reservation(
            quote=quote,
            kind=line.offer.kind,
            traveler_id=line.traveler,
            slot=line.slot,
            replaces_id=line.replaces,
            amends=quote.is_change,
            supplier=line.offer.supplier,
            amount=line.offer.payable,
            offer=line.offer,
            search_id=line.search,
            stale=shared,
            times_found_again=int(shared),
            our_reference=exchanged.our_reference if exchanged else _new_reference(booking),
        )
    for card in registry.switched_on(Kind.PAYMENT) if quote.total else ():
        booking.add_reservation(
            quote=quote,
            kind=Kind.PAYMENT,
            amends=quote.is_change,
            supplier=card,
            amount=quote.total,
            our_reference=_new_reference(booking),
        )


def _new_reference(booking: Booking) -> str:
    """Our reference for an order. It starts with the booking's id, so an orphan can be traced."""
    return f"{booking.pk}:{secrets.token_hex(4)}"


def next_step(booking: Booking) -> Next:
    reservations = booking.all_reservations()
    if not reservations:
        return Sleep()
    if desk_cancellations.follow(booking, reservations):
        return Continue()
    snapshot, now = take_snapshot(booking, reservations), timezone.now()
    action = decide(snapshot, now)
    # A Case stays open through a retry, and closes only once the saga has come to an end.
    ending = isinstance(action, actions.Ending)
    match_escalations(booking, cases_needed(snapshot), may_close=ending)
    match action:
        case actions.Reread():
            return _reread(booking.reservation(action.item), quiet=action.quiet)
        case actions.Reprice():
            return price_check.next_step(booking, booking.reservation(action.item))
        case actions.Send():
            return _send(booking, booking.reservation(action.item), action, snapshot, now)
        case actions.Replay() | actions.LookUp():
            return _resolve(booking, booking.step(action.step), action)
        case actions.Wait():
            return Sleep(action.until, busy=True)
        case actions.FinishRollback() | actions.HandOver():
            return _end_attempt(booking, action)
        case actions.Idle():
            return Sleep(action.until)
        case _:
            _note_turn(booking, action, snapshot, now)
            _change_course(booking, action)
    return Continue()


def _note_turn(booking: Booking, action: actions.Action, basis: Snapshot, now: datetime) -> None:
    if isinstance(action, actions.Turn) and booking.state in (State.CHANGING, State.CANCELLING):
        grounds, verdict = writes.grounds(basis, now), actions.verdict_of(action)
        audit(booking, "saga.decided", _TURNS[type(action)], input=grounds, verdict=verdict)


def _end_attempt(booking: Booking, action: actions.FinishRollback | actions.HandOver) -> Next:
    """Get the new price or other flights first, so that they are reported with the failure."""
    if unpriced := rollback.awaits_price(booking):
        return price_check.next_step(booking, unpriced)
    if work := replacement.next_step(booking):
        return work
    if isinstance(action, actions.HandOver):
        rollback.hand_over(booking)
    else:
        rollback.finish_rollback(booking)
    return Continue()


def _change_course(booking: Booking, action: actions.Action) -> None:
    match action:
        case actions.Abandon(item, code, recovery):
            rollback.abandon(booking, booking.reservation(item), code, recovery)
        case actions.Confirm() | actions.Settle():
            transition(booking, booking.confirm if action == actions.Confirm() else booking.settle)
            outcomes.tell_outcome(booking)
        case actions.AwaitTicket():
            transition(booking, booking.await_ticket)
            outcomes.tell_outcome(booking)
        case actions.Resume():
            transition(booking, booking.book)
        case actions.Reopen():
            endings.drop_cancellation(booking)
            rollback.reopen(booking)
        case actions.GiveUpOld(item):
            endings.give_up(booking.reservation(item))
        case actions.FinishChange():
            endings.finish_change(booking)
        case actions.CallOff():
            endings.call_off_cancellation(booking)
        case actions.FinishCancellation():
            endings.finish_cancellation(booking)


def _send(
    booking: Booking, reservation: Reservation, send: actions.Send, basis: Snapshot, now: datetime
) -> Next:
    if turn := rate_limits.admit(reservation.supplier):
        return Sleep(turn, busy=True)
    if send.operation in PURCHASES and not _has_details(booking, reservation):
        return Continue()
    buying = booking.state in (State.BOOKING, State.CHANGING) and not reservation.is_exchange
    ordering = buying and reservation.offer and not reservation.record
    if ordering and not price_check.spend_search(booking, reservation):
        return Continue()
    if ordering and not reservation.attempts:
        omitted_documents.tell_if_untold(booking, reservation)
    return writes.begin(booking, reservation, send, basis, now)


def _has_details(booking: Booking, part: Reservation) -> bool:
    """A profile can be edited, or its documents' key lost, between one write and the next."""
    if part.offer is None or part.traveler_id is None:
        return True
    if part.record is None:  # Once there is an order, the supplier has the details.
        booking.reload_party()
    line = Line(offer=part.offer, search=0, traveler=part.traveler_id, slot=part.slot)
    try:
        party.require_details(booking, [line])
    except ConflictError as error:
        rollback.abandon(booking, part, error.code, Recovery.DECLINE, detail=str(error))
        return False
    return True


def _reread(reservation: Reservation, *, quiet: bool) -> Next:
    turn = rate_limits.admit(reservation.supplier)
    return Sleep(turn, busy=not quiet) if turn else lookups.reread(reservation, quiet=quiet)


def _resolve(booking: Booking, step: Step, action: actions.Replay | actions.LookUp) -> Next:
    quiet = isinstance(action, actions.LookUp) and action.quiet
    if turn := rate_limits.admit(step.reservation.supplier):
        return Sleep(turn, busy=not quiet)
    if isinstance(action, actions.Replay):
        return writes.replay(booking, step)
    return lookups.look_up(booking, step, quiet=quiet)
