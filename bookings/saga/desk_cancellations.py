"""Follows what the travel desk does at a terminal about a traveler's request.

Once the supplier's record shows that the desk has cancelled, the trip ends as after any other
cancellation, and the saga refunds the card.
"""

import secrets
from collections.abc import Collection

from django.utils import timezone

from bookings.cases.lifecycle import close_case
from bookings.core.states import CancellationStatus, CaseKind, DesiredState, State
from bookings.decisions.snapshot import BOUGHT
from bookings.engine.unit_of_work import audit
from bookings.models import Booking, CancellationLine, Case, Reservation
from bookings.models.cases import Wish
from bookings.saga import endings
from bookings.saga.records import update_record
from travelagent.domain.money import Money
from travelagent.suppliers.cancelling import terms_of
from travelagent.suppliers.protocols import Status

CAN_END = (State.CONFIRMED, State.INCOMPLETE, State.SETTLED)


def open_requests(booking: Booking) -> list[Case]:
    return [case for case in booking.open_cases if case.kind == CaseKind.REQUEST]


def follow(booking: Booking, reservations: Collection[Reservation]) -> bool:
    """Apply one change that the desk has made at a supplier. Return whether there was one."""
    gone = {part.pk: part for part in reservations if _is_gone(part) and not part.reread}
    if not gone or any(part.is_in_doubt for part in reservations):
        return False
    requests = (case for case in open_requests(booking) if case.reservation_id in gone)
    return any(_follow(booking, case, gone[case.reservation_id or 0]) for case in requests)


def _follow(booking: Booking, case: Case, part: Reservation) -> bool:
    record = part.record
    assert record is not None
    if case.wish == Wish.CHANGE or record.status is Status.EXCHANGED:
        if not part.is_live:
            close_case(case, f"The reservation is now {record.status}.")
        return not part.is_live
    hides_refund = record.status in BOUGHT or not record.penalty_shown
    if hides_refund and case.refund is not None:
        apply_refund(booking, part, case.refund)
        return True
    if record.status in BOUGHT:  # It has vanished, which proves neither a void nor a refund.
        return False
    if _can_end(booking) and (part.desired_state != DesiredState.CANCEL or part.agreed is None):
        end_part(booking, part)
        return True
    if part.is_live or hides_refund or part.desired_state != DesiredState.CANCEL:
        return False
    close_case(case, f"It is {record.status}, and {part.returned} came back.")
    return True


def _is_gone(part: Reservation) -> bool:
    """It is cancelled, has only its seats left, or is no longer shown by its supplier."""
    record = part.record
    if record is None or part.offer is None:
        return False
    voided = record.status is Status.HELD and bool(record.tickets)
    return voided or not part.is_live or record.segment_statuses == ()


def _can_end(booking: Booking) -> bool:
    return booking.state in CAN_END and not booking.is_paused


def apply_refund(booking: Booking, part: Reservation, refund: Money) -> None:
    assert part.record is not None
    record = part.record.replace(
        status=Status.CANCELLED if part.is_live else part.record.status,
        penalty=part.record.amount - refund,
        penalty_shown=True,
    )
    update_record(part, record)
    audit(
        booking,
        "record.stated",
        f"The travel desk cancelled {record.reference}, and {refund} came back",
        reservation=part.pk,
        supplier=part.supplier,
        record=record.to_json(),
    )


def end_part(booking: Booking, part: Reservation) -> None:
    """Record it as cancelled, on the terms that the supplier's record shows so far."""
    assert part.record is not None
    terms = terms_of(part.record.amount, part.returned, void=part.status is Status.VOIDED)
    line = CancellationLine(
        reservation=part.pk,
        name=str(part),
        terms=terms,
        desired_state=DesiredState(part.desired_state),
    )
    part.agreed = terms
    endings.give_up(part)
    is_remedied = booking.rescue is not None and booking.state == State.CONFIRMED
    if booking.change and (booking.change.part_id == part.pk or is_remedied):
        endings.drop_change(booking)
    if booking.cancellation and part.pk in booking.cancellation.parts:
        endings.drop_cancellation(booking)
    # While someone considers changing or cancelling another part, the trip stays as it is.
    if not (booking.change or booking.cancellation):
        booking.cancellations.create(
            status=CancellationStatus.AGREED,
            parts=[part.pk],
            lines=(line,),
            digest=secrets.token_hex(32),
            agreed_at=timezone.now(),
        )
        endings.begin_cancelling(booking)
