"""The pairs themselves, in SQLite. The index can always be made again from them."""

import json
import sqlite3
import unicodedata
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from itertools import islice
from pathlib import Path

from hybrid_mt.errors import InputError
from hybrid_mt.memory.match import Correction, spelling
from hybrid_mt.runtime.forking import before_fork, no_fork

# `sources` has one row for all pairs whose sources have the same lower-cased words. A larger pair
# id is newer. `state.mark` changes with every write.
_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE state (mark TEXT NOT NULL);
INSERT INTO state VALUES ('new');
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL UNIQUE, words TEXT NOT NULL
);
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL UNIQUE,
    source_id INTEGER NOT NULL, source TEXT NOT NULL, target TEXT NOT NULL
);
CREATE INDEX pairs_by_source ON pairs (source_id);
"""
# Made with the first correction, so a memory of the same version may lack it.
_CORRECTIONS = "CREATE TABLE IF NOT EXISTS corrections (digest BLOB PRIMARY KEY)"
_WAIT_SECONDS = 60
_PAIRS_PER_FETCH = 1000


class Store:
    """One connection, for one thread at a time and under `no_fork`.

    SQLite forbids a child to use or even close a connection from before the fork, since the child
    does not inherit its file locks. So it is closed before a fork, and opened again on demand.
    """

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self._path = path
        self._address = path.absolute().as_uri()
        self._is_closed = False
        self._connection: sqlite3.Connection | None = self._connect("rwc" if create else "rw")
        self._unread_pairs: Iterator[tuple[str, str]] = iter(())
        before_fork(self._disconnect)
        if create:
            with self.faults():
                self._db.executescript(_SCHEMA)

    def close(self) -> None:
        with no_fork:
            self._is_closed, self._unread_pairs = True, iter(())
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
        with self.faults(), self._db:
            self._db.execute("BEGIN")
            yield

    @contextmanager
    def transaction(self) -> Iterator[str]:
        """Yields the mark that the store will have if the block succeeds."""
        mark = uuid.uuid4().hex
        with self.faults(), self._db:
            self._db.execute("PRAGMA cache_size = -100000")  # KiB. Digests arrive in no order.
            self._db.execute("BEGIN IMMEDIATE")
            self._db.execute("UPDATE state SET mark = ?", [mark])
            yield mark

    def mark(self) -> str:
        with self.faults():
            return str(self._db.execute("SELECT max(mark) FROM state").fetchone()[0])

    def pair_count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM pairs").fetchone()[0])

    def newest_pair(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(id), 0) FROM pairs").fetchone()[0])

    def all_sources(self) -> Iterable[tuple[int, str]]:
        return self._db.execute("SELECT id, words FROM sources ORDER BY id")

    def all_pairs(self) -> Iterator[tuple[str, str]]:
        """Those of one state, oldest first. The caller may fork between two of them."""
        with no_fork, self.faults():
            self._unread_pairs = self._db.execute("SELECT source, target FROM pairs ORDER BY id")
        while True:
            with no_fork, self.faults():
                pairs = list(islice(self._unread_pairs, _PAIRS_PER_FETCH))
            if not pairs:
                return
            yield from pairs

    def source_id(self, words: str) -> int | None:
        row = self._db.execute("SELECT id FROM sources WHERE digest = ?", [_digest(words)])
        return next((int(found) for (found,) in row.fetchall()), None)

    def words_of(self, ids: Iterable[int]) -> dict[int, str]:
        query = "SELECT id, words FROM sources WHERE id IN (SELECT value FROM json_each(?))"
        return dict(self._db.execute(query, [json.dumps(list(ids))]))

    def pairs_of(self, source_id: int, limit: int = -1) -> list[tuple[int, str, str]]:
        """Newest first."""
        query = "SELECT id, source, target FROM pairs WHERE source_id = ? ORDER BY id DESC LIMIT ?"
        return self._db.execute(query, [source_id, limit]).fetchall()

    def pair_id(self, source: str, target: str) -> int | None:
        row = self._db.execute("SELECT id FROM pairs WHERE digest = ?", [_key(source, target)])
        return next((int(found) for (found,) in row.fetchall()), None)

    def add_source(self, words: str) -> int:
        query = "INSERT INTO sources (digest, words) VALUES (?, ?)"
        return self._db.execute(query, [_digest(words), words]).lastrowid or 0

    def put_pair(self, source_id: int, source: str, target: str) -> None:
        """Makes it the newest, whether or not it was there."""
        query = "REPLACE INTO pairs (digest, source_id, source, target) VALUES (?, ?, ?, ?)"
        self._db.execute(query, [_key(source, target), source_id, source, target])

    def mark_correction(self, source: str, target: str) -> None:
        self._db.execute(_CORRECTIONS)
        self._db.execute("REPLACE INTO corrections VALUES (?)", [_key(source, target)])

    def is_correction(self, source: str, target: str) -> bool:
        if not self._has_corrections():
            return False
        query = "SELECT 1 FROM corrections WHERE digest = ?"
        return bool(self._db.execute(query, [_key(source, target)]).fetchall())

    def corrections(self, after: int) -> list[Correction]:
        if not self._has_corrections():
            return []
        query = "SELECT id, source, target FROM corrections CROSS JOIN pairs USING (digest)"
        return sorted(map(Correction._make, self._db.execute(f"{query} WHERE id > ?", [after])))

    def remove_pair(self, pair_id: int) -> int | None:
        """Returns the id of its source, if that went with it."""
        query = "SELECT source_id, digest FROM pairs WHERE id = ?"
        ((source_id, digest),) = self._db.execute(query, [pair_id]).fetchall()
        if self._has_corrections():
            self._db.execute("DELETE FROM corrections WHERE digest = ?", [digest])
        self._db.execute("DELETE FROM pairs WHERE id = ?", [pair_id])
        if self.pairs_of(source_id, 1):
            return None
        self._db.execute("DELETE FROM sources WHERE id = ?", [source_id])
        return int(source_id)

    @property
    def _db(self) -> sqlite3.Connection:
        if self._is_closed:
            raise sqlite3.ProgrammingError("Cannot operate on a closed database.")
        if self._connection is None:
            self._connection = self._connect("rw")
        return self._connection

    def _connect(self, mode: str) -> sqlite3.Connection:
        address = f"{self._address}?mode={mode}"
        with self.faults():
            connection = sqlite3.connect(
                address, _WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
            )
            connection.execute("PRAGMA trusted_schema = OFF")
        return connection

    def _disconnect(self) -> None:
        if self._connection is not None:
            # Another connection might see a later state, so a reading under way is finished now.
            self._unread_pairs = iter(list(self._unread_pairs))
            self._connection.close()
            self._connection = None

    def _has_corrections(self) -> bool:
        query = "SELECT 1 FROM sqlite_master WHERE name = 'corrections'"
        return bool(self._db.execute(query).fetchall())


def _digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=16).digest()


def _key(source: str, target: str) -> bytes:
    # In a target, a no-break space in place of a plain one is a correction.
    return _digest(f"{spelling(source)}\n{unicodedata.normalize('NFC', target)}")
