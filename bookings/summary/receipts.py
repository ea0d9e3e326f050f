"""What a trip has cost, from the suppliers' and the card processor's records alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from bookings.core.products import PAYING, PRODUCTS
from bookings.core.states import Kind, StepStatus
from bookings.models import Reservation
from bookings.summary.parts import Part
from travelagent.domain.extras import Extra
from travelagent.domain.money import Money
from travelagent.suppliers.protocols import Operation, Status


@dataclass(frozen=True)
class Item:
    """A purchase from a supplier, or a charge to the card."""

    part: Part
    amount: Money
    returned: Money

    @property
    def net(self) -> Money:
        return self.amount - self.returned

    @property
    def extras(self) -> tuple[Extra, ...]:
        """Those that `amount` paid for. A change pays for none."""
        offer = self.part.reservation.offer
        return offer.extras if offer and not offer.is_exchange else ()

    @property
    def before_extras(self) -> Money:
        prices = (
            extra.price for extra in self.extras if extra.price.currency == self.amount.currency
        )
        return self.amount + self.paid_by_credit - Money.total(prices, self.amount.currency)

    @property
    def paid_by_credit(self) -> Money:
        bought = self.part.reservation
        paid = bought.record.paid_by_credit if bought.record and not bought.is_exchange else None
        return paid or self.amount * 0

    @property
    def paid_at(self) -> datetime | None:
        done = (step for step in self.part.reservation.attempts if step.status == StepStatus.DONE)
        paying = {*PAYING, Operation.CAPTURE}
        return next((step.sent_at for step in done if step.operation in paying), None)


@dataclass(frozen=True)
class Receipt:
    purchases: list[Item]
    charges: list[Item]
    has_card: bool
    """Without one, suppliers are paid from the company's accounts with them."""

    @property
    def net(self) -> list[Money]:
        """One total for each currency. A supplier that bills in another one opens a Case."""
        return _totals(purchase.net for purchase in self.purchases)

    def net_for(self, traveler_id: int) -> list[Money]:
        theirs = (
            item for item in self.purchases if item.part.reservation.traveler_id == traveler_id
        )
        return _totals(purchase.net for purchase in theirs)

    @property
    def sum_of_charges(self) -> Money | None:
        """What the card holds, when that is in more than one charge."""
        held = [item.net for item in self.charges if item.part.status.family == Status.CAPTURED]
        return Money.total(held, held[0].currency) if len(held) > 1 else None

    @property
    def on_card(self) -> list[Money]:
        return _totals(charge.net for charge in self.charges)

    @property
    def agrees_with_card(self) -> bool:
        apart = [*self.net, *(amount * -1 for amount in self.on_card)]
        return not any(_totals(apart))


def receipt_of(parts: Sequence[Part]) -> Receipt:
    cards = [part for part in parts if part.reservation.kind == Kind.PAYMENT]
    charged = (Status.CAPTURED, Status.REFUNDED)
    return Receipt(
        purchases=[_purchase(part) for part in parts if _was_paid_for(part.reservation)],
        charges=[_charge(card) for card in cards if card.reservation.status in charged],
        has_card=bool(cards),
    )


def _was_paid_for(part: Reservation) -> bool:
    """Held seats were never paid for. The desk accounts for duplicates and what it recorded."""
    record = part.record
    if not (record and part.offer and part.quote_id) or part.is_booked_elsewhere:
        return False
    if record.status in (Status.VOIDED, Status.CANCELLED):
        return not PRODUCTS[part.kind].hold or record.was_paid or bool(record.penalty)
    return record.status in (Status.TICKETED, Status.BOOKED, Status.PENDING, Status.EXCHANGED)


def _purchase(part: Part) -> Item:
    """A changed ticket is on the receipt at its first price, and each change at what it added."""
    bought = part.reservation
    added = bought.offer.cost if bought.offer and bought.is_exchange else None
    return Item(part, bought.paid if added is None else added, bought.returned)


def _charge(card: Part) -> Item:
    record = card.reservation.record
    assert record is not None
    in_full = record.status is Status.REFUNDED
    refunded = record.amount if in_full else record.refunded or record.amount * 0
    return Item(card, record.amount, refunded)


def _totals(amounts: Iterable[Money]) -> list[Money]:
    by_currency = defaultdict(list)
    for amount in amounts:
        by_currency[amount.currency].append(amount)
    return [Money.total(alike, currency) for currency, alike in by_currency.items()]
