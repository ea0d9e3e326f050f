"""What a node hands back to the worker."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from bookings.core import timing
from bookings.models import Booking

T = TypeVar("T")


@dataclass(frozen=True)
class Job(Generic[T]):
    """A call to the outside world, and what to write down afterwards."""

    call: Callable[[], T]
    """Runs with no lock, outside any transaction, and does not touch the database."""
    record: Callable[[Booking, T], None]
    """Runs with the booking locked again."""
    lease: timedelta = field(default_factory=timing.lease)
    record_late: bool = False
    """Record even when the lease has run out, since the result may exist nowhere else."""
    quiet: bool = False
    """Background work, which does not mark the booking as busy."""


@dataclass(frozen=True)
class Sleep:
    until: datetime | None = None
    busy: bool = False


@dataclass(frozen=True)
class Continue:
    """The booking changed without any call, so the worker should pick its next step."""


Next = Job[Any] | Sleep | Continue
