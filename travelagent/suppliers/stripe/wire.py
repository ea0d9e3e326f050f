"""Converts Stripe's amounts and payments to `Money` and `Record`s."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from pydantic import AwareDatetime, Field, StrictInt

from travelagent.domain.money import Money
from travelagent.suppliers.protocols import Record, Status, Write, is_changed_or_refunded
from travelagent.suppliers.reading import Wire

# Stripe's units are not ISO's. ISK and UGX have no minor unit, yet are sent with two decimals.
# fmt: off
ZERO_DECIMAL = frozenset((
    "BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF",
    "XOF", "XPF",
))
# fmt: on
THREE_DECIMAL = frozenset(("BHD", "JOD", "KWD", "OMR", "TND"))

STATUSES = {
    "requires_capture": Status.AUTHORIZED,
    "processing": Status.PENDING,
    "succeeded": Status.CAPTURED,
    "canceled": Status.RELEASED,
}
NOTHING_RESERVED = ("requires_payment_method", "requires_confirmation", "requires_action")


def to_units(money: Money, *, round_up: bool = False) -> int:
    """Where Stripe cannot take the last digit, charges are rounded down and refunds up."""
    units = int(money.amount.scaleb(_decimals(money.currency)))
    if money.currency not in THREE_DECIMAL:
        return units
    return units + -units % 10 if round_up else units - units % 10


def from_units(units: int, currency: str) -> Money:
    currency = currency.upper()
    return Money.of(Decimal(units).scaleb(-_decimals(currency)), currency)


def _decimals(currency: str) -> int:
    return 0 if currency in ZERO_DECIMAL else 3 if currency in THREE_DECIMAL else 2


class Metadata(Wire):
    reference: str | None = None
    key: str | None = None


class Card(Wire):
    capture_before: AwareDatetime | None = None


class MethodDetails(Wire):
    card: Card = Field(default_factory=Card)


class Charge(Wire):
    amount_refunded: StrictInt = 0
    payment_method_details: MethodDetails = Field(default_factory=MethodDetails)


class Refund(Wire):
    id: str
    amount: StrictInt
    status: str
    metadata: Metadata = Field(default_factory=Metadata)

    @property
    def failed(self) -> bool:
        return self.status in ("failed", "canceled")


class Intent(Wire):
    id: str
    status: str
    amount: StrictInt
    amount_received: StrictInt = 0
    currency: str
    customer: str | None = None
    metadata: Metadata = Field(default_factory=Metadata)
    latest_charge: Charge | str = ""

    @property
    def charge(self) -> Charge:
        return self.latest_charge if isinstance(self.latest_charge, Charge) else Charge()

    def read(self, refunds: Sequence[Refund] = ()) -> Record | None:
        """None when the card was declined or not authenticated."""
        if self.status in NOTHING_RESERVED:
            return None
        status = STATUSES[self.status]
        units = self.amount_received if status is Status.CAPTURED else self.amount
        back = sum(refund.amount for refund in refunds if refund.status == "succeeded")
        lapses_at = self.charge.payment_method_details.card.capture_before
        return Record(
            id=self.id,
            reference=self.id,
            status=Status.REFUNDED if back and back >= units else status,
            amount=from_units(units, self.currency),
            our_reference=self.metadata.reference,
            expires_at=lapses_at if status is Status.AUTHORIZED else None,
            refunded=from_units(back, self.currency) if back else None,
        )

    def read_for(self, write: Write, refunds: Sequence[Refund]) -> Record | None:
        """Read the payment for a refund's write: PENDING while that refund is on its way.

        The refund may be under an earlier key, whose stored error hid that it had been made.
        """
        record = self.read(refunds)
        if record is None or is_changed_or_refunded(write, record):
            return record
        promised = from_units(
            sum(refund.amount for refund in refunds if not refund.failed), self.currency
        )
        on_the_way = is_changed_or_refunded(write, record.replace(refunded=promised))
        return record.replace(status=Status.PENDING) if on_the_way else record


class Page(Wire):
    data: list[dict[str, Any]]
    has_more: bool
