"""Uploaded glossaries. Its methods use the disk, so they are not for the event loop."""

import sqlite3
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.glossary.term import Term, plain_status
from hybrid_mt.glossary.words import WORD
from hybrid_mt.server.deepl.dictionaries import Dictionary, as_tsv, from_tsv
from hybrid_mt.server.engine import Engine
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.state import StateFolder
from hybrid_mt.server.terms import Languages
from hybrid_mt.text.identifying import usual_code

# docs/serving.md states these. Weblate expects room for 1,000 glossaries.
MOST_GLOSSARIES = 1000
MOST_DICTIONARY_BYTES = 1_000_000

_INDEXED_GLOSSARIES = 8
_QUOTA_EXCEEDED = 456
# Each change gives a dictionary a revision that was never used before.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS glossaries (id TEXT PRIMARY KEY, name TEXT, created TEXT);
CREATE TABLE IF NOT EXISTS dictionaries (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    glossary TEXT REFERENCES glossaries ON DELETE CASCADE,
    source TEXT, target TEXT, size INTEGER, entries TEXT,
    UNIQUE (glossary, source, target)
);
"""
_SUMMARIES = """
SELECT id, name, created, source, target, size, revision
FROM glossaries LEFT JOIN dictionaries ON glossary = id {} ORDER BY created, id, source, target
"""
_ONE_DICTIONARY = "FROM dictionaries WHERE (glossary, source, target) = (?, ?, ?)"


class StoredDictionary(NamedTuple):
    glossary: str
    languages: Languages
    size: int
    revision: int


class StoredGlossary(NamedTuple):
    id: str
    name: str
    created: str
    dictionaries: list[StoredDictionary]


class GlossaryStore:
    def __init__(self, state: StateFolder) -> None:
        self._db = state.database("glossaries", _SCHEMA)
        self._indexed = lru_cache(_INDEXED_GLOSSARIES)(self._index)

    def listed(self) -> list[StoredGlossary]:
        return self._summaries("")

    def find(self, id: str) -> StoredGlossary:
        if not (found := self._summaries("WHERE id = ?", id)):
            raise Refusal(404, "there is no glossary with that id")
        return found[0]

    def entries(self, id: str, languages: Languages) -> str:
        """As TSV."""
        if not (rows := self._db.rows(f"SELECT entries {_ONE_DICTIONARY}", id, *languages)):
            self.find(id)
            raise Refusal(404, "this glossary has no dictionary for those languages")
        return str(rows[0][0])

    def create(self, name: str, dictionaries: Sequence[Dictionary]) -> StoredGlossary:
        id, now = str(uuid.uuid4()), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        with self._db.transaction() as db:
            if db.execute("SELECT count(*) FROM glossaries").fetchone()[0] >= MOST_GLOSSARIES:
                cause = f"this server keeps at most {MOST_GLOSSARIES:,} glossaries; delete one"
                raise Refusal(_QUOTA_EXCEEDED, cause)
            db.execute("INSERT INTO glossaries VALUES (?, ?, ?)", (id, name, now))
            for own in dictionaries:
                _write(db, id, own)
            return self.find(id)

    def edit(self, id: str, name: str | None, additions: Sequence[Dictionary]) -> StoredGlossary:
        """A new entry takes the place of an old one with its term."""
        with self._db.transaction() as db:
            glossary = self.find(id)
            db.execute("UPDATE glossaries SET name = ? WHERE id = ?", (name or glossary.name, id))
            for languages, entries in additions:
                if any(own.languages == languages for own in glossary.dictionaries):
                    entries = from_tsv(self.entries(id, languages)) | entries
                _write(db, id, Dictionary(languages, entries))
            return self.find(id)

    def replace_dictionary(self, id: str, dictionary: Dictionary) -> None:
        with self._db.transaction() as db:
            self.find(id)
            _write(db, id, dictionary)

    def delete_dictionary(self, id: str, languages: Languages) -> None:
        with self._db.transaction() as db:
            self.entries(id, languages)
            db.execute(f"DELETE {_ONE_DICTIONARY}", (id, *languages))

    def delete(self, id: str) -> None:
        with self._db.transaction() as db:
            self.find(id)
            db.execute("DELETE FROM glossaries WHERE id = ?", (id,))

    def combined(self, ids: Sequence[str], engine: Engine) -> Glossary:
        """With the engine's own terms. Of two entries for a term, the first glossary's counts."""
        dictionaries = tuple(self._dictionary(id, engine.languages) for id in ids)
        return self._indexed(dictionaries, engine, engine.terms.glossary)

    def _dictionary(self, id: str, languages: Languages) -> StoredDictionary:
        for own in self.find(id).dictionaries:
            if list(map(usual_code, own.languages)) == list(map(usual_code, languages)):
                return own
        raise Refusal(400, f"the glossary has no dictionary from {' into '.join(languages)}")

    def _index(
        self, dictionaries: tuple[StoredDictionary, ...], engine: Engine, _: Glossary | None
    ) -> Glossary:
        """The last argument tells the cache when the engine's terms change."""
        entries: dict[str, str] = {}
        for own in reversed(dictionaries):
            entries |= from_tsv(self.entries(own.glossary, own.languages))
        # Weblate sends its whole glossary, so one entry such as "→" must not fail every request.
        usable = (own for own in entries.items() if all(map(WORD.search, own)))
        return engine.terms.overruled_by([Term(*own, plain_status(*own)) for own in usable])

    def _summaries(self, condition: str, *values: str) -> list[StoredGlossary]:
        rows = self._db.rows(_SUMMARIES.format(condition), *values)
        return [
            StoredGlossary(
                id, name, created, [StoredDictionary(id, r[3:5], *r[5:]) for r in own if r[3]]
            )
            for (id, name, created), own in groupby(rows, lambda row: row[:3])
        ]


def _write(db: sqlite3.Connection, id: str, dictionary: Dictionary) -> None:
    text = as_tsv(dictionary.entries)
    if len(text.encode()) > MOST_DICTIONARY_BYTES:
        raise Refusal(413, f"a dictionary may have at most {MOST_DICTIONARY_BYTES // 10**6} MB")
    db.execute(
        "REPLACE INTO dictionaries VALUES (NULL, ?, ?, ?, ?, ?)",
        (id, *dictionary.languages, len(dictionary.entries), text),
    )
