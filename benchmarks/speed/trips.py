"""A traveler who books a flight and a room through the API, each time from a new search."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from itertools import product
from typing import Any

import httpx

from tests.operations.layout import Traveler

Booking = dict[str, Any]

POLL = 0.05
DESTINATIONS = ("SFO", "DEN", "ATL", "SEA")


def journeys() -> Iterator[tuple[str, date, date]]:
    """One after another, as a person could take them, until the year is full."""
    today = datetime.now(UTC).date()
    for offset, destination, start in product(range(4), DESTINATIONS, range(30, 326, 4)):
        days = start + offset
        yield destination, today + timedelta(days), today + timedelta(days + 3)


def messages() -> Iterator[str]:
    return (f"ORD to {to}, {start} to {end}, with a hotel" for to, start, end in journeys())


class Shopper(Traveler):
    def __init__(self, client: httpx.Client) -> None:
        super().__init__(client, pace=POLL)
        self.messages = messages()

    def ask(self) -> Booking:
        return self.request("POST", "", {"message": next(self.messages)})

    def select(self, booking: Booking) -> Booking | None:
        """A flight that can be held and a refundable room, if policy allows both outright."""
        assert booking["options"], booking["messages"][-1]["text"]
        allowed = [
            option for option in booking["options"] if option["policy"] in ("allowed", "warning")
        ]
        flight = next((e for e in allowed if e["holdable"]), None)
        room = next((e for e in allowed if e["kind"] == "hotel" and e["refundable"]), None)
        if flight is None or room is None:
            return None
        choice = {"options": [flight["id"], room["id"]]}
        quoted = self.request("POST", f"{booking['id']}/selection/", choice)
        return None if quoted["quote"]["policy"] == "needs_approval" else quoted

    def quotes(self, count: int) -> list[Booking]:
        quoted: list[Booking] = []
        while len(quoted) < count:
            asked = [self.ask() for _ in range(min(count - len(quoted), 4))]
            quoted += filter(None, (self.select(self.rest(each)) for each in asked))
        return quoted

    def confirm_all(self, bookings: list[Booking]) -> None:
        with ThreadPoolExecutor(len(bookings)) as pool:
            list(pool.map(self.confirm, bookings))

    def states(self, bookings: list[Booking]) -> list[str]:
        return [self.read(booking)["state"] for booking in bookings]
