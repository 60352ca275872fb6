"""A file whose lock lets one process at a time make something. A killed one's lock dies with it."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def claimed(claim: Path, *, waits: bool) -> Iterator[None]:
    """Unless it `waits` for another holder, it raises BlockingIOError."""
    while True:
        with claim.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if waits else fcntl.LOCK_NB))
            if os.fstat(lock.fileno()).st_nlink:  # Or else the last holder has deleted it.
                try:
                    yield
                finally:
                    claim.unlink(missing_ok=True)
                return
