"""Documents and the work on them, as plain SQL and JSON."""

import json
import secrets
import sqlite3
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from hybrid_mt.documents.kinds import KINDS
from hybrid_mt.server.editor import limits
from hybrid_mt.server.editor.tags import Parts
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.state import Database
from hybrid_mt.server.terms import Languages
from hybrid_mt.server.uploads import Document

# A segment whose place is negative holds work for a source that the file no longer yields.
SCHEMA = """
CREATE TABLE IF NOT EXISTS documents (
    id TEXT PRIMARY KEY, name TEXT, kind TEXT, source TEXT, target TEXT, changed REAL
);
CREATE TABLE IF NOT EXISTS files (
    document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE, content BLOB
);
CREATE TABLE IF NOT EXISTS segments (
    document TEXT REFERENCES documents ON DELETE CASCADE, place INTEGER, source TEXT,
    state TEXT DEFAULT 'draft', text TEXT, taught TEXT, draft TEXT,
    PRIMARY KEY (document, place)
);
CREATE INDEX IF NOT EXISTS states ON segments (document, state, place);
"""
_SUMMARY = """
SELECT id, name, kind, source, target, changed,
    (SELECT count(*) FROM segments WHERE document = id AND place >= 0),
    (SELECT count(*) FROM segments WHERE document = id AND place >= 0
        AND state IN ('confirmed', 'repeat'))
FROM documents
"""
_WORK = "SELECT place, state, text, taught, draft FROM segments WHERE document = ? AND place >= 0"


class Summary(NamedTuple):
    id: str
    name: str
    kind: str
    source: str
    target: str
    changed: float  # In seconds since 1970.
    total: int
    confirmed: int


class Work(NamedTuple):
    place: int
    state: str  # draft, edited, confirmed, or repeat, which is confirmed through another segment.
    text: Parts | None  # The translator's.
    taught: Parts | None  # What this segment added to the memory.
    draft: dict[str, Any] | None


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    def summaries(self) -> list[Summary]:
        return [Summary(*own) for own in self._database.rows(f"{_SUMMARY} ORDER BY changed DESC")]

    def summary(self, id: str) -> Summary:
        return Summary(*_only(self._database.rows(f"{_SUMMARY} WHERE id = ?", id)))

    def file(self, id: str) -> tuple[Document, Languages]:
        columns = "name, kind, content, source, target"
        query = f"SELECT {columns} FROM documents JOIN files ON document = id WHERE id = ?"
        name, kind, content, source, target = _only(self._database.rows(query, id))
        return Document(name, KINDS[kind], content), (source, target)

    def add(self, document: Document, languages: Languages, keys: Sequence[str]) -> str:
        id, advice = secrets.token_hex(8), "delete one first"
        with self._database.transaction() as db:
            count, size = db.execute(
                "SELECT count(*), total(length(content)) FROM files"
            ).fetchone()
            if count >= limits.MOST_DOCUMENTS:
                raise Refusal(409, f"the server keeps at most {count} documents; {advice}")
            if size + len(document.content) > limits.MOST_STORED_BYTES:
                most = limits.MOST_STORED_BYTES // 10**6
                raise Refusal(409, f"the server keeps at most {most:,} MB of documents; {advice}")
            about = id, document.name, document.kind.name, *languages, time.time()
            db.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)", about)
            db.execute("INSERT INTO files VALUES (?, ?)", (id, document.content))
            db.executemany(
                "INSERT INTO segments (document, place, source) VALUES (?, ?, ?)",
                ((id, *own) for own in enumerate(keys)),
            )
        return id

    def delete(self, id: str) -> None:
        with self._database.transaction() as db:
            _only(db.execute("DELETE FROM documents WHERE id = ? RETURNING id", (id,)).fetchall())
        self._database.rows("PRAGMA wal_checkpoint(TRUNCATE)")  # The log still has its text.

    def keys(self, id: str) -> list[str]:
        query = "SELECT source FROM segments WHERE document = ? AND place >= 0 ORDER BY place"
        return [key for (key,) in self._database.rows(query, id)]

    def rearrange(self, id: str, keys: Sequence[str]) -> None:
        """For a file that is now cut in another way. Work goes to the segment with its source."""
        query = "SELECT source, state, text, taught, draft FROM segments WHERE document = ?"
        with self._database.transaction() as db:
            stored = defaultdict[str, deque[Any]](deque)
            for row in db.execute(f"{query} ORDER BY place < 0, abs(place)", (id,)):
                stored[row[0]].append(row)
            rows = [
                (place, *(stored[key].popleft() if stored[key] else (key, "draft", *[None] * 3)))
                for place, key in enumerate(keys)
            ]
            left = (row for own in stored.values() for row in own if row[1] != "draft")
            rows += ((-number, *row) for number, row in enumerate(left, 1))
            db.execute("DELETE FROM segments WHERE document = ?", (id,))
            db.executemany(
                "INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?, ?)", ((id, *own) for own in rows)
            )

    def work(self, id: str, places: Sequence[int] | None = None) -> list[Work]:
        if places is None:
            rows = self._database.rows(f"{_WORK} ORDER BY place", id)
        else:
            among = "place IN (SELECT value FROM json_each(?))"
            rows = self._database.rows(f"{_WORK} AND {among} ORDER BY place", id, _json(places))
        if not rows:
            self.summary(id)  # It may have been deleted meanwhile.
        return [Work(*row[:2], *(own and json.loads(own) for own in row[2:])) for row in rows]

    def edits(self, id: str) -> list[Work]:
        query = "SELECT place FROM segments WHERE document = ? AND state != 'draft'"
        return self.work(id, [place for (place,) in self._database.rows(query, id)])

    def save(self, id: str, works: Iterable[Work]) -> None:
        """All but their drafts, which another thread may be renewing."""
        rows = ((own.state, _json(own.text), _json(own.taught), id, own.place) for own in works)
        with self._database.transaction() as db:
            _update(db, "state = ?, text = ?, taught = ?", rows)
            db.execute("UPDATE documents SET changed = ? WHERE id = ?", (time.time(), id))

    def save_drafts(self, id: str, drafts: dict[int, dict[str, Any]]) -> None:
        with self._database.transaction() as db:
            _update(db, "draft = ?", ((_json(own), id, place) for place, own in drafts.items()))


def _update(db: sqlite3.Connection, columns: str, rows: Iterable[Sequence[object]]) -> None:
    db.executemany(f"UPDATE segments SET {columns} WHERE document = ? AND place = ?", rows)


def _json(value: object) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False)


def _only(rows: list[Any]) -> Any:
    if not rows:
        raise Refusal(404, "there is no such document; it may have been deleted")
    return rows[0]
