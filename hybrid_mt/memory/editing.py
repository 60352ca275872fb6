"""One write to the memory: all of it takes effect, or none."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Self

from hybrid_mt.errors import InputError
from hybrid_mt.memory.folder import MemoryFolder
from hybrid_mt.memory.index import Edits
from hybrid_mt.memory.match import spelling
from hybrid_mt.memory.store import Store


class Editor:
    def __init__(self, store: Store, edits: Edits, words: Callable[[str], str]) -> None:
        self._store, self._edits, self._words = store, edits, words
        self._newest_before = store.newest_pair()

    @classmethod
    @contextmanager
    def of(cls, folder: MemoryFolder, words: Callable[[str], str]) -> Iterator[Self]:
        # The store commits first. If the index then fails to, its old mark gives that away.
        with (
            closing(folder.store()) as store,
            folder.locked(store) as index,
            index.editing() as edits,
            store.transaction() as mark,
        ):
            edits.mark(index.mark, mark)
            yield cls(store, edits, words)

    def add(self, source: str, target: str, renew: bool) -> bool:
        """Whether the pair is new. Without `renew`, one from an earlier write keeps its age."""
        source, target = _tidy(source), _tidy(target)
        known = self._store.pair_id(source, target)
        if known is None or renew or known > self._newest_before:
            words = self._words(source)
            source_id = self._store.source_id(words)
            if source_id is None:
                source_id = self._store.add_source(words)
                self._edits.add(source_id, words)
            self._store.put_pair(source_id, source, target)
        return known is None

    def correct(self, source: str, target: str) -> None:
        self.add(source, target, renew=True)
        self._store.mark_correction(_tidy(source), _tidy(target))

    def remove(self, source: str, target: str | None) -> int:
        """Returns the number removed. With no target, all translations of the source go."""
        source = _tidy(source)
        if target is not None:
            ids = list(filter(None, [self._store.pair_id(source, _tidy(target))]))
        else:
            pairs = self._store.pairs_of(self._store.source_id(self._words(source)) or 0)
            ids = [pair_id for pair_id, own, _ in pairs if spelling(own) == spelling(source)]
        for pair_id in ids:
            if emptied := self._store.remove_pair(pair_id):
                self._edits.remove(emptied)
        return len(ids)


def _tidy(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{text!r} is not valid Unicode") from None
    if not text.strip():
        raise InputError("a pair needs text on both sides")
    return text.replace("\r\n", " ").replace("\n", " ").strip()
