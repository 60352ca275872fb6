"""The memory's folder: memory.json, the pairs, their index and the rules that split words."""

import fcntl
import json
import logging
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.errors import InputError
from hybrid_mt.memory.index import Index, linked
from hybrid_mt.memory.schema import VERSION
from hybrid_mt.memory.store import Store
from hybrid_mt.runtime.claims import claimed
from hybrid_mt.runtime.forking import no_fork
from hybrid_mt.runtime.manifest import read_manifest
from hybrid_mt.runtime.output import new_file
from hybrid_mt.text import TextProcessor, TextSettings
from hybrid_mt.text.scripts import UNSPACED_LANGUAGES

log = logging.getLogger(__name__)

MANIFEST = "memory.json"

_FORMAT = "hybrid-mt translation memory"
_PAIRS, _INDEX, _LOCK = "pairs.sqlite", "index", "lock"


class MemoryFolder:
    """Opening one of an older version upgrades it, unless it is read-only."""

    def __init__(self, path: Path) -> None:
        if not (path / MANIFEST).exists():
            cause = f"not a memory: it has no {MANIFEST}" if path.exists() else "no such memory"
            raise InputError.at(path, None, f"{cause}; `hybrid-mt memory add` makes one")
        self.path = path.absolute()
        parts = (self.path / name for name in ("", _PAIRS, _INDEX, _LOCK))
        self.is_read_only = any(
            own.exists() and not os.access(own, os.W_OK, effective_ids=True) for own in parts
        )
        with read_manifest(path / MANIFEST, _FORMAT, VERSION) as manifest:
            self.source, self.target = str(manifest["source"]), str(manifest["target"])
        if manifest["version"] < VERSION and not self.is_read_only:
            self._upgrade()

    @staticmethod
    @no_fork
    def fill(path: Path, source: str, target: str) -> None:
        """Makes an empty folder an empty memory."""
        TextProcessor.create(source, TextSettings(lowercase=True)).save(path / "source-text")
        with closing(Store(path / _PAIRS, "rwc")) as store:
            Index.build(path / _INDEX, store.mark(), [])
        _write_manifest(path, source, target)

    def processor(self) -> TextProcessor:
        processor = TextProcessor.load(self.path / "source-text")
        if not processor.segments and base_language(self.source) in UNSPACED_LANGUAGES:
            advice = "for fuzzy matches, export it to TMX and add that to a new memory"
            log.warning("%s does not split its sources into words; %s", self.path, advice)
        return processor

    def store(self) -> Store:
        return Store(self.path / _PAIRS, "ro" if self.is_read_only else "rw")

    def require_writable(self) -> None:
        if self.is_read_only:
            raise InputError.at(self.path, None, "this memory is read-only; change a copy of it")

    def index(self, store: Store) -> Index:
        """The index of the store's present state."""
        if self.is_read_only:
            return self._private_index(store)
        if index := Index.at(self.path / _INDEX, store.mark()):
            return index
        with self.locked(store) as index:  # Most often, a writer is about to finish it.
            return index

    @contextmanager
    def locked(self, store: Store) -> Iterator[Index]:
        """Waits for other writers, and mends an index that a killed one left behind."""
        with self._lock():
            yield self._mended(self.path / _INDEX, store)

    @contextmanager
    def _lock(self) -> Iterator[None]:
        with (self.path / _LOCK).open("r" if self.is_read_only else "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH if self.is_read_only else fcntl.LOCK_EX)
            yield

    def _mended(self, folder: Path, store: Store) -> Index:
        if index := Index.at(folder, store.mark()):
            return index
        log.info("%s: making the index again", self.path)
        with store.snapshot():
            return Index.build(folder, store.mark(), store.all_sources())

    def _private_index(self, store: Store) -> Index:
        """tantivy writes to a folder even to read it, but needs it no more once it is open."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as temporary, ExitStack() as waiting:
            folder = Path(temporary, _INDEX)
            # Or else a thread of tantivy's may make a lock file there while it is being deleted.
            waiting.callback(folder.rename, folder.with_name("opened"))
            if index := Index.at(linked(self.path / _INDEX, folder), store.mark()):
                return index
            with suppress(FileNotFoundError):
                waiting.enter_context(self._lock())
            return self._mended(linked(self.path / _INDEX, folder), store)

    def _upgrade(self) -> None:
        """The store changes in one transaction, and either version can read it afterwards."""
        with self._lock():
            with read_manifest(self.path / MANIFEST, _FORMAT, VERSION) as manifest:
                if manifest["version"] == VERSION:  # Another process was quicker.
                    return
            log.info("%s: upgrading the memory to format version %d", self.path, VERSION)
            with closing(self.store()) as store:
                store.upgrade(time.time_ns() // 1000)
            _write_manifest(self.path, self.source, self.target)


def _write_manifest(path: Path, source: str, target: str) -> None:
    fields = {"format": _FORMAT, "version": VERSION, "source": source, "target": target}
    with new_file(path / MANIFEST, overwrite=True) as staged:
        staged.write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")


@contextmanager
def sole_creator(path: Path) -> Iterator[None]:
    """Waits for any other process that is making a memory in this place."""
    final = path.resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    with claimed(final.with_name(f".{final.name[:50]}.creating"), waits=True):
        yield
