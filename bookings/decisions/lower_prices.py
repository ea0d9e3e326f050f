"""A price that falls after it was paid has given nothing back, unless the record says so. Pure.

After an exchange at a terminal, the balance of a lower fare may be forfeited or become a voucher.
"""

from bookings.core.products import PRODUCTS
from bookings.decisions.snapshot import BOUGHT
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer
from travelagent.suppliers.protocols import Record, Status


def at_price_paid(record: Record, known: Record, *, count_repayments: bool) -> Record:
    """The new record with the amount that was paid, and the fall in price as `unreturned`."""
    if record.amount.currency != known.amount.currency or not _was_paid_in_full(known, record):
        return record
    paid = known.amount - _newly_repaid(record, known) if count_repayments else known.amount
    price = record.amount
    if record.status not in BOUGHT and known.unreturned:
        # A cancelled PNR has no price of its own, and may fall back on the one first quoted.
        price = min(price, known.amount - known.unreturned)
    return _raised_to(record, paid, price=price) if price < paid else record


def with_earlier_fall(changed: Record, before: Record, change: AnyOffer) -> Record:
    """Carry an earlier, unrefunded fall in price over to the first record of a changed order.

    A fall since the order was last read shows as a total below all that was paid. An airline
    may leave its fee for the change out of that total, so a shortfall within the fee is no fall.
    """
    if not before.amount.currency == changed.amount.currency == change.cost.currency:
        return changed
    paid, nothing = before.amount + change.cost, change.cost * 0
    unexplained = paid - changed.amount - (before.unreturned or nothing)
    if unexplained > (PRODUCTS[change.kind].exchange_fee(change) or nothing):
        return _raised_to(changed, paid, price=changed.amount)
    if not before.unreturned:
        return changed
    return _raised_to(changed, changed.amount + before.unreturned, price=changed.amount)


def _raised_to(record: Record, paid: Money, *, price: Money) -> Record:
    raised = record.replace(amount=paid, unreturned=paid - price)
    if record.status in BOUGHT:
        return raised
    came_back = min(record.amount - (record.penalty or paid * 0), price)
    return raised.replace(penalty=paid - came_back)


def _was_paid_in_full(known: Record, record: Record) -> bool:
    """A cancelled room's record states its own penalty, whatever it gives as the price."""
    room_stands = known.status is Status.BOOKED and record.status is Status.BOOKED
    ticketed = known.was_paid and known.status is not Status.PENDING
    return ticketed or room_stands or known.unreturned is not None


def _newly_repaid(record: Record, known: Record) -> Money:
    nothing = known.amount * 0
    now, before = record.repaid_by_changes or nothing, known.repaid_by_changes or nothing
    return max(now - before, nothing)
