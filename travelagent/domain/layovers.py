"""Waits between flights that take a night, which is then spent neither in a bed nor in the air."""

from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from travelagent.domain.offers import Slice
from travelagent.domain.trips import DAWN

SHORTEST_WAIT = timedelta(hours=3)
LOST_SLEEP = timedelta(hours=2)
"""This much of the wait falls between midnight and dawn."""


class AirportNight(NamedTuple):
    airport: str
    night: date
    """The day on which it begins."""
    lands: datetime
    leaves: datetime


def airport_nights(journey: Slice) -> list[AirportNight]:
    found = []
    for before, after in pairwise(journey.segments):
        lands, leaves = before.arrives_at, after.departs_at
        days = range((leaves.date() - lands.date()).days + 1)
        for morning in (lands.date() + timedelta(day) for day in days):
            midnight, dawn = (datetime.combine(morning, at, lands.tzinfo) for at in (time(), DAWN))
            awake = min(leaves, dawn) - max(lands, midnight)
            if leaves - lands >= SHORTEST_WAIT and awake >= LOST_SLEEP:
                found.append(
                    AirportNight(before.destination, morning - timedelta(1), lands, leaves)
                )
    return found
