"""The pairs themselves, in SQLite. The index can always be made again from them."""

import json
import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from hybrid_mt.errors import InputError
from hybrid_mt.memory import schema
from hybrid_mt.memory.match import Correction
from hybrid_mt.memory.row import Row, digest_of, stored_shape
from hybrid_mt.runtime.forking import before_fork, no_fork

_WAIT_SECONDS = 60
_PAIRS_PER_FETCH = 1000
_MOST_OF_A_SOURCE, _MOST_OF_A_SHAPE = 100, 30

_ROW = ", ".join(Row._fields)
_NEWEST_FIRST = "ORDER BY since DESC, id DESC"
_VALUES = ", ".join("?" * (3 + len(Row._fields)))
_PUT = f"REPLACE INTO pairs (digest, source_id, shape, {_ROW}) VALUES ({_VALUES})"
_REWRITE = f"UPDATE pairs SET (digest, source_id, shape, {_ROW}) = ({_VALUES}) WHERE id = ?"


class Store:
    """One connection, for one thread at a time and under `no_fork`.

    SQLite forbids a child to use or even close a connection from before the fork, since the child
    does not inherit its file locks. So it is closed before a fork, and opened again on demand.
    """

    def __init__(self, path: Path, mode: Literal["ro", "rw", "rwc"]) -> None:
        self._path, self._log = path, path.with_name(f"{path.name}-wal")
        self._is_read_only = mode == "ro"
        self._is_closed = self._is_old = False
        self._files_when_opened: object = None
        self._last_counted, self._corrections_in_context = 0, list[int]()
        self._connection: sqlite3.Connection | None = self._connect(mode)
        self._unread_rows: Iterator[Any] = iter(())
        before_fork(self._disconnect)
        if mode == "rwc":
            with self.faults():
                schema.create(self._db)

    def close(self) -> None:
        with no_fork:
            self._is_closed, self._unread_rows = True, iter(())
            self._disconnect()

    @contextmanager
    def faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.Error as error:
            raise InputError.at(self._path, None, str(error)) from None

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside it see one state, whatever another process writes."""
        self._notice_changes()
        with self.faults(), self._db:
            self._db.execute("BEGIN")
            yield

    @contextmanager
    def transaction(self) -> Iterator[str]:
        """Yields the mark that the store will have if the block succeeds."""
        mark = uuid.uuid4().hex
        with self._writing():
            self._db.execute("UPDATE state SET mark = ?", [mark])
            yield mark

    def upgrade(self, now: int) -> None:
        with self._writing():
            schema.upgrade(self._db, min(self._path.stat().st_mtime_ns // 1000, now))

    def mark(self) -> str:
        self._notice_changes()
        with self.faults():
            return str(self._one("SELECT max(mark) FROM state"))

    def pair_count(self) -> int:
        blank = "SELECT count(*) FROM pairs WHERE target = ''"
        return int(self._one(f"SELECT (SELECT count(*) FROM pairs) - ({blank})"))

    def last_id(self) -> int:
        return self._one("SELECT max(id) FROM pairs") or 0

    def all_sources(self) -> Iterable[tuple[int, str]]:
        return self._db.execute("SELECT id, words FROM sources ORDER BY id")

    def all_rows(self) -> Iterator[Row]:
        """Those of one state, in the order of adding. The caller may fork between two of them."""
        with no_fork, self.faults():
            self._unread_rows = self._db.execute(f"SELECT {_ROW} FROM pairs ORDER BY id")
        while True:
            with no_fork, self.faults():
                rows = list(islice(self._unread_rows, _PAIRS_PER_FETCH))
            if not rows:
                return
            yield from map(Row._make, rows)

    def source_id(self, words: str) -> int | None:
        found: int | None = self._one("SELECT id FROM sources WHERE digest = ?", digest_of(words))
        return found

    def words_of(self, ids: Iterable[int]) -> dict[int, str]:
        query = "SELECT id, words FROM sources WHERE id IN (SELECT value FROM json_each(?))"
        return dict(self._db.execute(query, [json.dumps(list(ids))]))

    def rows_of(self, source_id: int, limit: int = -1) -> dict[int, Row]:
        """By id, newest first."""
        return self._rows(f"source_id = ? {_NEWEST_FIRST} LIMIT ?", source_id, limit)

    def likely_rows_of(self, source_id: int, context: str | None) -> dict[int, Row]:
        """The newest, and those in the context. A source such as OK may have thousands more."""
        rows = self.rows_of(source_id, _MOST_OF_A_SOURCE)
        if len(rows) < _MOST_OF_A_SOURCE:
            return rows
        if context is None:
            return rows | self._rows("source_id = ? AND context IS NULL", source_id)
        return rows | self._rows("source_id = ? AND context = ?", source_id, context)

    def rows_shaped(self, shape: int) -> dict[int, Row]:
        if self._is_old:
            return {}
        return self._rows(f"shape = ? {_NEWEST_FIRST} LIMIT ?", shape, _MOST_OF_A_SHAPE)

    def rows_with_placeholders(self, shape: int) -> dict[int, Row]:
        return self._rows("shape = ? AND instr(source, '{}')", shape)

    def row_with(self, identity: bytes) -> tuple[int, Row] | None:
        return next(iter(self._rows("digest = ?", identity).items()), None)

    def latest(self, source_id: int) -> int:
        return self._one("SELECT max(since) FROM pairs WHERE source_id = ?", source_id) or 0

    def corrections(self, after: int = 0) -> list[Correction]:
        condition = "correction AND context IS NULL AND id > ?"
        query = f"SELECT id, source, target FROM pairs WHERE {condition} ORDER BY id"
        return list(map(Correction._make, self._db.execute(query, [after])))

    def correction_count(self) -> int:
        """Of those with no context. The index counts all, so only new rows have to be read."""
        new = "SELECT id FROM pairs WHERE correction AND id > ? AND +context IS NOT NULL"
        kept = "SELECT id FROM pairs WHERE id IN (SELECT value FROM json_each(?))"
        values = self._last_counted, json.dumps(self._corrections_in_context)
        found = self._db.execute(f"{new} UNION ALL {kept}", values).fetchall()
        self._corrections_in_context = [pair_id for (pair_id,) in found]
        self._last_counted = self.last_id()
        return int(self._one("SELECT count(*) FROM pairs WHERE correction")) - len(found)

    def corrected_sources(self) -> dict[int, int]:
        """Since when each has had its latest correction."""
        query = "SELECT source_id, since FROM pairs INDEXED BY corrected_pairs WHERE correction"
        return dict(sorted(self._db.execute(query)))

    def add_source(self, words: str) -> int:
        query = "INSERT INTO sources (digest, words) VALUES (?, ?)"
        return self._db.execute(query, [digest_of(words), words]).lastrowid or 0

    def put_pair(self, identity: bytes, source_id: int, row: Row) -> None:
        """Gives it the largest id, whether or not it was there."""
        self._db.execute(_PUT, (identity, source_id, stored_shape(row.source), *row))

    def rewrite_pair(self, pair_id: int, identity: bytes, source_id: int, row: Row) -> None:
        self._db.execute(_REWRITE, (identity, source_id, stored_shape(row.source), *row, pair_id))

    def move_to_end(self, pair_id: int) -> None:
        columns = f"digest, source_id, shape, {_ROW}"
        query = f"REPLACE INTO pairs ({columns}) SELECT {columns} FROM pairs WHERE id = ?"
        self._db.execute(query, [pair_id])

    def set_date(self, pair_id: int, source_id: int, date: int, since: int) -> None:
        """The source's undated translations that came after it stay after it."""
        later = "source_id = ?2 AND since < ?1 AND id > ?3 AND date IS NULL"
        self._db.execute(f"UPDATE pairs SET since = ?1 WHERE {later}", [since, source_id, pair_id])
        self._db.execute(
            "UPDATE pairs SET date = ?, since = ? WHERE id = ?", [date, since, pair_id]
        )

    def source_of(self, pair_id: int) -> int | None:
        found: int | None = self._one("SELECT source_id FROM pairs WHERE id = ?", pair_id)
        return found

    def remove_pair(self, pair_id: int) -> int | None:
        """Returns the id of its source, if it was there."""
        source_id = self.source_of(pair_id)
        self._db.execute("DELETE FROM pairs WHERE id = ?", [pair_id])
        return source_id

    def remove_if_unused(self, source_id: int) -> bool:
        if is_unused := not self.rows_of(source_id, 1):
            self._db.execute("DELETE FROM sources WHERE id = ?", [source_id])
        return is_unused

    def _one(self, query: str, *values: object) -> Any:
        return next((found for (found,) in self._db.execute(query, values).fetchall()), None)

    def _rows(self, condition: str, *values: object) -> dict[int, Row]:
        found = self._db.execute(f"SELECT id, {_ROW} FROM pairs WHERE {condition}", values)
        return {own[0]: Row._make(own[1:]) for own in found.fetchall()}

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self.faults(), self._db:
            self._db.execute("PRAGMA cache_size = -100000")  # KiB. Digests arrive in no order.
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @property
    def _db(self) -> sqlite3.Connection:
        if self._is_closed:
            raise sqlite3.ProgrammingError("Cannot operate on a closed database.")
        if self._connection is None:
            self._connection = self._connect("ro" if self._is_read_only else "rw")
        return self._connection

    def _connect(self, mode: str) -> sqlite3.Connection:
        address = f"{self._path.absolute().as_uri()}?mode={mode}"
        if self._is_read_only:
            self._files_when_opened = self._files()
            # A reader needs the write-ahead log's files, which only a writer can make.
            address += "" if self._log.exists() else "&immutable=1"
        with self.faults():
            connection = sqlite3.connect(
                address,
                timeout=_WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
            connection.execute("PRAGMA trusted_schema = OFF")
            self._is_old = self._is_read_only and schema.view_as_new(connection)
        return connection

    def _files(self) -> object:
        return self._path.stat().st_mtime_ns, self._log.exists()

    def _notice_changes(self) -> None:
        """Another user may write to what this one can only read."""
        is_idle = self._is_read_only and not self._db.in_transaction
        if is_idle and self._files() != self._files_when_opened:
            self._disconnect()

    def _disconnect(self) -> None:
        if self._connection is not None:
            # Another connection might see a later state, so a reading under way is finished now.
            self._unread_rows = iter(list(self._unread_rows))
            self._connection.close()
            self._connection = None
