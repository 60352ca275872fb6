"""What every call that trains with torch does first."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from hybrid_mt.resources import thread_count

if TYPE_CHECKING:
    import torch

Device = Literal["auto", "cpu", "cuda"]


@contextmanager
def running_torch(device: Device, threads: int | None) -> Iterator["torch.device"]:
    """Import the modules that need torch inside it."""
    count = thread_count(threads)
    # Read when torch loads. Threads that spin while they wait make training many times slower
    # whenever another program holds a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from hybrid_mt.neural.hardware import allocation_failures, choose_device, torch_threads

    with torch_threads(count), allocation_failures():
        yield choose_device(device)
