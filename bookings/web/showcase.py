"""What the demo suggests to a visitor: requests to type, and failures to bring about."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.conf import settings
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from bookings.core.states import Kind
from bookings.models import Quote, Reservation
from travelagent.outbound.client import BoundedClient


@dataclass(frozen=True)
class Example:
    text: str
    shows: Promise


@dataclass(frozen=True)
class Failure:
    label: Promise
    needs: frozenset[str]
    """The kinds of offer that a quote must have for it to happen."""
    faults: dict[str, str]
    """The sandbox's fault for each operation."""


FLIGHT, HOTEL = frozenset({"flight"}), frozenset({"hotel"})
FAILURES = {
    "hotel": Failure(_("The hotel refuses the room"), HOTEL, {"hotel.book": "refuse"}),
    "ticket": Failure(_("The airline refuses the ticket"), FLIGHT, {"flight.ticket": "refuse"}),
    "price": Failure(_("The fare goes up"), FLIGHT, {"flight.price": "price_up"}),
    "lost": Failure(_("The airline’s reply is lost"), FLIGHT, {"flight.ticket": "lost_reply"}),
    "undo": Failure(
        _("The hotel refuses, and the airline will not cancel"),
        FLIGHT | HOTEL,
        {"hotel.book": "refuse", "flight.cancel": "refuse"},
    ),
}


@dataclass(frozen=True)
class Disruption:
    label: Promise
    instruction: dict[str, int]


DISRUPTIONS = {
    "late": Disruption(_("Move it by 95 minutes"), {"minutes": 95}),
    "next_day": Disruption(_("Move it to the next day"), {"minutes": 24 * 60}),
    "cancelled": Disruption(_("Cancel the flight"), {"cancelled": True}),
}


def examples(today: date) -> list[Example]:
    """For a Tuesday some six weeks ahead."""
    start = today + timedelta(weeks=6, days=1 - today.weekday())
    end = start + timedelta(days=3)
    first = f"{start.day}" if start.month == end.month else f"{start.day} {start:%B}"
    days = f"{first} to {end.day} {end:%B}"
    tour = f"Chicago to Boston on {start.day} {start:%B}, then New York, home on {end.day} {end:%B}"
    return [
        Example(f"Chicago to San Francisco, {days}, with a hotel", _("A flight and a room")),
        Example(f"{tour}, under $2,000", _("Whole plans, day by day")),
        Example(f"{tour}, under $300", _("Says what would make it fit")),
        Example(f"JFK to Heathrow, {days}", _("Needs a manager’s approval")),
        Example(f"Fly me to London on {start.day} {start:%B}", _("Asks instead of guessing")),
        Example(
            f"A room at the Tabacon Springs Eco-Lodge in San Francisco, {days}",
            _("A hotel that does not exist"),
        ),
    ]


def failures_for(quote: Quote) -> dict[str, Failure]:
    kinds = {line.offer.kind for line in quote.lines}
    return {key: failure for key, failure in FAILURES.items() if failure.needs <= kinds}


def arm(failure: Failure) -> None:
    for operation, fault in failure.faults.items():
        _tell_sandbox("faults", operation=operation, fault=fault)


def can_disrupt(part: Reservation) -> bool:
    """Of the simulated suppliers, only Duffel moves its flights."""
    return part.kind == Kind.FLIGHT and part.supplier == "duffel" and part.is_secured


def disrupt(part: Reservation, disruption: Disruption) -> None:
    assert part.record is not None
    _tell_sandbox("disruptions", reference=part.record.id, **disruption.instruction)


def _tell_sandbox(route: str, **body: object) -> None:
    """Raises httpx.HTTPError. The sandbox is on loopback, so no proxy applies."""
    url = f"{settings.SANDBOX_URL}/{route}"
    with BoundedClient(timeout=3, trust_env=False, max_reply_bytes=2**20) as client:
        client.post(url, json=body).raise_for_status()
