"""Reads the agent's reports, and holds each sentence against the ledger."""

import re
from datetime import datetime
from decimal import Decimal

from tests.proofs.ledger import (
    BOUGHT,
    PAID,
    all_credit,
    came_back,
    forfeited,
    has_pending_payment,
    has_seats,
    on_the_card,
    paid_by_credit,
    parts_of,
    spent,
)

REPORT = re.compile(r"^(Your trip is|This trip is not|There is news|I stopped|The travel desk)")
HEDGE = re.compile(r"being checked|as far as the suppliers|turns up late")

_REFERENCE = r"reference ([\w-]+),"
_AMOUNT = r"\$([\d,]+\.\d\d)"
CLAIMS_BY_REFERENCE = {
    rf"Your flight is ticketed: .*?{_REFERENCE}": "ticketed",
    rf"Your flight is paid for and confirmed: .*?{_REFERENCE}": "ticketed",
    rf"Seats are held on .*?{_REFERENCE}": "held",
    rf"{_REFERENCE} was voided": "voided",
    rf"{_REFERENCE} (?:was cancelled|were released)": "cancelled",
    rf"Your room is booked: .*?{_REFERENCE}": "booked",
}
REFUNDED = rf"charge of {_AMOUNT} on the company card was refunded"
CLAIMS_BY_AMOUNT = {
    rf"card was charged {_AMOUNT}": "captured",
    rf"hold of {_AMOUNT} remains": "authorized",
    rf"hold of {_AMOUNT} on the company card was released": "released",
    REFUNDED: "refunded",
}
FINAL = {"voided", "cancelled", "captured", "released", "refunded"}
"""Claims that nothing landing late can make untrue."""
PRICES = rf"{_REFERENCE}(?: ticket [\w, -]+?,)? for (?:which )?{_AMOUNT}"
PART_REFUNDED = rf"card was charged {_AMOUNT}, of which {_AMOUNT} was refunded"
IN_ALL = rf"In all, that is {_AMOUNT}"
FREE = (
    rf"{_REFERENCE} (?:was voided|was cancelled at no cost|was cancelled, and [\w ]+ full refund)"
)
SUMS_OF_A_CANCELLATION = {
    rf"{_REFERENCE} was cancelled, and the \w+ kept {_AMOUNT}": lambda part: (
        Decimal(part["penalty"]) - Decimal(part.get("credit", 0))
    ),
    rf"{_REFERENCE} was cancelled.*? confirmed a refund of {_AMOUNT}": came_back,
    rf"{_REFERENCE} was voided\. {_AMOUNT} came back": came_back,
    rf"{_REFERENCE} was (?:cancelled|voided).*? a credit of {_AMOUNT}": all_credit,
}
BY_CREDIT = rf"{_REFERENCE}.*Airline credit paid {_AMOUNT}"
QUEUED = rf"reserved, not yet ticketed: .*?{_REFERENCE}"
TICKETED = rf"Your flight is (?:ticketed|paid for and confirmed): (.*?), {_REFERENCE}(.*)"
TICKET_NUMBERS = rf"{_REFERENCE} ticket ([\w, -]*?), for"
PRICE_FELL = rf"{_REFERENCE}.*Its price fell by {_AMOUNT}"
GROUNDED = rf"has cancelled a flight of .*?{_REFERENCE}"
FLIGHT = r"\b[A-Z\d]{2}\d{1,4}\b"
LEAVES = r"leaves on (\w+ \d+ \w+ at \d\d:\d\d)"
RETIMED = "The airline has changed the schedule"


def false_statements(records, text, *, final_only=False, disrupted=()):
    """With `final_only`, only those that cannot have been overtaken since the supplier was read."""
    trip = parts_of(records)
    findings = [
        *_statuses(trip, text, final_only),
        *_payments(records, text, final_only),
        *_sums(trip, text, final_only),
        *_credits(trip, text),
    ]
    if not final_only:
        findings += [*_seats(trip, text), *_flights(trip, text), *_headline(trip, text)]
        findings += _ticket_numbers(trip, text)
    for _, reference, rest in re.findall(TICKETED, text):
        if RETIMED in rest and reference not in disrupted and _is_duffel(trip, reference):
            findings.append(f"the airline did not retime {reference}")
    return [f"false statement: {finding}" for finding in findings]


def money(text):
    return Decimal(text.replace(",", ""))


