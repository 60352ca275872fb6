"""The work folder: each stage's result, under a hash of its inputs and settings."""

import fcntl
import hashlib
import json
import logging
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from hybrid_mt import __version__
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.claims import claimed
from hybrid_mt.runtime.output import new_folder
from hybrid_mt.runtime.resources import return_freed_memory

log = logging.getLogger(__name__)

# Raise this when a stage's result changes within a version, so that old results are not reused.
_REVISION = 8
_DISPOSABLE = "removed-when-done"
_LONG_SECONDS = 30  # A quicker stage's end is not worth a line.


class WorkFolder:
    def __init__(self, root: Path) -> None:
        if root.is_file():
            raise InputError.at(root, None, "is a file; the work folder needs another name")
        root.mkdir(parents=True, exist_ok=True)
        self.root = root
        self._used: dict[Path, float] = {}  # With its seconds. Two threads may ask for one stage.
        self._last_line = ""

    @property
    def seconds(self) -> float:
        """That the stages used so far took, in this run or an earlier one."""
        return sum(self._used.values())

    @classmethod
    @contextmanager
    def for_output(cls, out: StrPath, given: StrPath | None) -> Iterator[Self]:
        """The user's work folder, which stays, or one beside `out`, which goes when done."""
        final = Path(out).resolve()
        root = Path(given).resolve() if given else final.with_name(f"{final.name}.work")
        if root.is_relative_to(final):
            raise InputError.at(root, None, "the work folder cannot be inside the output")
        # Only a folder that we made may be deleted.
        mark = root / _DISPOSABLE
        is_new = not root.exists()
        work = cls(root)
        if is_new and not given:
            mark.touch()
        try:
            yield work
        except BaseException:
            # Tokenising is quick, so a run that got no further has nothing worth keeping.
            if not given and mark.exists() and not any(root.glob("text-*/")):
                shutil.rmtree(root)
            else:
                log.info("Finished stages are kept in %s for the next run", root)
            raise
        if not given and mark.exists():
            shutil.rmtree(root)

    def stage(self, name: str, title: str, key: object, make: Callable[[Path], object]) -> Path:
        """The stage's folder, filled by `make` unless an earlier run finished it.

        The key is JSON data. Paths in it must be earlier stages' results, which are named by what
        they hold.
        """
        folder = self.place(name, key)
        if folder in self._used:
            return folder
        timing = folder.with_suffix(".seconds")
        # Runs that share the folder wait for each other instead of doing a stage twice.
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if folder.exists():
                self._say(f"{title}: already done")
            else:
                self._say(title)
                start = time.monotonic()
                with new_folder(folder) as staged:
                    make(staged)
                    timing.write_text(f"{time.monotonic() - start:.3f}")
                return_freed_memory()
                seconds = time.monotonic() - start
                level = logging.INFO if seconds >= _LONG_SECONDS else logging.DEBUG
                log.log(level, "%s: done in %.0f s", title, seconds)
        self._used[folder] = float(timing.read_text() or 0) if timing.exists() else 0
        return folder

    def place(self, name: str, key: object) -> Path:
        text = json.dumps([__version__, _REVISION, key], sort_keys=True, default=self._relative)
        return self.root / f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:16]}"

    def _say(self, line: str) -> None:
        """Once for a run of stages with one title."""
        if line != self._last_line:
            log.info("%s", line)
        self._last_line = line

    def _relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


@contextmanager
def sole_run(out: StrPath) -> Iterator[None]:
    """Refuses at once if another run is making `out`. A killed run's claim dies with it."""
    final = Path(out).resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    claim = final.parent / f".{final.name[:200]}.claimed"
    with ExitStack() as held:
        try:
            held.enter_context(claimed(claim, waits=False))
        except BlockingIOError:
            cause = "another run is making it; wait for that one, or choose another name"
            raise InputError.at(out, None, cause) from None
        except OSError as error:  # The claim's own name would mean nothing to the user.
            raise OSError(error.errno, error.strerror, os.fspath(out)) from None
        yield


def file_digest(path: Path) -> str:
    if not path.is_file():
        raise InputError.at(path, None, "training reads a corpus twice, so it needs a real file")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
