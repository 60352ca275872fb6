"""One write to the memory: all of it takes effect, or none."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from hybrid_mt.corpus.unit import Unit
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.memory.folder import MemoryFolder
from hybrid_mt.memory.index import Edits
from hybrid_mt.memory.match import composed, spelling
from hybrid_mt.memory.row import Row, identity_of, plain
from hybrid_mt.memory.store import Store

_SECOND = 10**6


class _Known(NamedTuple):
    id: int
    row: Row
    identity: bytes
    source_id: int


class Editor:
    def __init__(self, store: Store, edits: Edits, words: Callable[[str], str]) -> None:
        self._store, self._edits, self._words = store, edits, words
        self._last_before, self._now = store.last_id(), time.time_ns() // 1000
        self._latest_dates: dict[
            int, int
        ] = {}  # By source, of this write's rows that count as new.

    @classmethod
    @contextmanager
    def of(cls, folder: MemoryFolder, words: Callable[[str], str]) -> Iterator[Self]:
        folder.require_writable()
        # The store commits first. If the index then fails to, its old mark gives that away.
        with (
            closing(folder.store()) as store,
            folder.locked(store) as index,
            index.editing() as edits,
            store.transaction() as mark,
        ):
            edits.mark(index.mark, mark)
            yield cls(store, edits, words)

    def add(self, unit: Unit, row: Row, renew: bool) -> bool:
        """Whether it is new. One from an earlier write keeps its age, unless its date is later."""
        identity, words = identity_of(unit, row), self._words(row.source)
        source_id = self._store.source_id(words)
        known = source_id and self._store.row_with(identity)
        if source_id and known:
            self._add_again(_Known(*known, identity, source_id), row, unit.since, renew)
            return False
        since = self._since(row, source_id, unit.since, renew)
        if source_id is None:
            source_id = self._store.add_source(words)
            self._edits.add(source_id, words)
        self._put(identity, source_id, row, since)
        return True

    def correct(self, unit: Unit) -> None:
        unit = unit._replace(date=self._now // _SECOND, correction=True)
        self.add(unit, Row.of(unit), renew=True)

    def remove(self, source: str, target: str | None, context: str | None) -> int:
        """Returns the number removed. With no target, all translations of the source go."""
        line = None if target is None else plain(target, "text")
        return self._remove(source, line, lambda row: context in (None, row.context))

    def remove_unit(self, unit: Unit, row: Row) -> int:
        """A file with contexts leaves the pair in other contexts."""
        has_contexts = unit.context is not None or unit.format == "po"
        return self._remove(
            row.source,
            row.target,
            lambda own: not has_contexts or own.context in (None, unit.context),
        )

    def _add_again(self, known: _Known, row: Row, exported: int | None, renew: bool) -> None:
        old, source_id = known.row, known.source_id
        gain = (row.date or 0) - (old.date or 0)
        is_repeat = known.id > self._last_before and gain == 0
        is_news = is_repeat or gain > 0 or row.correction > old.correction
        if not renew and (old.correction > row.correction or not is_news):
            return
        date = old.date if gain < 0 else row.date
        row = row._replace(date=date, correction=row.correction or old.correction)
        since = self._since(row, source_id, exported, renew)
        if old.date is None and date is not None and not (renew or row.correction):
            # It is no newer for having its date at last, as after the upgrade from version 1.
            follows_correction = old.since >= self._corrected.get(source_id, self._now)
            self._store.set_date(
                known.id, source_id, date, old.since if follows_correction else since
            )
        else:
            self._put(known.identity, source_id, row, max(since, old.since))

    def _put(self, identity: bytes, source_id: int, row: Row, since: int) -> None:
        if row.date is not None and since >= self._now:
            self._latest_dates[source_id] = row.date
        row = row if since == row.since else row._replace(since=since)
        self._store.put_pair(identity, source_id, row)

    def _remove(self, source: str, target: str | None, chosen: Callable[[Row], bool]) -> int:
        source = spelling(source)
        rows = self._store.rows_of(self._store.source_id(self._words(source)) or 0)
        ids = [
            pair_id
            for pair_id, row in rows.items()
            if spelling(row.source) == source
            and (target is None or composed(row.target) == composed(target))
            and chosen(row)
        ]
        for pair_id in ids:
            if emptied := self._store.remove_pair(pair_id):
                self._edits.remove(emptied)
        return len(ids)

    def _since(self, row: Row, source_id: int | None, exported: int | None, renew: bool) -> int:
        """The time from which the row counts as a translation of its source."""
        stated = exported if exported is not None else row.date and row.date * _SECOND
        if source_id is None:
            return self._now if renew else min(max(stated or 0, 0), self._now)
        if renew or stated is None:  # With no date, it beats all that came before it.
            since = max(self._store.latest(source_id), self._now if renew else 0)
        else:  # A date in the future must not beat what is added from now on.
            since = min(max(stated, 0), self._now)
        if row.date is not None and self._latest_dates.get(source_id, row.date) > row.date:
            since = min(since, self._now - 1)
        if not renew and not row.correction and (corrected := self._corrected.get(source_id)):
            # A catalogue gets a new date whenever any entry changes, and its units get new ids.
            overruled = (
                own.target == row.target and own.since < corrected
                for own in self._store.rows_of(source_id).values()
            )
            since = min(since, corrected - 1) if any(overruled) else since
        return since

    @cached_property
    def _corrected(self) -> dict[int, int]:
        return self._store.corrected_sources() if self._last_before else {}


def usable(
    units: Iterable[Unit], corpus: StrPath, skipped: Counter[str]
) -> Iterator[tuple[Unit, Row]]:
    """In a catalogue, white space is a translation too."""
    name = os.fsencode(Path(corpus).name).decode(errors="replace")
    for unit in units:
        row = Row.of(unit, name)
        if row.source and (row.target or (unit.format == "po" and unit.target)):
            yield unit, row
        else:
            skipped["empty"] += 1


def require_text(*sides: str | None, context: str | None) -> None:
    for text in filter(None, (*sides, context)):
        try:
            text.encode()
        except UnicodeEncodeError:
            raise InputError(f"{text!r} is not valid Unicode") from None
    if any(side is not None and not side.strip() for side in sides):
        raise InputError("a pair needs text on both sides")
