"""Takes a supplier's record as the truth about a reservation."""

from django.utils import timezone

from bookings.cases.lifecycle import open_case
from bookings.core.products import PRODUCTS
from bookings.core.states import CaseKind, DesiredState, Kind
from bookings.decisions.doubt import is_older
from bookings.decisions.lower_prices import at_price_paid, with_earlier_fall
from bookings.decisions.snapshot import BOUGHT
from bookings.models import AirlineCredit, Reservation
from travelagent.suppliers.protocols import Record, Status


def update_record(reservation: Reservation, record: Record) -> None:
    known, offer = reservation.record, reservation.offer
    before = known
    if known:
        # An exchange's cost is what we paid for it, so only a person can pass a repayment on.
        record = at_price_paid(record, known, count_repayments=not reservation.is_exchange)
    elif offer and offer.is_exchange and reservation.replaces:
        before = reservation.replaces.record
        record = with_earlier_fall(record, before, offer) if before else record
    if record == known or (known and is_older(record, than=known)):
        return
    reservation.record, reservation.record_id = record, record.id
    _follow_schedule(reservation, record)
    if known is None and offer and offer.credit:
        _spend_credit(reservation, offer.credit.id)
    _list_credits(reservation, record)
    if (known.status in BOUGHT if known else reservation.is_exchange) and reservation.returned:
        flag_refund_by_hand(reservation)
    if known and _has_risen(record, known):
        supplier = reservation.supplier
        note = str(known.amount)
        open_case(
            reservation.booking,
            CaseKind.ACCOUNT,
            supplier=supplier,
            found=record,
            code="price_rose",
            note=note,
        )
    fall = record.unreturned
    if before and fall and fall > (before.unreturned or fall * 0):
        open_case(
            reservation.booking,
            CaseKind.ACCOUNT,
            supplier=reservation.supplier,
            found=record,
            code="price_fell",
        )


def _has_risen(record: Record, known: Record) -> bool:
    """Whether it costs more than was paid, as after a change made at the airline."""
    if known.status not in (Status.TICKETED, Status.BOOKED) or record.status not in BOUGHT:
        return False
    return record.amount.currency != known.amount.currency or record.amount > known.amount


def flag_refund_by_hand(part: Reservation) -> None:
    """Open a Case if money came back on a card that the desk settled, which the saga skips."""
    booking = part.booking
    reservations = booking.all_reservations()
    quotes = {other.quote_id for other in reservations if other.our_reference == part.our_reference}
    cards = [
        card
        for card in reservations
        if card.kind == Kind.PAYMENT and card.quote_id in quotes - {None}
        if card.desired_state == DesiredState.ACCEPTED
    ]
    if settled := booking.cases.filter(reservation__in=cards).exclude(kind=CaseKind.UNDO).first():
        code = "refund_by_hand"
        open_case(
            booking, CaseKind.ACCOUNT, supplier=settled.supplier, found=part.record, code=code
        )


def _spend_credit(reservation: Reservation, supplier_id: str) -> None:
    """It is gone once its order exists. Whatever a cancellation gives back is a new credit."""
    unspent = AirlineCredit.objects.filter(supplier_id=supplier_id, spent_on=None)
    theirs = unspent.filter(reservation__traveler=reservation.traveler_id or 0)
    theirs.update(used_at=timezone.now(), spent_on=reservation)


def _list_credits(reservation: Reservation, record: Record) -> None:
    """Store the record's airline credits, reusing rows so that `used_at` is kept.

    Several credits may have no code, and one may get its code later.
    """
    rows = list(reservation.credits.order_by("pk")) if record.credits else []
    for credit in sorted(record.credits, key=lambda issued: not issued.code):
        code = credit.code[:100]
        matching = (row for wanted in (code, "") for row in rows if row.code == wanted)
        row = next(matching, None) or AirlineCredit(reservation=reservation)
        rows = [other for other in rows if other is not row]
        row.code, row.name = code, credit.name[:200]
        row.supplier_id = credit.id[:255]
        row.amount, row.expires_on = credit.amount, credit.expires_on
        row.save()


def _follow_schedule(reservation: Reservation, record: Record) -> None:
    """Apply the supplier's new times to the reservation. The quote keeps the original ones."""
    offer = reservation.offer
    if offer and (moved := PRODUCTS[offer.kind].as_retimed(offer, record)):
        reservation.set_offer(moved)
        reservation.retimed_at = timezone.now()
