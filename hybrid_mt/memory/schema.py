"""The store's tables, and how those of version 1 become them."""

import sqlite3

from hybrid_mt.memory.row import stored_shape

VERSION = 2

# `sources` has one row for all pairs whose sources have the same lower-cased words. Of its pairs,
# the one with the largest `since` is the newest, and then the one with the largest id.
# `state.mark` changes with every write.
_VERSION_1 = """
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
"""
# The columns that version 2 adds to `pairs`, each with its type and its value in an old row.
_COLUMNS = {
    "format": ("TEXT NOT NULL", "'text'"),
    "context": ("TEXT", "NULL"),
    "date": ("INTEGER", "NULL"),
    "since": ("INTEGER NOT NULL", "0"),
    "origin": ("TEXT", "NULL"),
    "correction": ("INTEGER NOT NULL", "0"),
    "details": ("TEXT", "NULL"),
    "shape": ("INTEGER", "NULL"),
}
_INDEXES = {
    "pairs_by_age": "(source_id, since)",
    "pairs_by_context": "(source_id, context) WHERE context IS NOT NULL",
    "pairs_by_shape": "(shape, since) WHERE shape IS NOT NULL",
    "corrected_pairs": "(id) WHERE correction",
    "blank_pairs": "(id) WHERE target = ''",
}
_IS_CORRECTION = "digest IN (SELECT digest FROM corrections)"


def create(db: sqlite3.Connection) -> None:
    db.executescript(_VERSION_1)
    with db:
        db.execute("BEGIN IMMEDIATE")
        upgrade(db, 0)


def upgrade(db: sqlite3.Connection, last_change: int) -> None:
    """For one transaction. It only adds, so that version 1 can still read the result.

    Version 1 kept no dates. Its corrections count from `last_change`, and so do the translations
    that were added after them.
    """
    if _is_old(db):
        for name, (kind, default) in _COLUMNS.items():
            db.execute(f"ALTER TABLE pairs ADD COLUMN {name} {kind} DEFAULT {default}")
        db.execute(f"PRAGMA user_version = {VERSION}")
    db.create_function("shape_of", 1, stored_shape)
    db.execute("UPDATE pairs SET shape = shape_of(source) WHERE source GLOB '*[0-9%{<$]*'")
    for name, columns in _INDEXES.items():
        db.execute(f"CREATE INDEX IF NOT EXISTS {name} ON pairs {columns}")
    if _has_corrections(db):
        db.execute(f"UPDATE pairs SET correction = 1 WHERE {_IS_CORRECTION}")
        later = "SELECT b.id FROM pairs a JOIN pairs b USING (source_id) WHERE a.correction"
        query = f"UPDATE pairs SET since = ? WHERE id IN ({later} AND b.id >= a.id)"
        db.execute(query, [last_change])
    db.execute("DROP INDEX IF EXISTS pairs_by_source")


def view_as_new(db: sqlite3.Connection) -> bool:
    """Lets this connection read a store that it may not upgrade. Returns whether it was old."""
    if not _is_old(db):
        return False
    values = {name: default for name, (_, default) in _COLUMNS.items()}
    values |= {"correction": _IS_CORRECTION} if _has_corrections(db) else {}
    added = ", ".join(f"{value} AS {name}" for name, value in values.items())
    old = "id, digest, source_id, source, target"
    db.execute(f"CREATE TEMP VIEW pairs AS SELECT {old}, {added} FROM main.pairs")
    return True


def _is_old(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA user_version").fetchone()[0] < VERSION)


def _has_corrections(db: sqlite3.Connection) -> bool:
    """Version 1 made the table with the first correction."""
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = 'corrections'").fetchall())
