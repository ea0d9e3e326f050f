"""Reads the rows that the saga's decisions depend on into a Snapshot."""

from collections.abc import Iterable
from datetime import datetime

from bookings import gateway
from bookings.models import Booking, Reservation, Step
from bookings.saga.snapshot import Attempt, Item, Snapshot
from bookings.states import State
from travelagent.domain.offers import FlightOffer
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import Capabilities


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
    can = gateway.supplier(reservation.supplier).capabilities if offer else Capabilities()
    departs_at = offer.segments[0].departs_at if isinstance(offer, FlightOffer) else None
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
            "holdable": offer is not None and offer.holdable and can.hold,
            "free_until": _free_until(reservation, can),
            "status": reservation.status,
            "supplier_amount": record.amount if record else None,
            "penalty": record.penalty if record else None,
            "seats": record.seats if record else Seats.CONFIRMED,
            "read_at": reservation.read_at,
            "seen_at": reservation.seen_at,
            "departs_at": departs_at,
            "attempts": [_attempt(each) for each in reservation.steps.all()],
        }
    )


def _free_until(reservation: Reservation, can: Capabilities) -> datetime | None:
    """Whatever a fare or a rate allows, it is undone only if the supplier's API can do that."""
    offer, record = reservation.offer, reservation.record
    if not isinstance(offer, FlightOffer):
        source = record or offer
        return source.free_until if source and can.cancel else None
    if record:
        return record.free_until if can.void or can.refund else None
    return offer.segments[0].departs_at if offer.fully_refundable and can.refund else None


def _attempt(step: Step) -> Attempt:
    fields = {name: getattr(step, name) for name in Attempt.model_fields}
    optional = {"compensation": step.compensation or None, "recovery": step.recovery or None}
    return Attempt.model_validate(fields | optional)
