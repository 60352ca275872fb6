"""The processes that train one model. Importing this loads no torch.

Every process must call the team's methods in the same order.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

from hybrid_mt.errors import StrPath

if TYPE_CHECKING:
    import torch

Result = TypeVar("Result")


class Team:
    """A team of one. `distributed.py` has the team that torchrun starts."""

    rank, size = 0, 1
    local_rank, local_size = 0, 1  # On this machine.

    @property
    def leads(self) -> bool:
        """Only the leader logs, judges the model and touches outputs."""
        return self.rank == 0

    def share(self, count: int) -> slice:
        """This process's part of so many items. It may be empty."""
        return slice(count * self.rank // self.size, count * (self.rank + 1) // self.size)

    def use_device(self, device: "torch.device") -> None:
        """Says where this process's tensors will be."""

    def require_same(self, files: Sequence[StrPath] = (), **values: object) -> None:
        """Stops all the processes unless their files' contents and their values are equal."""

    def ask_leader(self, work: Callable[[], Result]) -> Result:
        """The leader alone does the work, and all get its result."""
        return work()

    def copy_from_leader(self, tensors: Iterable["torch.Tensor"]) -> None:
        """Overwrites the tensors with the leader's."""

    def summed(self, tensors: Sequence["torch.Tensor"]) -> Sequence["torch.Tensor"]:
        """Each tensor's sum over the processes, which may overwrite it.

        Sparse ones must be coalesced, and stay so.
        """
        return tensors


_ALONE = Team()
_current = ContextVar("team", default=_ALONE)


def current_team() -> Team:
    return _current.get()


@contextmanager
def working_in(team: Team) -> Iterator[None]:
    token = _current.set(team)
    try:
        yield
    finally:
        _current.reset(token)
