"""The moment by which the running code's network calls must be over."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Set a deadline for the block. It can shorten an enclosing one, but never extend it."""
    token = _deadline.set(after(seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def after(seconds: float) -> float:
    """The `time.monotonic` value that far ahead, or the enclosing deadline if it is sooner."""
    return min(time.monotonic() + seconds, _deadline.get())


def seconds_left() -> float:
    """Raises TimeoutError if there are none, since a time-out of zero means non-blocking."""
    left = _deadline.get() - time.monotonic()
    if left <= 0:
        raise TimeoutError("The deadline has passed.")
    return left
