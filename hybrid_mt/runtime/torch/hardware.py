"""Where torch runs, and in what precision."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

import torch

from hybrid_mt.errors import InputError, argument, require_choice
from hybrid_mt.runtime.torch.startup import Device
from hybrid_mt.runtime.torch.team import current_team


def choose_device(name: Device) -> torch.device:
    require_choice("device", name, get_args(Device))
    # Training has never run on a GPU, so one must be asked for.
    if name != "cuda":
        return torch.device("cpu")
    if not torch.cuda.is_available():
        advice = f"{_why_no_gpu()}, or pass {argument('device', 'cpu')}"
        raise InputError(f"torch finds no CUDA device here: {advice}")
    return torch.device("cuda", _own_gpu())


def _why_no_gpu() -> str:
    if not torch.backends.cuda.is_built():  # type: ignore[no-untyped-call]
        return f"torch {torch.__version__} was built without CUDA; install a CUDA build"
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return f"CUDA_VISIBLE_DEVICES is '{visible}'; check that and the driver"
    return "there is no GPU with a working driver; check nvidia-smi"


def _own_gpu() -> int:
    team, gpus = current_team(), torch.cuda.device_count()
    if team.local_size > gpus:
        cause = f"each process needs a GPU, and this machine has {gpus} for {team.local_size}"
        raise InputError(f"{cause}; lower --nproc-per-node, or pass {argument('device', 'cpu')}")
    return team.local_rank if team.size > 1 else torch.cuda.current_device()


def enter_device(device: torch.device) -> None:
    """Call it in each thread that computes, since a new one starts on the first GPU."""
    if device.type == "cuda":
        torch.cuda.set_device(device)


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16. Emulating it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported()


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def allocation_failures() -> Iterator[None]:
    """Torch reports them as RuntimeError, with a type of their own only on CUDA."""
    try:
        yield
    except RuntimeError as error:
        if not isinstance(error, torch.OutOfMemoryError) and "allocate memory" not in str(error):
            raise
        advice = "choose a smaller embedding, hidden layer, vocabulary or batch"
        raise InputError(f"the model does not fit in memory; {advice}") from None
