"""Judges a booking by the suppliers' ledger against what its traveler was told.

It reads the API's JSON and the agent's sentences, and nothing of the application's database.
"""

import re
from decimal import Decimal

BOUGHT = {"ticketed", "booked"}
LIVE = BOUGHT | {"held", "authorized"}
AT_WORK = {"searching", "booking", "rolling_back"}

_REFERENCE = r"reference ([\w-]+),"
_AMOUNT = r"\$([\d,]+\.\d\d)"
CLAIMS_BY_REFERENCE = {
    rf"Your flight is ticketed: .*?{_REFERENCE}": "ticketed",
    rf"Seats are held on .*?{_REFERENCE}": "held",
    rf"{_REFERENCE} was voided": "voided",
    rf"{_REFERENCE} (?:was cancelled|were released)": "cancelled",
    rf"Your room is booked: .*?{_REFERENCE}": "booked",
}
CLAIMS_BY_AMOUNT = {
    rf"card was charged {_AMOUNT}": "captured",
    rf"hold of {_AMOUNT} remains": "authorized",
    rf"hold of {_AMOUNT} on the company card was released": "released",
}
REPORT = re.compile(r"^(Your trip is|This trip is not|There is news|I stopped to|The travel desk)")
HEDGE = re.compile(r"being checked|as far as the suppliers|turns up late")


def violations(ledger, booking, consented, *, card=True):
    """Every broken promise. `consented` is the total of each quote that the traveler confirmed."""
    records = records_of(ledger, booking["id"])
    reports = [each["text"] for each in booking["messages"] if _is_report(each)]
    consented = [Decimal(each) for each in consented]
    return [
        *_not_at_rest(booking),
        *_leftovers(records, booking),
        *_overcharges(records, booking, consented, card),
        *_untold(records, booking, reports),
        *(false_statements(records, reports[-1]) if reports else ()),
    ]


def records_of(ledger, booking_id):
    return {
        section: [each for each in ledger[section] if each["booking"] == booking_id]
        for section in ("flights", "hotels", "payments")
    }


def false_statements(records, text):
    trip = {each["reference"]: each for each in (*records["flights"], *records["hotels"])}
    for pattern, claimed in CLAIMS_BY_REFERENCE.items():
        for reference in re.findall(pattern, text):
            actual = trip[reference]["status"] if reference in trip else "unknown"
            if actual != claimed:
                yield f"false statement: {reference} is {actual}, not {claimed}"
    payments = {(each["status"], each["amount"]) for each in records["payments"]}
    for pattern, claimed in CLAIMS_BY_AMOUNT.items():
        for amount in re.findall(pattern, text):
            if (claimed, amount.replace(",", "")) not in payments:
                yield f"false statement: no payment of {amount} is {claimed}"
    if "Nothing was charged" in text and (_spent(records) or _captured(records)):
        yield "false statement: something was charged"


def _is_report(message):
    return message["speaker"] == "agent" and REPORT.match(message["text"])


def _not_at_rest(booking):
    if booking["busy"] or booking["state"] in AT_WORK:
        yield f"not at rest: {booking['state']}"
    if booking["state"] == "incomplete" and not booking["open_cases"]:
        yield "incomplete with no Case"


def _leftovers(records, booking):
    state, has_case = booking["state"], booking["open_cases"] > 0
    for section in ("flights", "hotels"):
        live = [each for each in records[section] if each["status"] in LIVE]
        if len(live) > 1 and not has_case and state != "settled":
            yield f"duplicate purchase: {len(live)} {section}"
        if state == "confirmed" and not has_case:
            wanted = booking["request"]["kind"] in ("both", section[:-1])
            wanted |= booking["request"]["kind"] is None and section == "flights"
            if wanted and not any(each["status"] in BOUGHT for each in live):
                yield f"stranded: confirmed with no {section}"
    standing = [each for part in records.values() for each in part if each["status"] in LIVE]
    if state == "rolled_back" and (standing or _spent(records) or _captured(records)):
        yield "reported as rolled back, but something stands"
    if has_case or state == "settled":
        return
    allowed = BOUGHT if state == "confirmed" else set()
    for each in standing:
        if each["status"] not in allowed:
            yield f"leftover with no Case: {each['reference']} is {each['status']}"
    if state != "confirmed" and (_spent(records) or _captured(records)):
        yield "money spent with no Case"


def _overcharges(records, booking, consented, card):
    captures = [Decimal(p["amount"]) for p in records["payments"] if p["status"] == "captured"]
    if len(captures) > len(consented) or any(each > max(consented) for each in captures):
        yield f"charge above consent: {captures} against {consented}"
    if _captured(records) > _spent(records):
        yield f"charged {_captured(records)} for purchases of {_spent(records)}"
    if booking["state"] == "confirmed" and not booking["open_cases"]:
        if card and _captured(records) != _spent(records):
            yield f"charged {_captured(records)} for a trip of {_spent(records)}"
        # A trip that completes what an earlier attempt left was consented to in parts.
        limit = consented[-1] if len(captures) <= 1 and card else sum(consented)
        if _spent(records) > limit:
            yield f"spent {_spent(records)} against a consent of {limit}"


def _untold(records, booking, reports):
    last = reports[-1] if reports else ""
    for each in (*records["flights"], *records["hotels"]):
        unsure = booking["open_cases"] and "being checked" in last
        if each["status"] in LIVE and each["reference"] not in last and not unsure:
            yield f"the traveler was not told of {each['reference']}, which is {each['status']}"
    if booking["state"] == "incomplete" and "is working on this" not in last:
        yield "the traveler was not told who is working on it"


def _spent(records):
    return sum(
        Decimal(each["amount"] if each["status"] in BOUGHT else each["penalty"])
        for each in (*records["flights"], *records["hotels"])
    )


def _captured(records):
    return sum(Decimal(p["amount"]) for p in records["payments"] if p["status"] == "captured")
