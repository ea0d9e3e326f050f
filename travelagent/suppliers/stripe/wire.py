"""Stripe's amounts and payments, read into ours."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from pydantic import AwareDatetime, Field, StrictInt

from travelagent.domain.money import Money
from travelagent.suppliers.protocols import Record, Status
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


def to_units(money: Money) -> int:
    """Rounded down where Stripe cannot take the last digit, so never more than was agreed."""
    units = int(money.amount.scaleb(_decimals(money.currency)))
    return units - units % 10 if money.currency in THREE_DECIMAL else units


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
    metadata: Metadata = Field(default_factory=Metadata)
    latest_charge: Charge | str = ""

    @property
    def charge(self) -> Charge:
        return self.latest_charge if isinstance(self.latest_charge, Charge) else Charge()

    def read(self, refunds: Sequence[Refund] = (), refund_key: str | None = None) -> Record | None:
        """None when the card was declined or not authenticated.

        A payment is refunded once all of it has gone back, or the refund under `refund_key` has.
        """
        if self.status in NOTHING_RESERVED:
            return None
        status = STATUSES[self.status]
        units = self.amount_received if status is Status.CAPTURED else self.amount
        kept = units - sum(each.amount for each in refunds if each.status == "succeeded")
        standing = [each for each in refunds if not each.failed]
        ours = [each for each in standing if refund_key and each.metadata.key == refund_key]
        if ours or (standing and sum(each.amount for each in standing) >= units):
            landed = all(each.status == "succeeded" for each in ours or standing)
            status = Status.REFUNDED if landed else Status.PENDING
        lapses_at = self.charge.payment_method_details.card.capture_before
        return Record(
            id=self.id,
            reference=self.id,
            status=status,
            amount=from_units(units, self.currency),
            our_reference=self.metadata.reference,
            expires_at=lapses_at if status is Status.AUTHORIZED else None,
            penalty=from_units(kept, self.currency) if status is Status.REFUNDED else None,
        )


class Page(Wire):
    data: list[dict[str, Any]]
    has_more: bool
