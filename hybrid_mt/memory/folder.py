"""The memory's folder: memory.json, the pairs, their index and the rules that split words."""

import fcntl
import json
import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hybrid_mt.errors import InputError
from hybrid_mt.memory.index import Index
from hybrid_mt.memory.store import Store
from hybrid_mt.runtime.forking import no_fork
from hybrid_mt.runtime.manifest import read_manifest
from hybrid_mt.text import TextProcessor, TextSettings

log = logging.getLogger(__name__)

MANIFEST = "memory.json"
FORMAT_VERSION = 1

_FORMAT = "hybrid-mt translation memory"


class MemoryFolder:
    def __init__(self, path: Path) -> None:
        if not (path / MANIFEST).exists():
            cause = f"not a memory: it has no {MANIFEST}" if path.exists() else "no such memory"
            raise InputError.at(path, None, f"{cause}; `hybrid-mt memory add` makes one")
        self.path = path.absolute()
        with read_manifest(path / MANIFEST, _FORMAT, FORMAT_VERSION) as manifest:
            self.source, self.target = str(manifest["source"]), str(manifest["target"])

    @staticmethod
    @no_fork
    def fill(path: Path, source: str, target: str) -> None:
        """Makes an empty folder an empty memory."""
        TextProcessor.create(source, TextSettings(lowercase=True)).save(path / "source-text")
        with closing(Store(path / "pairs.sqlite", create=True)) as store:
            Index.build(path / "index", store.mark(), [])
        fields = {"format": _FORMAT, "version": FORMAT_VERSION, "source": source, "target": target}
        (path / MANIFEST).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")

    def processor(self) -> TextProcessor:
        return TextProcessor.load(self.path / "source-text")

    def store(self) -> Store:
        return Store(self.path / "pairs.sqlite")

    def index(self, store: Store) -> Index:
        """The index of the store's present state."""
        if index := Index.at(self.path / "index", store.mark()):
            return index
        with self.locked(store) as index:  # Most often, a writer is about to finish it.
            return index

    @contextmanager
    def locked(self, store: Store) -> Iterator[Index]:
        """Waits for other writers, and mends an index that a killed one left behind."""
        with (self.path / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            index = Index.at(self.path / "index", store.mark())
            if not index:
                log.info("%s: making the index again", self.path)
                with store.snapshot():
                    index = Index.build(self.path / "index", store.mark(), store.all_sources())
            yield index
