"""What every call that trains with torch does first."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from hybrid_mt.runtime.resources import thread_count
from hybrid_mt.runtime.torch.team import current_team

if TYPE_CHECKING:
    import torch

Device = Literal["auto", "cpu", "cuda"]


def started_by_torchrun() -> bool:
    """As one of several processes."""
    return "TORCHELASTIC_RUN_ID" in os.environ and os.environ.get("WORLD_SIZE", "1") != "1"


def before_loading_torch() -> None:
    # Threads that spin while they wait make training many times slower whenever another program
    # holds a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def require_device(device: Device) -> None:
    """For a caller that reads data before it runs torch. Only `cuda` can be missing."""
    if device == "cuda":
        before_loading_torch()
        from hybrid_mt.runtime.torch.hardware import choose_device

        choose_device(device)


@contextmanager
def running_torch(device: Device, threads: int | None) -> Iterator["torch.device"]:
    """Import the modules that need torch inside it. A machine's processes share the threads."""
    team = current_team()
    count = max(1, thread_count(threads) // team.local_size)
    before_loading_torch()
    from hybrid_mt.runtime.torch.hardware import (
        allocation_failures,
        choose_device,
        enter_device,
        torch_threads,
    )

    chosen = choose_device(device)
    with torch_threads(count), allocation_failures():
        enter_device(chosen)
        team.use_device(chosen)
        yield chosen
