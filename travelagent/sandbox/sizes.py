"""How much the simulated suppliers have on sale."""

from enum import StrEnum


class Size(StrEnum):
    COMPACT = "compact"
    """The least that has every kind of fare and rate, for long simulations."""
    SMALL = "small"
    """A few dozen offers a search, for quick tests."""
    REAL = "real"
    """As many as a real supplier has: several hundred on a busy route or in a large city."""
    HUGE = "huge"
    """Some 3,000 flight offers on a busy route. Hotels are as at real size."""

    @property
    def is_full(self) -> bool:
        return self in (Size.REAL, Size.HUGE)
