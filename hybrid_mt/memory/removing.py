"""Finding and removing pairs, within one write."""

from collections import defaultdict
from collections.abc import Callable

from hybrid_mt.corpus.unit import Unit
from hybrid_mt.memory.index import Edits
from hybrid_mt.memory.match import composed, spelling
from hybrid_mt.memory.row import Row, plain, shape_of
from hybrid_mt.memory.store import Store

# The ids by context, under each pair and under each source alone.
_Lookup = dict[tuple[str, str | None], dict[str | None, list[int]]]

_MANY_ROWS = 8


class Remover:
    def __init__(self, store: Store, edits: Edits, words: Callable[[str], str]) -> None:
        self._store, self._edits, self._words = store, edits, words
        # A source such as OK may have thousands of rows, and a file may name it as often.
        self._lookups: dict[tuple[object, int], _Lookup] = {}

    def remove(self, source: str, target: str | None, context: str | None) -> int:
        """Returns the number removed. With no target, all translations of the source go."""
        line = None if target is None else plain(target, "text")
        return self._remove(source, line, None if context is None else {context})

    def remove_unit(self, unit: Unit, row: Row) -> int:
        """A file with contexts leaves the pair in other contexts."""
        has_contexts = unit.context is not None or unit.format == "po"
        count = self._remove(row.source, row.target, {None, unit.context} if has_contexts else None)
        if bare := self._store.row_with(row.bare_identity()):  # As version 1 stored it.
            count += self.drop(bare[0])
        return count

    def _remove(self, source: str, target: str | None, contexts: set[str | None] | None) -> int:
        source, ids = spelling(source), list[int]()
        for lookup in (
            self._lookup(self._store.rows_of, self._store.source_id(self._words(source)) or 0),
            self._lookup(self._store.rows_with_placeholders, shape_of(source)),
        ):
            found = lookup.get((source, target and composed(target)), {})
            for context in contexts or list(found):
                ids += found.pop(context, ())
        return sum(map(self.drop, ids))

    def _lookup(self, rows_by: Callable[[int], dict[int, Row]], key: int) -> _Lookup:
        if (rows_by, key) in self._lookups:
            return self._lookups[rows_by, key]
        rows, lookup = rows_by(key), _Lookup()
        for pair_id, row in rows.items():
            for source, target in {(row.source, row.target), row.bare()}:
                for own in composed(target), None:
                    by_context = lookup.setdefault((spelling(source), own), defaultdict(list))
                    by_context[row.context].append(pair_id)
        if len(rows) >= _MANY_ROWS:
            self._lookups[rows_by, key] = lookup
        return lookup

    def drop(self, pair_id: int) -> bool:
        """Whether it was still there."""
        source_id = self._store.remove_pair(pair_id)
        if source_id and self._store.remove_if_unused(source_id):
            self._edits.remove(source_id)
        return source_id is not None
