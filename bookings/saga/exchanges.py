"""A changed ticket is one order at the airline, and a chain of reservations here."""

from bookings.core.products import PRODUCTS
from bookings.core.states import DesiredState, StepStatus
from bookings.decisions.doubt import took_effect
from bookings.models import Booking, Reservation, Step
from bookings.saga.records import flag_refund_by_hand
from bookings.shopping import searches
from travelagent.domain.offers import AnyOffer
from travelagent.suppliers.protocols import Record, Status


def landed_change(booking: Booking, record: Record) -> tuple[Step, Reservation] | None:
    """If the record shows an unanswered change: its step, and the order's present reservation.

    Of two changes to the same flights only one was paid for. It is assumed to be the later.
    """
    for step in reversed(booking.all_steps()) if record.itinerary else ():
        unanswered = step.status in (StepStatus.IN_DOUBT, StepStatus.ABSENT)
        target = step.write.target if _is_change(step) else None
        if unanswered and target and target.id == record.id and took_effect(step.write, record):
            holder = next(
                part for part in booking.all_reservations() if part.record_id == record.id
            )
            known = holder.offer and PRODUCTS[holder.kind].shows_exchange(record, holder.offer)
            return None if known else (step, holder)
    return None


def _is_change(step: Step) -> bool:
    return any(step.operation == product.exchange for product in PRODUCTS.values())


def take_over(booking: Booking, exchange: Reservation, old: Reservation) -> None:
    """A change cannot be undone, so even one that lands late is the ticket from then on."""
    ticket = exchange.offer
    assert ticket is not None
    assert old.record is not None
    exchange.desired_state = (
        DesiredState.CANCEL if old.desired_state == DesiredState.CANCEL else DesiredState.KEEP
    )
    exchange.replaces, exchange.amount = old, old.paid + ticket.cost
    exchange.agreed, exchange.nudged_at = old.agreed, old.nudged_at
    for undo in [step for step in old.attempts if step.operation == PRODUCTS[old.kind].undo]:
        exchange.take_over(undo)
    if ticket.cost.amount < 0:
        flag_refund_by_hand(old)
    old.record = old.record.replace(status=Status.EXCHANGED, penalty=None)
    old.desired_state, old.record_id, old.reread = DesiredState.CANCEL, "", ""
    # Stop watching other lost changes, which were priced for the old order. If one lands anyway,
    # reading the order shows it.
    for rival in booking.all_steps():
        is_lost = _is_change(rival) and rival.status == StepStatus.ABSENT
        if is_lost and rival.reservation.our_reference == old.our_reference:
            rival.look_at = None
    searches.stop_sharing(exchange.search_id or 0)
    if exchange.slot == exchange.kind:
        _follow_days(booking, ticket)


def _follow_days(booking: Booking, ticket: AnyOffer) -> None:
    """Update the request's dates, which words such as "a day later" are counted from."""
    is_whole_route = len(ticket.departures) == 1 + bool(booking.request.return_date)
    if len(booking.party) == 1 and not booking.request.stops and is_whole_route:
        out, *back = (departure.date() for departure in ticket.departures)
        request = booking.request.replace(depart_date=out, return_date=next(iter(back), None))
        booking.dialogue = booking.dialogue.replace(request=request)
