"""What a hotel charges for a stay, and until when it can be cancelled."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from travelagent.domain.money import Money
from travelagent.sandbox import chance
from travelagent.sandbox.hotels.properties import Property
from travelagent.sandbox.prices import MEMBER_PRICE, from_dollars
from travelagent.sandbox.sizes import Size

ARRIVAL = time(18)
LEAST_NOTICE = timedelta(hours=6)


@dataclass(frozen=True, slots=True)
class Party:
    """Who sleeps in one room."""

    adults: int
    children: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Stay:
    check_in: date
    check_out: date
    rooms: tuple[Party, ...]
    currency: str
    member_of: str | None = None
    """The chain that gives this guest its members' price."""

    @property
    def nights(self) -> int:
        return (self.check_out - self.check_in).days


@dataclass(frozen=True, slots=True)
class Plan:
    room: str
    multiple: float
    refundable: bool
    breakfast: bool = False


PLANS = (
    Plan("Standard King Room", 0.86, refundable=False),
    Plan("Standard King Room", 1, refundable=True),
    Plan("Deluxe King Room", 1.22, refundable=True, breakfast=True),
)


@dataclass(frozen=True, slots=True)
class Rate:
    hotel: Property
    stay: Stay
    plan: Plan
    listed: Money
    """For one room and every night, tax included, before any rise."""

    @property
    def identity(self) -> str:
        stay, plan = self.stay, self.plan
        return f"{self.hotel.id} {stay.check_in} {stay.check_out} {plan.room} {plan.refundable}"

    @property
    def due_at_hotel(self) -> Money:
        """For one room."""
        return from_dollars(self.hotel.fee_dollars * self.stay.nights, self.stay.currency)

    @property
    def arrival(self) -> datetime:
        return datetime.combine(self.stay.check_in, ARRIVAL, ZoneInfo(self.hotel.time_zone))

    def free_until(self, offered_at: datetime) -> datetime | None:
        """A flexible rate that is sold at short notice still leaves some hours to cancel."""
        if not self.plan.refundable:
            return None
        soonest = offered_at + LEAST_NOTICE
        for deadline in (self.arrival - timedelta(days=self.hotel.notice_days), self.arrival):
            if deadline >= soonest:
                return deadline.astimezone(UTC)
        return soonest.replace(minute=0, second=0, microsecond=0)


@lru_cache(maxsize=2048)
def rates_of(hotel: Property, stay: Stay, size: Size) -> tuple[Rate, ...]:
    has_deluxe = size.is_full or (size is Size.SMALL and hotel.stars >= 4)
    nightly = hotel.nightly_dollars * (1 + 0.15 * chance.fraction(hotel.id, stay.check_in))
    if stay.member_of and hotel.chain == stay.member_of:
        nightly *= float(MEMBER_PRICE)
    return tuple(
        Rate(hotel, stay, plan, from_dollars(nightly * plan.multiple, stay.currency) * stay.nights)
        for plan in (PLANS if has_deluxe else PLANS[:2])
    )
