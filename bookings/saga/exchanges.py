"""A changed ticket is one order at the airline, and a line of reservations here."""

from bookings.core.states import DesiredState, StepStatus
from bookings.decisions.doubt import flies, took_effect
from bookings.models import Booking, Reservation, Step
from bookings.saga.records import flag_refund_by_hand
from bookings.shopping import searches
from travelagent.domain.offers import FlightOffer
from travelagent.suppliers.protocols import Operation, Record, Status


def landed_change(booking: Booking, record: Record) -> tuple[Step, Reservation] | None:
    """The unanswered change that an order shows, and the reservation that has the order still.

    Of two changes to the same flights only one was paid for, and it is taken to be the later.
    """
    for step in reversed(booking.all_steps()) if record.itinerary else ():
        unanswered = step.status in (StepStatus.IN_DOUBT, StepStatus.ABSENT)
        target = step.write.target if step.operation == Operation.CHANGE_FLIGHT else None
        if unanswered and target and target.id == record.id and took_effect(step.write, record):
            holder = next(
                part for part in booking.all_reservations() if part.record_id == record.id
            )
            known = isinstance(holder.offer, FlightOffer) and flies(record, holder.offer)
            return None if known else (step, holder)
    return None


def take_over(booking: Booking, exchange: Reservation, old: Reservation) -> None:
    """A change cannot be undone, so even one that lands late is the ticket from then on."""
    ticket = exchange.offer
    assert isinstance(ticket, FlightOffer)
    assert ticket.change_cost is not None
    assert old.record is not None
    exchange.desired_state = (
        DesiredState.CANCEL if old.desired_state == DesiredState.CANCEL else DesiredState.KEEP
    )
    exchange.replaces, exchange.amount = old, old.paid + ticket.change_cost
    exchange.agreed, exchange.nudged_at = old.agreed, old.nudged_at
    for undo in [step for step in old.attempts if step.operation == Operation.CANCEL_FLIGHT]:
        exchange.take_over(undo)
    if ticket.change_cost.amount < 0:
        flag_refund_by_hand(old)
    old.record = old.record.replace(status=Status.EXCHANGED, penalty=None)
    old.desired_state, old.record_id, old.reread = DesiredState.CANCEL, "", ""
    # Their offers were for the order as it was. If one lands even so, a read of the order shows it.
    for rival in booking.all_steps():
        is_lost = rival.operation == Operation.CHANGE_FLIGHT and rival.status == StepStatus.ABSENT
        if is_lost and rival.reservation.our_reference == old.our_reference:
            rival.look_at = None
    searches.stop_sharing(exchange.search_id or 0)
    _follow_days(booking, ticket)


def _follow_days(booking: Booking, ticket: FlightOffer) -> None:
    """Words such as "a day later" count from the request."""
    if len(booking.party) == 1 and not booking.request.stops:
        out, *back = (journey.first.departs_at.date() for journey in ticket.slices)
        request = booking.request.replace(depart_date=out, return_date=next(iter(back), None))
        booking.dialogue = booking.dialogue.replace(request=request)
