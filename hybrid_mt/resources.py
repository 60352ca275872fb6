"""How much of the machine to use."""

import os

from hybrid_mt.errors import InputError

BUILD_MEMORY_MB = 4000


def thread_count(requested: int | None) -> int:
    """The requested number of threads, or one per core that this process may use."""
    if requested is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if requested < 1:
        raise InputError(f"the number of threads must be at least 1, not {requested}")
    return requested
