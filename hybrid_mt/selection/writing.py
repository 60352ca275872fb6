"""The last pass over the pool, which deals its lines out."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.errors import InputError

_ROWS_AT_ONCE = 1024


def write_batch(batch: Batch, streams: Sequence[BinaryIO]) -> None:
    for stream, side in zip(streams, batch.sides, strict=True):
        stream.write(bytes(side))


class SortedWriter:
    """Takes pairs in any order. SQLite sorts them in temporary files, in bounded memory."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE pairs (rank INTEGER, sides TEXT)")

    def add(self, batch: Batch, ranks: NDArray[np.int64]) -> None:
        rows = zip(ranks.tolist(), map("\n".join, batch.rows()), strict=True)
        self._database.executemany("INSERT INTO pairs VALUES (?, ?)", rows)

    def write(self, streams: Sequence[BinaryIO]) -> None:
        cursor = self._database.execute("SELECT sides FROM pairs ORDER BY rank")
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            sides = zip(*(pair.split("\n") for (pair,) in rows), strict=True)
            for stream, lines in zip(streams, sides, strict=True):
                stream.write(("\n".join(lines) + "\n").encode())


@contextmanager
def sorted_writer(streams: Sequence[BinaryIO]) -> Iterator[SortedWriter]:
    try:
        with closing(sqlite3.connect("")) as database:
            writer = SortedWriter(database)
            yield writer
            writer.write(streams)
    except sqlite3.OperationalError as error:
        advice = "set TMPDIR to a folder with room for twice the selection"
        raise InputError(f"sorting failed: {error}; {advice}") from None
