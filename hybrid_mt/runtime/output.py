"""Output that appears whole, by rename, and never replaces a user's file unasked."""

import fcntl
import glob
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from xopen import xopen

from hybrid_mt.errors import InputError, StrPath, argument

_PARTIAL_SUFFIX = ".hybrid-mt-partial"
_REPLACED_SUFFIX = ".replaced"
_SEND_BYTES = 1 << 24


def require_new(path: StrPath, overwrite: bool = False, inputs: Iterable[StrPath] = ()) -> None:
    """Refuses a place that is taken. An input is never replaced, even with `overwrite`."""
    if os.fspath(path) == "-":
        return
    path = Path(path)
    if not path.exists() or _is_stream(path) or (path.is_dir() and not any(path.iterdir())):
        return
    final = path.resolve()
    for given in (Path(given).resolve() for given in inputs):
        if given.is_relative_to(final) or final.is_relative_to(given):
            raise InputError.at(
                path, None, "the output would replace an input; choose another name"
            )
    if not overwrite:
        cause = f"already exists; choose another name or pass {argument('overwrite')}"
        raise InputError.at(path, None, cause)


def require_new_folder(
    path: StrPath, overwrite: bool, own_names: Collection[str], inputs: Iterable[StrPath] = ()
) -> None:
    """Replacing a folder deletes all that is in it, so all of it must match `own_names`."""
    if Path(path).is_dir():
        left_by_a_kill = [f".{name}.*{_PARTIAL_SUFFIX}" for name in own_names]
        for entry in sorted(Path(path).iterdir()):
            if not any(map(entry.match, [*own_names, *left_by_a_kill])):
                cause = f"already exists, and holds {entry.name}, which would be lost"
                raise InputError.at(path, None, f"{cause}; choose another name")
    elif Path(path).exists():
        raise InputError.at(path, None, "is a file; give a folder name")
    require_new(path, overwrite, inputs)


@contextmanager
def new_file(path: StrPath, overwrite: bool = False) -> Iterator[Path]:
    """Yields a temporary path of the same name, and moves it to `path` on success."""
    if Path(path).is_dir():
        raise InputError.at(path, None, "is a folder; give a file name")
    require_new(path, overwrite)
    with _staged(path) as (staged, final):
        yield staged
        _flush_to_disk(staged)
        require_new(path, overwrite)
        staged.replace(final)


@contextmanager
def new_folder(
    path: StrPath, overwrite: bool = False, own_names: Collection[str] = ()
) -> Iterator[Path]:
    """Yields an empty temporary folder, and moves it to `path` on success."""
    require_new_folder(path, overwrite, own_names)
    with _staged(path) as (staged, final):
        staged.mkdir()
        yield staged
        for file in staged.rglob("*"):
            _flush_to_disk(file)
        require_new_folder(path, overwrite, own_names)
        if final.exists():
            final.rename(staged.with_name(final.name + _REPLACED_SUFFIX))
        staged.rename(final)


@contextmanager
def open_output(path: StrPath, overwrite: bool = False) -> Iterator[BinaryIO]:
    """Opens a new file, compressed as its suffix says. `-` is standard output."""
    if os.fspath(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif _is_stream(Path(path)):
        with io.BufferedWriter(_NamedFile(path)) as stream:
            yield stream
    else:
        with new_file(path, overwrite) as staged, open_staged(staged) as stream:
            yield stream


@contextmanager
def open_staged(staged: Path) -> Iterator[BinaryIO]:
    """Opens a path that `new_file` gave, compressed as its suffix says."""
    with io.BufferedWriter(_NamedFile(staged)) as file, xopen(file, "wb", threads=0) as stream:
        yield stream


def copy_in_huge_pages(source: Path, copy: Path) -> None:
    """Linux caches a file in the pieces in which it was written. Large ones are probed faster."""
    with source.open("rb") as reader, copy.open("wb") as writer:
        shutil.copyfileobj(reader, writer, 2 << 20)


class _NamedFile(io.FileIO):
    """A failed write names its file, so that it is not blamed on another open output."""

    def __init__(self, path: StrPath) -> None:
        super().__init__(os.fspath(path), "w")  # xopen finds the suffix only in a str.
        self._written = self._sent = 0

    def write(self, data: Any, /) -> int:
        try:
            count = super().write(data)
        except OSError as error:
            error.filename = self.name
            raise
        self._written += count
        if self._written - self._sent >= _SEND_BYTES:
            self._send_to_disk()
        return count

    def _send_to_disk(self) -> None:
        """Has the disk start on what is written, so that the final flush has little to wait for."""
        with suppress(OSError, AttributeError):  # A pipe, or a system without this advice.
            length = self._written - self._sent
            os.posix_fadvise(self.fileno(), self._sent, length, os.POSIX_FADV_DONTNEED)
        self._sent = self._written


@contextmanager
def _staged(path: StrPath) -> Iterator[tuple[Path, Path]]:
    if os.fspath(path) == "-" or _is_stream(Path(path)):
        raise InputError.at(path, None, "this output cannot go to a pipe or a device")
    final = Path(path).resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{final.name[:50]}."
    _remove_abandoned(final, prefix)
    aside = tempfile.mkdtemp(_PARTIAL_SUFFIX, prefix, final.parent)
    claim = os.open(aside, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems cannot lock a folder.
            fcntl.flock(claim, fcntl.LOCK_EX)
        yield Path(aside, final.name), final
    except OSError as error:
        # A failed write has no file name, and the temporary one would mean nothing to the user.
        if error.filename is None or os.fspath(error.filename).startswith(aside):
            cause = os.strerror(error.errno) if error.errno else str(error)
            raise OSError(error.errno, cause, os.fspath(path)) from error
        raise
    finally:
        _discard(Path(aside), final)
        os.close(claim)


def _remove_abandoned(final: Path, prefix: str) -> None:
    """Clears what killed runs left. A live run holds a lock on its own partial output."""
    for aside in final.parent.glob(f"{glob.escape(prefix)}*{_PARTIAL_SUFFIX}"):
        with suppress(OSError), ExitStack() as stack:
            claim = os.open(aside, os.O_RDONLY)
            stack.callback(os.close, claim)
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if any(aside.iterdir()):  # An empty one may be about to be locked.
                _discard(aside, final)


def _discard(aside: Path, final: Path) -> None:
    # A run that stopped between its two renames has the earlier folder here.
    earlier = aside / (final.name + _REPLACED_SUFFIX)
    if earlier.exists() and not final.exists():
        earlier.rename(final)
    shutil.rmtree(aside, ignore_errors=True)


def _is_stream(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device()


def _flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
