"""Exchange rates, taxes, and injected price rises."""

from collections.abc import Iterable
from decimal import Decimal

from travelagent.domain.money import Money
from travelagent.sandbox.faults import Context, Kind
from travelagent.sandbox.store import Store

RISE = Decimal("1.1")
MEMBER_PRICE = Decimal("0.97")
NEGOTIATED_PRICE = Decimal("0.92")
FARE_TAX_PERCENT = 15
ROOM_TAX_PERCENT = 12

# Round figures of the right size, not quotations.
PER_DOLLAR = {
    "USD": 1, "AED": 3.7, "AUD": 1.5, "BRL": 5.5, "CAD": 1.4, "CHF": 0.85, "CNY": 7.2, "CZK": 22,
    "DKK": 6.7, "EUR": 0.9, "GBP": 0.78, "HKD": 7.8, "HUF": 360, "IDR": 16_000, "ILS": 3.6,
    "INR": 86, "JPY": 150, "KRW": 1_400, "KWD": 0.31, "MXN": 19, "MYR": 4.4, "NOK": 10.5,
    "NZD": 1.7, "PHP": 57, "PLN": 3.9, "SAR": 3.75, "SEK": 10, "SGD": 1.3, "THB": 34, "TRY": 40,
    "TWD": 31, "ZAR": 18,
}  # fmt: skip


def from_dollars(dollars: float, currency: str) -> Money:
    return Money.of(f"{dollars * PER_DOLLAR[currency]:.3f}", currency)


def discounts(members: Iterable[str], negotiated: Iterable[str]) -> dict[str, Decimal]:
    """By airline. Any number or code is honoured, and the two do not add up."""
    return dict.fromkeys(members, MEMBER_PRICE) | dict.fromkeys(negotiated, NEGOTIATED_PRICE)


def tax_in_fare(price: Money) -> Money:
    return price * FARE_TAX_PERCENT / 100


def tax_in_rate(price: Money) -> Money:
    return price * ROOM_TAX_PERCENT / (100 + ROOM_TAX_PERCENT)


class Market:
    """A rise applies to the fare or rate, not to one offer, so later searches show it too."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def price(self, identity: str, listed: Money) -> Money:
        for _ in range(self._store.count(f"rises {identity}")):
            listed = risen(listed)
        return listed

    def rise_if_armed(self, identity: str, ctx: Context) -> bool:
        if armed := bool(ctx.injected(Kind.PRICE_UP)):
            self._store.increment(f"rises {identity}")
        return armed


def risen(price: Money) -> Money:
    """The price after one rise. Rises stop before the amount outgrows `Money`."""
    return price * RISE if price.amount.adjusted() < 12 else price
