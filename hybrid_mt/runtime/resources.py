"""How much of the machine to use."""

import os
import platform

from hybrid_mt.errors import InputError

BUILD_MEMORY_MB = 4000

_M_ARENA_MAX = -8  # From malloc.h.


def thread_count(requested: int | None) -> int:
    """The requested number of threads, or one per core that this process may use."""
    if requested is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if requested < 1:
        raise InputError(f"the number of threads must be at least 1, not {requested}")
    return requested


def limit_heaps(count: int) -> None:
    """glibc gives each thread a heap that keeps what was freed, so memory grows with the cores.

    This holds for the whole process, so it is for commands and not for the Python API.
    """
    _ask_glibc("mallopt", _M_ARENA_MAX, count)


def return_freed_memory() -> None:
    """glibc would keep hundreds of megabytes of it, under the peak of whatever comes next."""
    _ask_glibc("malloc_trim", 0)


def _ask_glibc(function: str, *arguments: int) -> None:
    if platform.libc_ver()[0] == "glibc":
        import ctypes

        getattr(ctypes.CDLL(None), function)(*arguments)
