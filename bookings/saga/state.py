"""Reads the rows that the saga's decisions depend on into a Snapshot."""

from collections.abc import Iterable

from bookings.models import Booking, Reservation, Step
from bookings.saga.snapshot import Attempt, Item, Snapshot
from bookings.states import State
from travelagent.domain.offers import FlightOffer, HotelOffer


def take_snapshot(booking: Booking, reservations: Iterable[Reservation]) -> Snapshot:
    quoted = booking.state in (State.QUOTED, State.AWAITING_APPROVAL)
    return Snapshot(
        state=State(booking.state),
        quote=booking.quote_id,
        keeps=tuple(booking.quote_keeps) if quoted else (),
        abandoned=booking.setback is not None,
        items=tuple(_item(each) for each in reservations),
    )


def _item(reservation: Reservation) -> Item:
    offer, record = reservation.offer, reservation.record
    if record:
        free_until = record.free_until
    elif isinstance(offer, HotelOffer):
        free_until = offer.free_until
    elif isinstance(offer, FlightOffer) and offer.fully_refundable:
        free_until = offer.segments[0].departs_at
    else:
        free_until = None
    return Item.model_validate(
        {
            "id": reservation.pk,
            "kind": reservation.kind,
            "quote": reservation.quote_id,
            "fate": reservation.fate,
            "amount": reservation.amount,
            "priced": reservation.priced_at is not None,
            "reread": bool(reservation.reread),
            "due_at": reservation.due_at,
            "holdable": offer is not None and offer.holdable,
            "free_until": free_until,
            "status": reservation.status,
            "supplier_amount": record.amount if record else None,
            "penalty": record.penalty if record else None,
            "attempts": [_attempt(each) for each in reservation.steps.all()],
        }
    )


def _attempt(step: Step) -> Attempt:
    fields = {name: getattr(step, name) for name in Attempt.model_fields}
    optional = {"compensation": step.compensation or None, "recovery": step.recovery or None}
    return Attempt.model_validate(fields | optional)
