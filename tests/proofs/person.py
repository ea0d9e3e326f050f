"""The travel desk's part: which Cases truly need a person, and what one at a terminal does."""

from django.utils import timezone

from bookings.core.states import CaseKind, StepStatus
from bookings.models import Case
from bookings.services import desk
from tests.proofs import ledger
from travelagent.suppliers.protocols import Doubt, Status
from travelagent.suppliers.stripe.errors import INDETERMINATE


def needs_a_person(case):
    """With suppliers answering again, only a refusal, a closed window or a stored 500 is left."""
    if case.kind == CaseKind.ACCOUNT:
        return True
    if is_lost_payment(case):
        return True
    if case.kind == CaseKind.STRANDED:
        return case.booking.has_problems
    if case.kind == CaseKind.MISMATCH:
        part = case.reservation
        acceptances = (step for step in part.attempts if step.operation == "flight.accept")
        is_refused = any(step.status == "refused" for step in acceptances)
        return part.lacks_seats or not part.is_live or is_refused
    if case.kind not in (CaseKind.UNDO, CaseKind.CAPTURE, CaseKind.REFUND):
        return False
    part = case.reservation
    record, last = part.record, part.steps.last()
    if case.kind == CaseKind.CAPTURE and record.status in (Status.RELEASED, Status.CAPTURED):
        # A change landed after it was given up, and after its hold on the card was let go.
        return any(
            reservation.is_exchange and reservation.record
            for reservation in part.quote.reservations.all()
        )
    if last.code == INDETERMINATE:
        return True
    undo_by = part.agreed.valid_until if part.agreed else record.free_until
    window_closed = undo_by and undo_by <= timezone.now()
    kept = case.reservation_id in case.booking.quote_keeps
    return last.status == StepStatus.REFUSED or record.penalty or window_closed or kept


def is_lost_in_a_gds(case):
    steps = case.reservation.steps if case.kind == CaseKind.DOUBT else None
    return bool(steps) and steps.filter(status=StepStatus.IN_DOUBT, doubt=Doubt.PERSON).exists()


def is_lost_payment(case):
    """Duffel had the request and lists no payment, so only its support can say."""
    steps = case.reservation.steps if case.kind == CaseKind.DOUBT else None
    if not steps or case.reservation.record is None or case.reservation.record.payment:
        return False
    return steps.filter(status=StepStatus.IN_DOUBT, doubt=Doubt.ASK_IF_ABSENT).exists()


def ask_duffels_support(world, case):
    """If the airline has the money, the Case stays open until Duffel has put its order right."""
    order = ledger.parts_of(world.sandbox.ledger())[case.reservation.record.reference]
    if not order["payments"]:
        by = world.people["travel_manager"]
        desk.act(case.pk, desk.Action.NOTHING_EXISTS, by=by, text="The airline was not paid.")


def look_at_a_terminal(world, case):
    """Find the PNR by its remark, as the runbook says, and tell the agent what was there."""
    parts, ours = ledger.parts_of(world.sandbox.ledger()), case.reservation.our_reference
    found = [part for part in parts.values() if part["our_reference"] == ours]
    action = desk.Action.RECORD_REFERENCE if found else desk.Action.NOTHING_EXISTS
    text = found[0]["reference"] if found else "No PNR has that remark."
    desk.act(case.pk, action, by=world.people["travel_manager"], text=text)


def settle_lost_orders(world):
    """Return whether there were any."""
    cases = Case.objects.filter(closed_at=None)
    lost = [case for case in cases if is_lost_in_a_gds(case) or is_lost_payment(case)]
    for case in lost:
        find_out = ask_duffels_support if is_lost_payment(case) else look_at_a_terminal
        find_out(world, case)
        world.run()
    return bool(lost)
