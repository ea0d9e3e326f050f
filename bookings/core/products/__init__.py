"""The kinds of thing that can be booked. Code that serves them all asks here, and names none."""

from typing import Any

from bookings.core.products.base import Product
from bookings.core.products.flight import Flight
from bookings.core.products.hotel import Hotel
from travelagent.suppliers.protocols import Operation, Status

PRODUCTS: dict[str, Product[Any]] = {}

# These tables start with the company card's writes, and `register` adds each product's.
COMPENSATIONS = {Operation.AUTHORIZE: Operation.RELEASE}
EFFECTS = {
    Operation.AUTHORIZE: {Status.AUTHORIZED, Status.CAPTURED},
    Operation.CAPTURE: {Status.CAPTURED},
    Operation.RELEASE: {Status.RELEASED},
}
"""The statuses in which a record shows that a write took effect."""
PURCHASES = {Operation.AUTHORIZE}
"""The writes that tie up seats, a room or money."""
PAYING: set[Operation] = set()
"""The purchases that pay a supplier, unlike a hold."""


def register(product: Product[Any]) -> None:
    paying = {operation for operation in (product.buy, product.exchange) if operation}
    purchases = {*paying, product.hold} if product.hold else paying
    PRODUCTS[product.kind] = product
    COMPENSATIONS.update(dict.fromkeys(purchases, product.undo))
    EFFECTS.update(product.effects)
    PURCHASES.update(purchases)
    PAYING.update(paying)


register(Flight())
register(Hotel())
