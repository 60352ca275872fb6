"""What a worker loads for a run, and the proof that it sees the same files as the client."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

from hybrid_mt.errors import InputError

Opener = Callable[[], object]  # What it gives is closed after the run, if it has a `close`.


class Job:
    def __init__(self, opener: Opener, files: Iterable[Path]) -> None:
        self._opener = opener
        self._digests: dict[Path, bytes] = {}
        for path in files:
            if path.exists() and not path.is_file():
                raise InputError.at(
                    path, None, "the workers read it too, so it must be a real file"
                )
            try:
                self._digests[path.absolute()] = _digest(path)
            except OSError as error:
                raise InputError.at(path, None, error.strerror or str(error)) from None

    def load(self) -> object:
        """Runs on a worker."""
        advice = "every worker needs the same files at the same path"
        for path, digest in self._digests.items():
            try:
                found = _digest(path)
            except OSError as error:
                raise InputError(f"cannot read {path}: {error.strerror}; {advice}") from None
            if found != digest:
                raise InputError(f"its {path} differs from the one here; {advice}")
        return self._opener()


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
