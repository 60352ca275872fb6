"""How a cluster's worker comes by the client's memory.

SQLite's write-ahead log works only among the processes of one machine. So a worker opens the very
folder only on the client's machine. Elsewhere it copies the files at that path, and opens its copy.
"""

import filecmp
import shutil
import socket
import threading
import weakref
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self
from uuid import uuid4

from hybrid_mt.errors import InputError
from hybrid_mt.memory.folder import MANIFEST
from hybrid_mt.memory.memory import Memory

ADVICE = "every worker needs the same memory at the same path"

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")  # Cloned machines may share a host name.


class Wanted(NamedTuple):
    """The client's memory, as a task names it."""

    path: Path
    state: str
    manifest: bytes  # A memory of an older version answers otherwise once it is upgraded.
    place: object
    opening: str  # The same for as long as the client has it open.

    @classmethod
    def of(cls, memory: Memory) -> Self:
        path = memory.path
        return cls(path, memory.state, _manifest(path), _place(path), uuid4().hex)


class Memories:
    """Those that one worker has open. Threads may share this."""

    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self._opening = threading.Lock()
        # With each, the opening whose very folder it is. No write can make those two differ.
        self._open: dict[Path, tuple[Memory, str | None]] = {}

    def find(self, wanted: Wanted) -> Memory | None:
        """None if the memory at that path is another one, or was written to meanwhile."""
        with self._opening:
            memory, opening = self._open.get(wanted.path, (None, None))
            if memory is not None and (opening == wanted.opening or memory.state == wanted.state):
                return memory
            if not (wanted.path / MANIFEST).exists():
                raise InputError(f"it has no memory at {wanted.path}; {ADVICE}")
            is_same = _place(wanted.path) == wanted.place
            memory = Memory(wanted.path) if is_same else self._copied(wanted.path)
            if memory is None:
                return None
            if (memory.state, _manifest(memory.path)) != (wanted.state, wanted.manifest):
                memory.close()
                return None
            # The one that it replaces may be in use by another thread, so it is only let go.
            self._open[wanted.path] = memory, wanted.opening if is_same else None
            return memory

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1][0].close()

    def _copied(self, path: Path) -> Memory | None:
        folder = TemporaryDirectory(prefix="memory-", dir=self._scratch)
        copy = Path(folder.name, "memory")
        try:
            shutil.copytree(path, copy)
        except shutil.Error as error:
            causes = [cause for file, _, cause in error.args[0] if Path(file).exists()]
            if causes:
                raise InputError(f"cannot copy the memory at {path}: {causes[0]}") from None
            return None
        # A write during the copying could leave a mixture of two states.
        names = [file.name for file in copy.iterdir() if file.suffix in (".sqlite", ".sqlite-wal")]
        if filecmp.cmpfiles(path, copy, names, shallow=False)[0] != names:
            return None
        memory = Memory(copy)
        weakref.finalize(memory, folder.cleanup)
        return memory


def _manifest(path: Path) -> bytes:
    return (path / MANIFEST).read_bytes()


def _place(path: Path) -> object:
    """The same in two processes only if they see one folder on one machine."""
    machine = _BOOT_ID.read_text() if _BOOT_ID.exists() else socket.gethostname()
    return machine, path.stat().st_dev, path.stat().st_ino
