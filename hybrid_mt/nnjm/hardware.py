"""Where torch runs, and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

import torch

from hybrid_mt.errors import InputError
from hybrid_mt.nnjm.settings import Device


def choose_device(name: Device) -> torch.device:
    if name not in get_args(Device):
        raise InputError(f"the device must be auto, cpu or cuda, not '{name}'")
    if name != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if name == "cuda":
        raise InputError("torch finds no CUDA device here; pass --device cpu")
    return torch.device("cpu")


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
