"""Native objects that pickle, so that a scorer learned here can go to a cluster's workers."""

import copyreg
import mmap
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from hybrid_mt import _native
from hybrid_mt.pools.words import splitter

Native = TypeVar("Native")


class Remade(Generic[Native]):
    """Travels as the call that made it, which must be quick and the same on any machine."""

    def __init__(self, make: Callable[..., Native], *arguments: object) -> None:
        self.native = make(*arguments)
        self._call = (make, *arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return Remade, self._call


class Mapped(Generic[Native]):
    """A model that `store` writes and `load` maps. It travels as the bytes of its file."""

    def __init__(self, load: Callable[[Path], Native], store: Callable[[Path], object]) -> None:
        self._load = load
        with tempfile.TemporaryDirectory() as folder:  # The mappings outlive the file.
            store(path := Path(folder, "model.bin"))
            self.native = load(path)
            with path.open("rb") as file:
                self._file = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def __reduce__(self) -> tuple[Any, ...]:
        return Mapped, (self._load, partial(Path.write_bytes, data=self._file[:]))


def domain_vocabulary(sample: _native.Lines, *limits: int) -> _native.DomainVocabulary:
    return _native.DomainVocabulary(splitter(), sample, *limits)


def _lines(text: bytes) -> _native.Lines:
    # Lines drops one CR before each LF, and a line may end in a CR of its own.
    return _native.Lines(text.replace(b"\r\n", b"\r\r\n").decode())


copyreg.pickle(_native.Lines, lambda lines: (_lines, (bytes(lines),)))
