"""Where a build keeps what does not fit its memory budget."""

import logging
import os
import tempfile
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.errors import require_within

log = logging.getLogger(__name__)

_PROGRAM_MB = 150


def check_budget(memory_mb: int) -> None:
    require_within("the memory budget in MB", memory_mb, 1, 1 << 30)


def spill_folder() -> str:
    # `tempfile` passes over a full TMPDIR in silence, and would fill another disk.
    named = os.environ.get("TMPDIR", "")
    if os.access(named, os.W_OK | os.X_OK) and Path(named).is_dir():
        return named
    folder = tempfile.gettempdir()
    if named:
        log.warning(f"TMPDIR ({named}) is no folder that can be written to; using {folder}")
    return folder


def scratch_within(memory_mb: int, held_bytes: int) -> _native.Scratch:
    """What is left of the budget beside `held_bytes`, which cannot go to disk."""
    least_mb = _PROGRAM_MB + (held_bytes >> 20)
    if memory_mb < least_mb:
        log.warning(
            f"this text may need up to {least_mb:,} MB that cannot go to disk, "
            f"which is more than the memory budget of {memory_mb:,} MB"
        )
    return _native.Scratch(spill_folder(), max(memory_mb - least_mb, 0) << 20)
