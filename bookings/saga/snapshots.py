"""Reads the rows that the saga's decisions depend on into a Snapshot."""

from collections.abc import Collection, Iterable
from datetime import datetime

from bookings.core.products import PRODUCTS
from bookings.core.states import CancellationStatus, DesiredState, State, StepStatus
from bookings.decisions.snapshot import Attempt, Item, Snapshot
from bookings.models import Booking, Reservation, Step
from bookings.models.booking import CANCELLED
from bookings.providers import gateway
from travelagent.domain.money import Money
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import KEY_SPENT, Capabilities, Operation, Status, Write


def take_snapshot(booking: Booking, reservations: Collection[Reservation]) -> Snapshot:
    quoted = booking.state in (State.QUOTED, State.AWAITING_APPROVAL)
    under_way = booking.state == State.CANCELLING and not is_called_off(booking)
    amendment = (
        booking.quote.amendment if booking.state == State.CHANGING and booking.quote else None
    )
    return Snapshot(
        state=State(booking.state),
        quote=booking.quote_id,
        keeps=tuple(booking.quote_keeps) if quoted else (),
        abandoned=booking.failure is not None,
        cancelled=booking.failure == CANCELLED,
        cancelling=tuple(part.pk for part in agreed_parts(booking, reservations))
        if under_way
        else (),
        releases=tuple(release.reservation for release in amendment.releases) if amendment else (),
        accepts=tuple(part.pk for part in accepted_parts(booking)) if amendment else (),
        rescuing=amendment is not None and booking.rescue is not None,
        items=tuple(_item(reservation) for reservation in reservations),
    )


def accepted_parts(booking: Booking) -> list[Reservation]:
    """Those whose new times the quote accepts, unless they have moved again since it was made."""
    quote = booking.quote
    if quote is None or quote.amendment is None:
        return []
    parts = map(booking.reservation, quote.amendment.accepts)
    return [part for part in parts if not part.retimed_at or part.retimed_at <= quote.created_at]


def is_called_off(booking: Booking) -> bool:
    """While a booking is cancelling, only calling that off opens a new quote."""
    return booking.cancellation_is(CancellationStatus.ASKING_SUPPLIERS, CancellationStatus.QUOTED)


def agreed_parts(
    booking: Booking, reservations: Iterable[Reservation]
) -> dict[Reservation, DesiredState]:
    """The parts in the latest agreed cancellation, each with its earlier desired state."""
    latest = booking.agreed_cancellations().last()
    desired_states = (
        {line.reservation: line.desired_state for line in latest.lines} if latest else {}
    )
    parts = {}
    for reservation in reservations:
        # A change that lands late replaces the old ticket in the cancellation.
        quoted_as = (
            reservation.replaces_id
            if reservation.is_exchange and reservation.pk not in desired_states
            else reservation.pk
        )
        if reservation.agreed and quoted_as in desired_states:
            parts[reservation] = desired_states[quoted_as]
    return parts


def unfinished_refund(card: Reservation) -> Write | None:
    """A refund to resend unchanged. Under a new key, it and a slow original could both be paid."""
    refunds = [step for step in card.attempts if step.operation == Operation.REFUND]
    if not refunds or refunds[-1].status not in (StepStatus.ABSENT, StepStatus.NOT_SENT):
        return None
    last = refunds[-1]
    before, now = last.write.target, card.record
    unpaid = before and now and before.refunded == now.refunded
    return last.write if unpaid and last.code != KEY_SPENT else None


def _item(reservation: Reservation) -> Item:
    offer, record = reservation.offer, reservation.record
    can = gateway.supplier(reservation.supplier).capabilities if offer else Capabilities()
    departs_at = offer.starts_at if offer and offer.departures else None
    refund = unfinished_refund(reservation)
    return Item.model_validate(
        {
            "id": reservation.pk,
            "kind": reservation.kind,
            "quote": reservation.quote_id,
            "desired_state": reservation.desired_state,
            "amount": reservation.amount,
            "priced_at": reservation.priced_at,
            "reread": bool(reservation.reread),
            "due_at": reservation.due_at,
            "holdable": bool(
                offer and can.hold and offer.holdable and not (offer.extras or offer.credit)
            ),
            "free_until": _free_until(reservation, can),
            "status": reservation.status,
            "supplier_amount": reservation.paid if record else None,
            "penalty": record.penalty if record else None,
            "seats": record.seats if record else Seats.CONFIRMED,
            "read_at": reservation.read_at,
            "seen_at": reservation.seen_at,
            "departs_at": departs_at,
            "traveler": reservation.traveler_id,
            "replaces": reservation.replaces_id,
            "change_cost": offer.cost if offer and offer.is_exchange else None,
            "returned": _returned(reservation),
            "refund_tried": refund.amount if refund else None,
            "agreed": reservation.agreed,
            "starts": offer.starts if offer and not offer.is_booked_elsewhere else (),
            "nudged_at": reservation.nudged_at,
            "lacks_ticket_number": record is not None and record.paid_without_ticket,
            "awaits_acceptance": record is not None and record.awaits_acceptance,
            "attempts": [_attempt(step) for step in reservation.attempts],
        }
    )


def _returned(reservation: Reservation) -> Money | None:
    if reservation.is_exchange and reservation.status in (Status.VOIDED, Status.CANCELLED):
        return reservation.returned
    return reservation.record.refunded if reservation.record else None


def _free_until(reservation: Reservation, can: Capabilities) -> datetime | None:
    offer, record = reservation.offer, reservation.record
    return PRODUCTS[offer.kind].free_until(offer, record, can) if offer else None


def _attempt(step: Step) -> Attempt:
    fields = {name: getattr(step, name) for name in Attempt.model_fields}
    optional = {"compensation": step.compensation or None, "recovery": step.recovery or None}
    return Attempt.model_validate(fields | optional)
