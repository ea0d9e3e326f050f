"""Paying for a hold, and finding the state of a payment that its order does not show."""

from travelagent.suppliers.adapter import Call
from travelagent.suppliers.duffel.orders import Order, PaymentStatus
from travelagent.suppliers.duffel.requests import data, get_order, list_all, payment
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.outcomes import Recovery, Unknown
from travelagent.suppliers.protocols import PAYMENT_FAILED, PaymentState, Record, Write
from travelagent.suppliers.reading import Wire


class Payment(Wire):
    id: str
    status: str = "succeeded"
    """Older payments have no status. Duffel listed them only once they had succeeded."""

    @property
    def failed(self) -> bool:
        return self.status in ("failed", "cancelled")

    @property
    def pending(self) -> bool:
        """A status that we do not know may still move money."""
        return not self.failed and self.status != "succeeded"


def pay(call: Call, write: Write, order_id: str) -> Record:
    order = get_order(call, order_id)
    if not order.status.live:
        call.refuse("hold_gone", Recovery.DROP_OFFER, "The hold has lapsed or was cancelled.")
    if order.paid:
        return read_with_payments(call, order)
    call.require_price(order.total, write)
    request = {"order_id": order.id, "payment": payment(write.amount)}
    reply = call.write("POST", "/air/payments", json={"data": request})
    made = Payment.model_validate(data(reply))
    if made.failed:
        call.refuse(PAYMENT_FAILED, Recovery.PERSON, "Duffel could not take the payment.")
    record = _read(get_order(call, order.id), [made])
    if record.payment is PaymentState.PENDING:
        raise CallError(Unknown("not_shown_yet", "The order does not show the payment yet."))
    return record


def read_with_payments(call: Call, order: Order) -> Record:
    """Read an order last seen as a hold. Unless it has a ticket, check its payments too."""
    record = order.read()
    return record if record.tickets else _read(order, _payments_for(call, order.id))


def has_pending_payment(call: Call, order_id: str) -> bool:
    return any(listed.pending for listed in _payments_for(call, order_id))


def _payments_for(call: Call, order_id: str) -> list[Payment]:
    return list(map(Payment.model_validate, list_all(call, "/air/payments", order_id=order_id)))


def _read(order: Order, payments: list[Payment]) -> Record:
    record = order.read()
    succeeded = any(not (listed.failed or listed.pending) for listed in payments)
    if not payments or record.tickets or (order.paid and succeeded):
        return record
    if not order.paid and all(listed.failed for listed in payments):
        return record.replace(payment=PaymentState.FAILED)
    if order.cancelled_at or (order.paid and not record.status.live):
        return record.at_unknown_cost().replace(payment=PaymentState.PENDING)
    # Until the order and its payments agree, it counts as neither paid nor lapsed.
    unpaid = PaymentStatus(
        awaiting_payment=True, payment_required_by=order.payment_status.payment_required_by
    )
    held = order.model_copy(update={"payment_status": unpaid})
    return held.read().replace(payment=PaymentState.PENDING)
