"""Output to pipes, which is held back until the whole run has succeeded."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread

from hybrid_mt.errors import StrPath
from hybrid_mt.runtime.output import new_file, open_output


def is_pipe(path: StrPath) -> bool:
    """Or a device, which takes one stream and no rename either."""
    return os.fspath(path) == "-" or Path(path).is_fifo() or Path(path).is_char_device()


class Staging(ExitStack):
    """The outputs of one run. When it closes without an error, they all appear."""

    def __init__(self, overwrite: bool) -> None:
        super().__init__()
        self.overwrite = overwrite
        # Standard output comes last, since nothing can be taken back from it.
        self._for_standard_output = self.enter_context(_sending())
        self._files = self.enter_context(ExitStack())
        self._for_pipes = self.enter_context(_sending())

    def file(self, path: StrPath, overwrite: bool = False) -> Path:
        """Where to write what is meant for `path`."""
        if not is_pipe(path):
            return self._files.enter_context(new_file(path, overwrite or self.overwrite))
        return (self._for_standard_output if os.fspath(path) == "-" else self._for_pipes)(path)

    def keep(self, stack: ExitStack) -> None:
        """Closes `stack` when the files are given their names."""
        self._files.push(stack)


def all_at_once(jobs: Sequence[Callable[[], None]]) -> None:
    """A pipe may block for ever, so the threads must not keep the program from ending."""
    endings: SimpleQueue[Exception | None] = SimpleQueue()

    def run(job: Callable[[], None]) -> None:
        try:
            job()
            endings.put(None)
        except Exception as error:
            endings.put(error)

    if len(jobs) == 1:
        return jobs[0]()
    for job in jobs:
        Thread(target=run, args=[job], daemon=True).start()
    for _ in jobs:
        if error := endings.get():
            raise error


@contextmanager
def _sending() -> Iterator[Callable[[StrPath], Path]]:
    jobs: list[Callable[[], None]] = []
    with ExitStack() as folders:

        def hold(pipe: StrPath) -> Path:
            folder = folders.enter_context(TemporaryDirectory(prefix="hybrid-mt-"))
            held = Path(folder, Path(pipe).name)
            jobs.append(partial(_send, held, pipe))
            return held

        yield hold
        all_at_once(jobs)  # One program may be reading two of them in step.


def _send(held: Path, pipe: StrPath) -> None:
    with held.open("rb") as reader, open_output(pipe) as writer:
        shutil.copyfileobj(reader, writer)
