"""A GDS's passenger name record. Its seats and its tickets are undone separately."""

from datetime import datetime, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo

from travelagent.domain.money import Money
from travelagent.sandbox.flights.fares import Fare
from travelagent.sandbox.store import Row

AGENCY_ZONE = ZoneInfo("America/Chicago")
"""The sandbox's one agency is in the US, so it settles through ARC."""
RETIMED_BY = timedelta(minutes=50)


class Pnr(Row):
    """Its id is its locator."""

    system: str
    fare: Fare
    price: Money
    travelers: int
    remarks: tuple[str, ...]
    details: dict[str, Any]
    """Names, contacts and the like, in the form that the wire format returns."""
    time_limit: datetime | None
    """Without one, unticketed seats are held until departure."""
    sold_as: str = "HK"
    """The status of its last segment. The others are always HK."""
    confirms_at: datetime | None = None

    tickets: tuple[str, ...] = ()
    issued_at: datetime | None = None
    void_until: datetime | None = None
    ticket_status: Literal["issued", "voided", "refunded"] | None = None
    refunded: Money | None = None
    forfeited: Money | None = None
    """What exchanges for cheaper tickets took off `price`, and did not pay back."""
    cancelled_at: datetime | None = None

    def segment_statuses(self, now: datetime) -> list[str]:
        """One for each flight, or none once the segments are gone."""
        if not self.has_segments(now):
            return []
        last = "HK" if self.confirms_at and now >= self.confirms_at else self.sold_as
        return [*["HK"] * (len(self.fare.flights) - 1), last]

    def delay(self, position: int) -> timedelta:
        """How much later than it was sold a flight now leaves and lands."""
        retimed = self.sold_as == "TK" and position == len(self.fare.flights) - 1
        return RETIMED_BY if retimed else timedelta()

    def has_segments(self, now: datetime) -> bool:
        lapsed = not self.tickets and now >= (self.time_limit or self.fare.departs_at)
        return not (self.cancelled_at or lapsed)

    def voidable(self, now: datetime) -> bool:
        in_time = self.void_until is not None and now < min(self.void_until, self.fare.departs_at)
        return self.ticket_status == "issued" and in_time

    def status(self, now: datetime) -> Literal["held", "ticketed", "voided", "cancelled"]:
        """Cancelling alone leaves a paid ticket, and voiding alone leaves seats held."""
        if self.ticket_status == "issued":
            return "ticketed"
        if self.has_segments(now):
            return "held"
        return "voided" if self.ticket_status == "voided" else "cancelled"

    @property
    def penalty(self) -> Money:
        return self.price * 0 if self.refunded is None else self.price - self.refunded
