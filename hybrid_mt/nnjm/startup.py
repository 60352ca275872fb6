"""What every call that runs torch does first."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nnjm.settings import Device
from hybrid_mt.output import require_new
from hybrid_mt.resources import thread_count

if TYPE_CHECKING:
    import torch


def require_outputs(
    out: StrPath, checkpoint: StrPath | None, overwrite: bool, inputs: Sequence[StrPath]
) -> None:
    require_new(out, overwrite, inputs)
    if checkpoint is None:
        return
    if Path(checkpoint).resolve() == Path(out).resolve():
        raise InputError.at(out, None, "the model and the checkpoint need different names")
    if Path(checkpoint).resolve() in {Path(path).resolve() for path in inputs}:
        raise InputError.at(checkpoint, None, "is an input; the checkpoint needs a name of its own")


@contextmanager
def running_torch(device: Device, threads: int | None) -> Iterator["torch.device"]:
    """Import the modules that need torch inside it."""
    count = thread_count(threads)
    # Read when torch loads. Threads that spin while they wait make training many times slower
    # whenever another program holds a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from hybrid_mt.nnjm.hardware import allocation_failures, choose_device, torch_threads

    with torch_threads(count), allocation_failures():
        yield choose_device(device)