def _is_duffel(trip, reference):
    """A GDS's flights are retimed by a fault, of which the judge hears nothing."""
    return trip.get(reference, {}).get("supplier") == "duffel"


def _statuses(trip, text, final_only):
    for pattern, claimed in CLAIMS_BY_REFERENCE.items():
        for reference in re.findall(pattern, text) if claimed in FINAL or not final_only else ():
            actual = trip.get(reference, {}).get("status")
            if actual != claimed:
                yield f"{reference} is {actual}, not {claimed}"


def _payments(records, text, final_only):
    payments = records["payments"]
    held = {(payment["status"], Decimal(payment["amount"])) for payment in payments}
    held |= {("captured", amount) for status, amount in held if status in PAID}
    for pattern, claimed in CLAIMS_BY_AMOUNT.items():
        for amount in re.findall(pattern, text) if claimed in FINAL or not final_only else ():
            if (claimed, money(amount)) not in held:
                yield f"no payment of {amount} is {claimed}"
    for charge, back in re.findall(PART_REFUNDED, text):
        alike = (payment for payment in payments if Decimal(payment["amount"]) == money(charge))
        if not any(money(back) <= Decimal(payment["refunded"]) for payment in alike):
            yield f"{back} of {charge} was not refunded"
    if final_only:
        return
    for amount in re.findall(IN_ALL, text):
        if money(amount) != on_the_card(records):
            yield f"the card has {on_the_card(records)} in all, not {amount}"
    money_moved = spent(records) or on_the_card(records) or has_pending_payment(records)
    if "Nothing was charged" in text and money_moved:
        yield "something was charged"


def _sums(trip, text, final_only):
    for reference, amount in re.findall(PRICES, text):
        part = trip.get(reference, {})
        overtaken = final_only and part.get("changes")
        if Decimal(part.get("amount", 0)) != money(amount) and not overtaken:
            yield f"{reference} did not cost {amount}"
    for reference in re.findall(FREE, text):
        part = trip.get(reference, {})
        if Decimal(part.get("penalty", 0)) > forfeited(part):
            yield f"undoing {reference} was not free"
    for reference, amount in re.findall(PRICE_FELL, text):
        if forfeited(trip.get(reference, {})) != money(amount):
            yield f"the price of {reference} did not fall by {amount}"
    for pattern, actual in SUMS_OF_A_CANCELLATION.items():
        for reference, amount in re.findall(pattern, text):
            if reference not in trip or actual(trip[reference]) != money(amount):
                yield f"cancelling {reference} did not come to {amount}"


def _credits(trip, text):
    for reference, amount in re.findall(BY_CREDIT, text):
        if paid_by_credit(trip.get(reference, {})) != money(amount):
            yield f"a credit did not pay {amount} of {reference}"


def _ticket_numbers(trip, text):
    for reference, numbers in re.findall(TICKET_NUMBERS, text):
        if numbers.replace("-", "").split(", ") != trip.get(reference, {}).get("tickets"):
            yield f"{reference} has no ticket “{numbers}”"


def _seats(trip, text):
    for reference in re.findall(QUEUED, text):
        # The consolidator may have issued the ticket since.
        if trip.get(reference, {}).get("status") not in ("held", "ticketed"):
            yield f"{reference} is not reserved"
    for _, reference, _ in re.findall(TICKETED, text):
        if not has_seats(trip.get(reference, {})):
            yield f"{reference} has no confirmed seat"
    for reference in re.findall(GROUNDED, text):
        if has_seats(trip.get(reference, {})):
            yield f"no flight of {reference} is cancelled"


def _flights(trip, text):
    for name, reference, rest in re.findall(TICKETED, text):
        flights = [flight.split() for flight in trip.get(reference, {}).get("flights", [])]
        if re.findall(FLIGHT, name) != [number for number, _ in flights]:
            yield f"{reference} is not for {name}"
        times = (datetime.fromisoformat(time) for _, time in flights)
        leaving = {f"{at:%a} {at.day} {at:%b at %H:%M}" for at in times}
        for told in set(re.findall(LEAVES, rest)) - leaving:
            yield f"no flight of {reference} leaves on {told}"


def _headline(trip, text):
    if text.startswith("Your trip is cancelled"):
        yield from (
            f"{reference} stands" for reference, part in trip.items() if part["status"] in BOUGHT
        )
