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
from hybrid_mt.memory.removing import Remover
from hybrid_mt.memory.row import Row, identity_of, shape_of
from hybrid_mt.memory.store import Store

_SECOND = 10**6


class _Known(NamedTuple):
    id: int
    row: Row
    identity: bytes
    source_id: int


class _Heirs(NamedTuple):
    """The units of which version 1 kept one and the same bare pair."""

    first: bytes  # The identity of the one that has that pair's row.
    others: dict[bytes, Row]


class Editor:
    def __init__(self, store: Store, edits: Edits, words: Callable[[str], str]) -> None:
        self._store, self._edits, self._words = store, edits, words
        self._last_before, self._now = store.last_id(), time.time_ns() // 1000
        self._remover = Remover(store, edits, words)
        # By source, of this write's rows that count as new.
        self._latest_dates: dict[int, int] = {}
        self._overruled_targets: dict[int, set[str]] = {}
        self._heirs: dict[bytes, _Heirs] = {}  # By the identity of their bare pair.
        self._newly_dated: set[int] = set()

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
            yield (editor := cls(store, edits, words))
            editor._put_other_heirs()

    def add(self, unit: Unit, row: Row, renew: bool) -> bool:
        """Whether it is new. One from an earlier write keeps its age, unless its date is later."""
        identity, words = identity_of(unit, row), self._words(row.source)
        source_id = self._store.source_id(words)
        known = source_id and self._store.row_with(identity)
        if self._last_before and unit.origin is None and not row.correction:
            if not known and self._inherit(identity, words, row, renew):
                return False
            if known and _is_from_version_1(known[1]):
                self._heirs.setdefault(identity, _Heirs(identity, {}))
        if source_id and known:
            self._add_again(_Known(*known, identity, source_id), row, unit.since, renew)
            return False
        since = self._since(row, source_id, unit.since, renew)
        self._put(identity, source_id or self._new_source(words), row, since)
        return True

    def correct(self, unit: Unit) -> bool:
        unit = unit._replace(date=self._now // _SECOND, correction=True)
        return self.add(unit, Row.of(unit), renew=True)

    def retract(self, unit: Unit) -> None:
        """Removes this very entry, and not the same pair in other contexts or plural forms."""
        if found := self._store.row_with(identity_of(unit, Row.of(unit))):
            self._remover.drop(found[0])

    def remove(self, source: str, target: str | None, context: str | None) -> int:
        return self._remover.remove(source, target, context)

    def remove_unit(self, unit: Unit, row: Row) -> int:
        return self._remover.remove_unit(unit, row)

    def _new_source(self, words: str) -> int:
        source_id = self._store.add_source(words)
        self._edits.add(source_id, words)
        return source_id

    def _inherit(self, identity: bytes, words: str, row: Row, renew: bool) -> bool:
        """Whether version 1 had its bare pair. If so, it takes that pair's rank."""
        key = row.bare_identity()
        if key not in self._heirs:
            found = self._store.row_with(key)
            if not found or not _is_from_version_1(found[1]):
                return False
            pair_id, old = found
            if old.date is None and not old.correction:  # No other unit is known to need it.
                self._heirs[key] = _Heirs(identity, {})
                source_id = self._store.source_id(words) or self._new_source(words)
                heir = row._replace(date=None, since=old.since)
                self._replace(_Known(pair_id, heir, identity, source_id), row, renew)
                return True
            self._heirs[key] = _Heirs(key, {})
        if not renew:
            self._heirs[key].others[identity] = row
        return not renew

    def _replace(self, heir: _Known, row: Row, renew: bool) -> None:
        """With its placeholders, it may belong to another source than the bare pair did."""
        old_source = self._store.source_of(heir.id) or 0
        self._store.rewrite_pair(heir.id, heir.identity, heir.source_id, heir.row)
        if row.date is not None and not renew:
            self._give_date(heir._replace(source_id=old_source), row, None)
        self._add_again(heir, row, None, renew)
        if self._store.remove_if_unused(old_source):
            self._edits.remove(old_source)

    def _put_other_heirs(self) -> None:
        """Each goes just before the first heir. Among rows of one age, the ids give the order."""
        for first, others in self._heirs.values():
            if not others or not (found := self._store.row_with(first)):
                continue
            first_id, since, line = found[0], found[1].since, found[1].bare()[0]
            rivals = self._store.rows_of(self._source_id(line) or 0) | dict([found])
            rivals |= self._store.rows_with_placeholders(shape_of(line))
            later = [at for at, own in rivals.items() if own.since == since and at >= first_id]
            for identity, row in others.items():
                source_id = self._source_id(row.source) or self._new_source(self._words(row.source))
                self._store.put_pair(identity, source_id, row._replace(since=since))
            for pair_id in sorted(later):
                self._store.move_to_end(pair_id)

    def _source_id(self, line: str) -> int | None:
        return self._store.source_id(self._words(line))

    def _add_again(self, known: _Known, row: Row, exported: int | None, renew: bool) -> None:
        old, source_id = known.row, known.source_id
        gain = (row.date or 0) - (old.date or 0)
        is_repeat = known.id > self._last_before and gain == 0
        is_news = is_repeat or gain > 0 or row.correction > old.correction
        if not renew and (old.correction > row.correction or not is_news):
            return
        date = old.date if gain < 0 else row.date
        row = row._replace(date=date, correction=row.correction or old.correction)
        was_undated = old.date is None or known.id in self._newly_dated
        if was_undated and date is not None and not (renew or row.correction):
            self._give_date(known, row, exported)
        else:
            since = self._since(row, source_id, exported, renew)
            self._put(known.identity, source_id, row, max(since, old.since))

    def _give_date(self, known: _Known, row: Row, exported: int | None) -> None:
        """It is no newer for having its date at last, as after the upgrade from version 1."""
        since = known.row.since
        if since < self._corrected.get(known.source_id, self._now):  # It follows no correction.
            since = self._since(row, known.source_id, exported, renew=False)
        self._store.set_date(known.id, known.source_id, row.date or 0, since)
        self._newly_dated.add(known.id)

    def _put(self, identity: bytes, source_id: int, row: Row, since: int) -> None:
        if row.date is not None and since >= self._now:
            self._latest_dates[source_id] = row.date
        row = row if since == row.since else row._replace(since=since)
        self._store.put_pair(identity, source_id, row)
        if source_id in self._overruled_targets and since < self._corrected[source_id]:
            self._overruled_targets[source_id].add(row.target)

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
            since = min(since, corrected - 1) if row.target in self._overruled(source_id) else since
        return since

    def _overruled(self, source_id: int) -> set[str]:
        """The targets from before its latest correction. They are read once in a write."""
        if source_id not in self._overruled_targets:
            rows, corrected = self._store.rows_of(source_id).values(), self._corrected[source_id]
            self._overruled_targets[source_id] = {r.target for r in rows if r.since < corrected}
        return self._overruled_targets[source_id]

    @cached_property
    def _corrected(self) -> dict[int, int]:
        return self._store.corrected_sources() if self._last_before else {}


def _is_from_version_1(row: Row) -> bool:
    """Any later row has a file for its origin, or else is a correction with a date."""
    return row.origin is None and not (row.correction and row.date is not None)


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
