"""Has glibc give freed memory back. Left alone, it keeps each thread's for that thread."""

import ctypes
import gc
import threading
from collections.abc import Callable
from contextlib import suppress

M_ARENA_MAX = -8

_libc = ctypes.CDLL(None)
_task = threading.local()


def share_one_heap() -> None:
    """Call this before any thread starts."""
    with suppress(AttributeError):  # Another C library.
        _libc.mallopt(M_ARENA_MAX, 1)


def release_after_task(empty_cache: Callable[[], None]) -> None:
    """This thread's task has used much, which is worth a full collection once it ends.

    A cache that was filled meanwhile is scattered through that memory, and would pin most of it.
    """
    _task.empty_cache = empty_cache


def end_task() -> None:
    if empty_cache := vars(_task).pop("empty_cache", None):
        empty_cache()
        gc.collect()
        with suppress(AttributeError):
            _libc.malloc_trim(0)
