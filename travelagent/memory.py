"""Has glibc give freed memory back. Left alone, it keeps each thread's for that thread."""

import ctypes
from contextlib import suppress

M_ARENA_MAX = -8

_libc = ctypes.CDLL(None)


def share_one_heap() -> None:
    """Call this before any thread starts."""
    with suppress(AttributeError):  # Another C library.
        _libc.mallopt(M_ARENA_MAX, 1)


def release_freed() -> None:
    with suppress(AttributeError):
        _libc.malloc_trim(0)
