"""What a person can do about a Case. Each action is audited; the worker makes any supplier call."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from enum import StrEnum

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from audit.redaction import redact
from bookings.cases import undelivered
from bookings.cases.lifecycle import audit_case, close_case
from bookings.core.errors import ConflictError, InvalidInputError
from bookings.core.states import ASKED_BY_TRAVELERS, CaseKind, StepStatus
from bookings.engine.unit_of_work import locked, request_work, transition
from bookings.models import Booking, Case, Step
from bookings.models.cases import Wish
from bookings.saga import endings, lookups, outcomes, writes
from bookings.services import acceptance
from bookings.servicing import desk_requests
from travelagent.accounts.models import User
from travelagent.suppliers.protocols import Doubt, Operation, PaymentState, Status


class Action(StrEnum):
    CHECK_AGAIN = "check_again"
    RECORD_REFERENCE = "record_reference"
    NOTHING_EXISTS = "nothing_exists"
    RECORD_REFUND = "record_refund"
    RETRY = "retry"
    ACCEPT = "accept"


_SAGA_ACTIONS = [Action.CHECK_AGAIN, Action.RETRY, Action.ACCEPT]
ACTIONS = {
    CaseKind.DOUBT: [
        Action.CHECK_AGAIN,
        Action.RECORD_REFERENCE,
        Action.NOTHING_EXISTS,
        Action.ACCEPT,
    ],
    CaseKind.UNDO: _SAGA_ACTIONS,
    CaseKind.CAPTURE: _SAGA_ACTIONS,
    CaseKind.REFUND: _SAGA_ACTIONS,
    CaseKind.MISMATCH: [Action.CHECK_AGAIN, Action.ACCEPT],
    CaseKind.ORPHAN: [Action.NOTHING_EXISTS, Action.ACCEPT],
    CaseKind.ACCOUNT: [Action.ACCEPT],
    CaseKind.STALLED: [Action.CHECK_AGAIN],
    CaseKind.UNSENT: [Action.RETRY, Action.ACCEPT],
    CaseKind.REQUEST: [Action.CHECK_AGAIN, Action.RECORD_REFUND, Action.ACCEPT],
    CaseKind.REMARK: [Action.ACCEPT],
    CaseKind.CALLBACK: [Action.ACCEPT],
    CaseKind.STRANDED: [Action.CHECK_AGAIN, Action.ACCEPT],
}
NEEDS_TEXT = {
    Action.RECORD_REFERENCE: gettext_lazy("Give the supplier's reference."),
    Action.RECORD_REFUND: gettext_lazy("Give the amount that came back as money, or 0."),
    Action.NOTHING_EXISTS: gettext_lazy("Say how you know that nothing exists."),
    Action.ACCEPT: gettext_lazy("Say why this is acceptable, or what was done about it."),
}
MAX_TEXT_LENGTH = 255


def actions_for(case: Case) -> list[Action]:
    """A refund is recorded only for something that the traveler asked to have cancelled."""
    actions = ACTIONS[CaseKind(case.kind)]
    refundable = case.wish == Wish.CANCEL
    return [action for action in actions if refundable or action is not Action.RECORD_REFUND]


def act(case_id: int, action: Action, *, by: User, text: str = "", seen: str = "") -> None:
    """`seen` is the `Acceptance.outline` that the person was shown, and accepts no more than."""
    with _locked_case(case_id) as (booking, case):
        text = " ".join(text.split())
        _require_possible(case, action, text)
        if seen and booking and case.reservation_id:
            _require_as_seen(booking, case, seen)
        text = redact(text)
        if not case.is_taken_up:
            _give(case, to=by, by=by)
        summary = f"{case}: {action.replace('_', ' ')}{f' ({text})' if text else ''}"
        audit_case(case, "case.action", summary, actor=by, action=action, text=text)
        if case.kind == CaseKind.UNSENT and action is Action.RETRY:
            undelivered.retry(case)
            return
        if booking is None or case.kind in (CaseKind.ORPHAN, CaseKind.ACCOUNT, CaseKind.UNSENT):
            close_case(case, text, actor=by)
            return
        _EFFECTS[action](booking, case, by, text)
        request_work(booking)


def assign(case_id: int, *, to: User, by: User) -> None:
    with _locked_case(case_id) as (_, case):
        deed = "taken up" if case.assignee == to else "reassigned"
        _give(case, to=to, by=by)
        audit_case(case, "case.action", f"{case} was {deed}", actor=by, assignee=to.pk)


def _give(case: Case, *, to: User, by: User) -> None:
    """The traveler is told that someone is working on a Case only once they have taken it up."""
    case.assignee, case.is_taken_up = to, to == by
    case.save(update_fields=["assignee", "is_taken_up"])


@contextmanager
def _locked_case(case_id: int) -> Iterator[tuple[Booking | None, Case]]:
    """The booking is locked first, as the workers lock it."""
    booking_id = Case.objects.values_list("booking", flat=True).get(pk=case_id)
    with transaction.atomic(), locked(booking_id) if booking_id else nullcontext() as booking:
        loaded = (case for case in booking.open_cases if case.pk == case_id) if booking else ()
        yield booking, next(iter(loaded), None) or Case.objects.select_for_update().get(pk=case_id)


def _require_possible(case: Case, action: Action, text: str) -> None:
    if case.closed_at:
        raise ConflictError("closed", gettext("This Case is already closed."))
    if action not in actions_for(case):
        raise InvalidInputError(
            "wrong_action", gettext("That does not apply to this kind of Case.")
        )
    if action in NEEDS_TEXT and not text:
        raise InvalidInputError("text_required", str(NEEDS_TEXT[action]))
    if len(text) > MAX_TEXT_LENGTH or not text.isprintable():
        raise InvalidInputError(
            "too_long",
            gettext("Use at most %(limit)s printable characters.") % {"limit": MAX_TEXT_LENGTH},
        )


def _require_as_seen(booking: Booking, case: Case, seen: str) -> None:
    if acceptance.plan(booking, case).outline != seen:
        raise ConflictError(
            "stale", gettext("What this would settle has changed. Read the list again first.")
        )


def _check_again(booking: Booking, case: Case, by: User, text: str) -> None:
    for reservation in booking.all_reservations():
        if reservation.record and (reservation.is_live or reservation == case.reservation):
            reservation.reread = reservation.record.id
    for step in booking.all_steps():
        if step.handed_over:
            step.look_at = timezone.now()


def _record_reference(booking: Booking, case: Case, by: User, text: str) -> None:
    """The reference is read back from the supplier before anything rests on it."""
    _step_in_doubt(case).reservation.reread = text


def _nothing_exists(booking: Booking, case: Case, by: User, text: str) -> None:
    step = _step_in_doubt(case)
    record = step.reservation.record
    if record and (record.status is Status.PENDING or record.payment is PaymentState.PENDING):
        raise ConflictError(
            "pending", gettext("The supplier has a record of it, still unfinished.")
        )
    if step.doubt == Doubt.PERSON and timezone.now() < step.lands_by:
        # Nothing watches for it afterwards, so this look is the only one that it gets.
        when = f"{timezone.localtime(step.lands_by):%H:%M:%S %Z}"
        raise ConflictError(
            "too_soon",
            gettext("The request could still land. Look again after %(when)s.") % {"when": when},
        )
    lookups.give_up_for_lost(booking, step)
    close_case(case, text, actor=by)


def _retry(booking: Booking, case: Case, by: User, text: str) -> None:
    endings.excuse_earlier_undos(booking.reservation(case.reservation_id))


def _accept(booking: Booking, case: Case, by: User, text: str) -> None:
    """Keep the Case's reservation. The card is charged once nothing else on it is open."""
    if case.kind in (*ASKED_BY_TRAVELERS, CaseKind.STRANDED):
        desk_requests.answer(booking, case, by=by, text=text)
        return
    accepted = acceptance.plan(booking, case)
    if case.kind == CaseKind.DOUBT:
        _stop_waiting(booking, case)
    if booking.busy or accepted.blocked:
        raise ConflictError(
            "busy", gettext("Something is still under way, or in doubt. Settle that first.")
        )
    accepted.apply()
    if booking.cancellation and any(
        part.pk in booking.cancellation.parts for part in accepted.kept
    ):
        endings.drop_cancellation(booking)
    if accepted.settles_trip:
        transition(booking, booking.settle, actor=by)
    for covered in accepted.closed_cases:
        close_case(covered, text, actor=by)
    if accepted.settles_trip:
        outcomes.tell_outcome(booking)
    elif case.kind == CaseKind.UNDO and accepted.own.offer:
        subject = gettext_lazy("the travel desk has accepted a part of it")
        outcomes.tell_amendment(booking, "accepted", subject, kept=accepted.kept)


def _record_refund(booking: Booking, case: Case, by: User, text: str) -> None:
    desk_requests.record_refund(case, text)


def _stop_waiting(booking: Booking, case: Case) -> None:
    """Only for a record that the supplier has and never finishes: its existence is certain."""
    step = _step_in_doubt(case)
    if step.operation == Operation.REFUND:  # An accepted card is never written to again.
        lookups.give_up_for_lost(booking, step)
        return
    if step.reservation.status is not Status.PENDING:
        raise ConflictError("in_doubt", gettext("First settle whether it exists."))
    writes.settle(booking, step, StepStatus.DONE)


def _step_in_doubt(case: Case) -> Step:
    step = case.reservation.step_in_doubt if case.reservation else None
    if step is None or not step.handed_over:
        raise ConflictError("resolved", gettext("The supplier has answered in the meantime."))
    return step


_EFFECTS: dict[Action, Callable[[Booking, Case, User, str], None]] = {
    Action.CHECK_AGAIN: _check_again,
    Action.RECORD_REFERENCE: _record_reference,
    Action.NOTHING_EXISTS: _nothing_exists,
    Action.RECORD_REFUND: _record_refund,
    Action.RETRY: _retry,
    Action.ACCEPT: _accept,
}
