"""What a fare includes on every one of its flights, from what a supplier says of each."""

from collections.abc import Iterable

from travelagent.domain.offers import SeatChoice

WORST_FIRST = (SeatChoice.NOT_OFFERED, None, SeatChoice.PAID, SeatChoice.OFFERED, SeatChoice.FREE)


def least(allowances: Iterable[int | None]) -> int | None:
    """None if one was not stated, unless another is nothing at all."""
    stated = set(allowances)
    if None in stated:
        return 0 if 0 in stated else None
    return min((count for count in stated if count is not None), default=None)


def worst_seat_choice(choices: Iterable[SeatChoice | None]) -> SeatChoice | None:
    return min(choices, key=WORST_FIRST.index, default=None)
