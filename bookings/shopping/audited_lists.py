"""A long list enters a booking's audit chain once. Decisions refer to it by its digest."""

import hashlib
from collections.abc import Sequence

from pydantic_core import from_json, to_json

from audit.evidence.report import Json
from audit.log import has_recorded
from bookings.engine.unit_of_work import audit
from bookings.models import Booking
from policy.engine import Verdict
from travelagent import columns
from travelagent.domain.offers import AnyOffer

EVENTS = {"offers": "offers.listed", "verdicts": "verdicts.listed"}
"""By the field that holds the list."""


def refer_to_offers(booking: Booking, offers: Sequence[AnyOffer]) -> Json:
    facts = to_json(list(offers), exclude={"__all__": {"payload"}})
    return _refer(booking, "offers", facts, len(offers))


def refer_to_verdicts(booking: Booking, verdicts: Sequence[Verdict]) -> Json:
    return _refer(booking, "verdicts", to_json(list(verdicts)), len(verdicts))


def _refer(booking: Booking, field: str, text: bytes, count: int) -> Json:
    digest, event = hashlib.sha256(text).hexdigest(), EVENTS[field]
    if not has_recorded(booking.chain, event, digest=digest):
        table = {field: columns.pack(from_json(text))}
        audit(booking, event, f"A list of {count} {field}", digest=digest, **table)
    return {"digest": digest, "count": count}
