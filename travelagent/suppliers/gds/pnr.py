"""What we put into every passenger name record, and how we read one back."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from travelagent.domain.offers import FlightOffer
from travelagent.domain.seats import Seats
from travelagent.suppliers.adapter import Call
from travelagent.suppliers.cancelling import terms_of
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.outcomes import NotSent, Recovery
from travelagent.suppliers.protocols import CancellationTerms, Record, Write

RECEIVED_FROM = "TRAVELAGENT"
TIME_LIMIT = timedelta(hours=24)

_REMARK = re.compile(r"TRIP ([0-9A-Z-]+) REF ([0-9A-Z]+)")


def remark(write: Write) -> str:
    """Lets a person trace a PNR to its booking. A GDS takes capitals, and no colon."""
    return f"TRIP {write.booking} REF {write.reference.rpartition(':')[2]}".upper()


def our_reference(remarks: Iterable[str]) -> str | None:
    matches = filter(None, map(_REMARK.fullmatch, remarks))
    return next((f"{match[1]}:{match[2]}".lower() for match in matches), None)


def time_limit(write: Write, offer: FlightOffer) -> datetime:
    """When an unticketed PNR lapses, so that one whose locator we lose soon frees its seats."""
    return min(write.created_at + TIME_LIMIT, offer.segments[0].departs_at)


def quote_release(call: Call, record: Record) -> CancellationTerms:
    """The terms for releasing unticketed seats, which is free."""
    if record.tickets:
        detail = "Its tickets were already voided or refunded, for an amount that is not shown."
        call.refuse("unsupported", Recovery.PERSON, detail)
    return terms_of(record.amount, record.amount)


def require_seats(call: Call, record: Record) -> None:
    """Refuse to ticket unless every seat is confirmed. A locator does not prove a seat."""
    detail = f"The segments are {', '.join(record.segment_statuses or ()) or 'gone'}."
    if not record.status.live:
        call.refuse("hold_gone", Recovery.DROP_OFFER, "The hold has lapsed or was cancelled.")
    if record.seats is Seats.REQUESTED:
        raise CallError(NotSent("seats_requested", Recovery.AWAIT_SEATS, detail))
    if record.seats is not Seats.CONFIRMED:
        call.refuse(f"seats_{record.seats}", Recovery.REPLACE_OFFER, detail)
