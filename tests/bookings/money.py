"""Sums from the suppliers' ledger."""

from decimal import Decimal


def amount(money):
    return Decimal(money["amount"])


def on_the_card(world):
    """All that was charged, less all that was refunded."""
    paid = [
        payment
        for payment in world.sandbox.ledger()["payments"]
        if payment["status"] in ("captured", "refunded")
    ]
    return sum(Decimal(payment["amount"]) - Decimal(payment["refunded"]) for payment in paid)


def at_suppliers(world):
    """All that they hold for what stands, and kept of what does not."""
    ledger = world.sandbox.ledger()
    return sum(
        Decimal(record["amount" if record["status"] in ("ticketed", "booked") else "penalty"])
        for record in (*ledger["flights"], *ledger["hotels"])
    )
