"""The team that torchrun starts, over torch.distributed.

Every exchange begins with `_gather`. So wherever a process fails, one more `_gather` meets the
others' next, and tells them why: none is left waiting.
"""

import hashlib
import io
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.distributed as dist
from torch import Tensor

from hybrid_mt import __version__
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.torch.team import Result, Team, working_in

log = logging.getLogger(__name__)


class _Failure(NamedTuple):
    cause: str


class _StoppedError(Exception):
    """Raised in all the processes at once."""


class _ContactError(Exception):
    """After this, nothing more can be exchanged."""


def run_in_team(command: Callable[[], None], complain: Callable[[str], None]) -> bool:
    """Whether all the processes succeeded. If not, each machine complains once.

    `complain` gets the message with its arguments still marked, as in `InputError.marked`.
    """
    try:
        with _contact():
            dist.init_process_group("gloo")
        team = _TorchrunTeam()
        if not team.leads:
            logging.getLogger("hybrid_mt").setLevel(logging.ERROR)
        # A machine's processes have one command line, so one usage message is enough.
        with redirect_stderr(io.StringIO()) if team.local_rank else nullcontext():
            cause = team.failure_of(command)
        if cause is not None and team.local_rank == 0:
            complain(cause)
        # Torchrun ends the others when one fails, which must wait until they have tidied up.
        with _contact():
            dist.barrier()
    except _ContactError as error:
        complain(str(error))
        return False
    dist.destroy_process_group()
    return cause is None


class _TorchrunTeam(Team):
    def __init__(self) -> None:
        self.rank, self.size = dist.get_rank(), dist.get_world_size()
        self.local_rank = int(os.environ["LOCAL_RANK"])
        self.local_size = int(os.environ["LOCAL_WORLD_SIZE"])
        self._gpus: dist.ProcessGroup | None = None

    def failure_of(self, command: Callable[[], None]) -> str | None:
        try:
            try:
                with working_in(self):
                    self.require_same(release_of_hybrid_mt=__version__)
                    command()
            except InputError as error:
                self._gather(_Failure(error.marked))
            self._gather(None)
        except _StoppedError as error:
            return str(error)
        return None

    def use_device(self, device: torch.device) -> None:
        self.require_same(kind_of_device=device.type)
        if device.type == "cuda":
            with _contact():
                self._gpus = dist.new_group(backend="nccl")
        log.info("Training in %d processes (%s)", self.size, device.type)

    def require_same(self, files: Sequence[StrPath] = (), **values: object) -> None:
        own = [(name.replace("_", " "), repr(value)) for name, value in values.items()]
        own.append(("number of input files", str(len(files))))
        own += [(os.fspath(path), _digest(Path(path))) for path in files]
        leaders, *others = self._gather(own)
        for rank, theirs in enumerate(others, 1):
            for (_, expected), (name, found) in zip(leaders, theirs, strict=False):
                if found != expected:
                    raise _StoppedError(
                        f"process {rank} differs from process 0 in {name}: {found}, not "
                        f"{expected}; give all the processes the same data and settings"
                    )

    def ask_leader(self, work: Callable[[], Result]) -> Result:
        result: Result = self._gather(work() if self.leads else None)[0]
        return result

    def copy_from_leader(self, tensors: Iterable[Tensor]) -> None:
        self._gather(None)
        with _contact():
            for tensor in tensors:
                dist.broadcast(tensor, 0, self._group_for(tensor))

    @torch.no_grad()
    def summed(self, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
        # NCCL cannot add sparse tensors. Given the same rows, their values add as dense ones do.
        rows = self._gather([_rows(tensor) for tensor in tensors])
        with _contact():
            totals = [
                _on_rows(tensor, np.unique(np.concatenate(used))) if tensor.is_sparse else tensor
                for tensor, *used in zip(tensors, *rows, strict=True)
            ]
            parts = [total.values() if total.is_sparse else total for total in totals]
            message = torch.cat([part.flatten() for part in parts])
            dist.all_reduce(message, group=self._group_for(message))
        sums = torch.split(message, [part.numel() for part in parts])
        for part, values in zip(parts, sums, strict=True):
            part.copy_(values.view_as(part))
        return totals

    def _group_for(self, tensor: Tensor) -> dist.ProcessGroup | None:
        return self._gpus if tensor.is_cuda else None

    def _gather(self, value: object) -> list[Any]:
        """Each process's value, by rank."""
        values: list[Any] = [None] * self.size
        with _contact():
            dist.all_gather_object(values, value)
        for rank, found in enumerate(values):
            if isinstance(found, _Failure):
                raise _StoppedError(f"process {rank}: {found.cause}" if rank else found.cause)
        return values


@contextmanager
def _contact() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        # Its first sentence, without the place in torch's source.
        detail = re.split(r"\. |\n", re.sub(r"^\[.*?\] ", "", str(error)))[0]
        cause = f"process {os.environ['RANK']} lost contact with the others"
        raise _ContactError(f"{cause}, whose output may say why ({detail})") from None


def _digest(path: Path) -> str:
    if path.exists() and not path.is_file():
        raise InputError.at(path, None, "several processes read it, so it must be a real file")
    with path.open("rb") as file:
        return f"SHA-256 {hashlib.file_digest(file, 'sha256').hexdigest()[:16]}"


def _rows(tensor: Tensor) -> object:
    return tensor.indices()[0].cpu().numpy() if tensor.is_sparse else None


def _on_rows(sparse: Tensor, wanted: np.ndarray) -> Tensor:
    """The same tensor, with zeros for those of the sorted rows that it lacks."""
    rows = torch.from_numpy(wanted).to(sparse.device)
    values = sparse.values().new_zeros(len(rows), *sparse.shape[1:])
    values[torch.searchsorted(rows, sparse.indices()[0])] = sparse.values()
    return torch.sparse_coo_tensor(
        rows[None], values, sparse.shape, is_coalesced=True, check_invariants=False
    )
