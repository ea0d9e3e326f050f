"""Files that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(content: bytes, *, beside: Path, mode: int) -> Iterator[Path]:
    """Writes a temporary file for the caller to link or rename, and removes it afterwards."""
    beside.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=beside.parent, prefix=".", suffix=".draft")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        draft.chmod(mode)
        yield draft
    finally:
        draft.unlink(missing_ok=True)
