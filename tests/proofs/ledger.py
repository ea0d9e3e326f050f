"""Reads the sandbox's ledger."""

from decimal import Decimal

BOUGHT = {"ticketed", "booked"}
LIVE = BOUGHT | {"held", "authorized"}
GONE = {"voided", "cancelled"}
PAID = {"captured", "refunded"}


def records_of(ledger, booking_id):
    return {
        section: [record for record in ledger[section] if record["booking"] == booking_id]
        for section in ("flights", "hotels", "payments")
    }


def parts_of(records):
    return {part["reference"]: part for part in (*records["flights"], *records["hotels"])}


def drew(ledger, fault, *operations):
    """Whether a call met that fault. With no operations named, any call."""
    met = {call["operation"] for call in ledger["calls"] if call["fault"] == fault}
    return bool(met.intersection(operations or met))


def has_seats(flight):
    return set(flight.get("segments", ["HK"])) == {"HK"}


def came_back(part):
    return Decimal(part["amount"]) - Decimal(part["penalty"])


def paid_by_credit(part):
    return Decimal(part.get("paid_by_credit", 0))


def credit_restored(part):
    return Decimal(part.get("credit_restored", 0))


def all_credit(part):
    return Decimal(part["credit"]) + credit_restored(part)


def forfeited(part):
    return Decimal(part.get("forfeited", 0))


def has_pending_payment(records):
    return any("pending" in flight.get("payments", ()) for flight in records["flights"])


def spent(records):
    """All that suppliers hold for what stands, and kept of what does not."""
    return sum(
        Decimal(part["amount"] if part["status"] in BOUGHT else part["penalty"])
        for part in parts_of(records).values()
    )


def charges(records):
    return [
        Decimal(payment["amount"]) for payment in records["payments"] if payment["status"] in PAID
    ]


def refunded(records):
    return sum(Decimal(payment["refunded"]) for payment in records["payments"])


def on_the_card(records):
    return sum(charges(records)) - refunded(records)
