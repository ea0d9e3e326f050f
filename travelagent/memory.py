"""Gives memory that a large search has freed back to the operating system."""

import ctypes
import platform


def release_freed() -> None:
    """glibc keeps what each of a worker's hundred threads has freed, for that thread alone."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
