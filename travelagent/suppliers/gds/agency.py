"""The travel agency in whose name reservations are made, and its void deadline."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

ARC_MARKETS = frozenset({"US", "PR", "VI", "AS"})
_SATURDAY = 5
_LAST_MINUTE = time(23, 59)


@dataclass(frozen=True, kw_only=True)
class Agency:
    name: str
    email: str
    phone: str
    """In E.164 form."""
    street: str
    city: str
    region: str
    postal_code: str
    country: str
    """Its market, which decides who settles its tickets: ARC, or else IATA's BSP."""
    zone: ZoneInfo

    def today(self, now: datetime) -> date:
        return now.astimezone(self.zone).date()

    def void_deadline(self, issued_on: date) -> datetime:
        """The end of the day of issue; under ARC, of the next business day.

        ARC's holidays put it off further. They are left out, which errs on the early side.
        """
        day = issued_on
        if self.country in ARC_MARKETS:
            day += timedelta(days=1)
            day += timedelta(days=7 - day.weekday() if day.weekday() >= _SATURDAY else 0)
        return datetime.combine(day, _LAST_MINUTE, self.zone)
