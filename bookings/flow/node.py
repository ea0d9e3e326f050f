"""The audit event that every node writes."""

from typing import Any

from bookings.guard import note
from bookings.models import Booking


def passed(
    booking: Booking, node: str, summary: str, *, given: Any, rule: str, verdict: Any, **more: Any
) -> None:
    note(booking, f"node.{node}", summary, input=given, rule=rule, verdict=verdict, **more)
