"""Changes that a simulated airline can make to an order unasked."""

from decimal import Decimal
from typing import Self

from pydantic import Field, model_validator

from travelagent.sandbox.faults import Instruction

MAX_MINUTES = 7 * 24 * 60
MAX_COPIES = 100


class Disruption(Instruction):
    reference: str = Field(min_length=1, max_length=64)
    """The airline's locator, or the order's id."""
    slice: int = Field(default=0, strict=True, ge=0)
    minutes: int = Field(default=0, strict=True, ge=-MAX_MINUTES, le=MAX_MINUTES)
    segment: int | None = Field(default=None, strict=True, ge=0)
    """Move only this flight of the slice, so that a connection may be missed."""
    cancelled: bool = Field(default=False, strict=True)
    fare_falls_by: Decimal | None = Field(default=None, gt=0, max_digits=12)
    """The ticket is exchanged for one that costs this much less, and nothing is paid back."""
    times: int = Field(default=1, strict=True, ge=1, le=MAX_COPIES)
    """How many times the same webhook event is delivered."""
    silent: bool = Field(default=False, strict=True)
    """Send no event, so that only polling finds it."""

    @model_validator(mode="after")
    def _require_one_kind(self) -> Self:
        if sum(map(bool, (self.minutes, self.cancelled, self.fare_falls_by))) != 1:
            raise ValueError("a disruption needs either minutes or cancelled, or fare_falls_by")
        if self.segment is not None and not self.minutes:
            raise ValueError("segment: one flight can be moved, but only a slice is cancelled")
        return self
