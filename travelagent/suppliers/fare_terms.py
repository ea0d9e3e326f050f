"""What a fare includes on every one of its flights, from what a supplier says of each."""

from collections.abc import Iterable, Sequence

from travelagent.domain.airlines import airline_name
from travelagent.domain.offers import SeatChoice, StopOnTheWay

MAX_STOPS = 20
"""Of one flight. A reply that counts more is unreadable."""
WORST_FIRST = (SeatChoice.NOT_OFFERED, None, SeatChoice.PAID, SeatChoice.OFFERED, SeatChoice.FREE)


def least(allowances: Iterable[int | None]) -> int | None:
    """None if one was not stated, unless another is nothing at all."""
    stated = set(allowances)
    if None in stated:
        return 0 if 0 in stated else None
    return min((count for count in stated if count is not None), default=None)


def worst_seat_choice(choices: Iterable[SeatChoice | None]) -> SeatChoice | None:
    return min(choices, key=WORST_FIRST.index, default=None)


def count_bags(pieces: int | None, weight: int | None) -> int | None:
    """An allowance by weight alone is at least one bag."""
    return pieces if pieces is not None or weight is None else min(weight, 1)


def stops_on_the_way(named: Sequence[StopOnTheWay], count: int) -> tuple[StopOnTheWay, ...]:
    """A supplier may count more stops than it names."""
    return (*named, *[StopOnTheWay()] * (count - len(named)))


def operator_name(marketing: str, operating: str | None) -> str | None:
    return airline_name(operating) if operating and operating != marketing else None
