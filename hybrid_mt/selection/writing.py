"""The last pass over the pool, which deals its lines out."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.corpus.writing import CorpusWriter
from hybrid_mt.errors import InputError
from hybrid_mt.pools.pool import Part, Pool
from hybrid_mt.selection.outputs import Streams
from hybrid_mt.selection.ranking import Ranking


def deal(
    pool: Pool,
    ranking: Ranking,
    count: int,
    dropped: NDArray[np.bool_] | None,
    streams: Streams,
    sort: bool,
    watchers: Sequence[Callable[[Part, NDArray[np.bool_]], None]],
) -> None:
    """Keeps the `count` best. Each watcher sees every part, and which of its lines were kept."""
    with _sorted_writer(streams.kept) if sort and streams.kept else nullcontext() as sorter:
        for part in pool.parts("Writing the selection"):
            kept = ranking.among_best(count, part.rows)
            if sorter:
                sorter.add(part.batch.where(kept), ranking.ranks(part.rows)[kept])
            elif streams.kept:
                _write(part.batch.where(kept), streams.kept)
            if streams.rest:
                gone = kept if dropped is None else kept | dropped[part.rows]
                _write(part.batch.where(~gone), streams.rest)
            for see in watchers:
                see(part, kept)


def _write(batch: Batch, writer: CorpusWriter) -> None:
    if writer.holds_both_sides:
        writer.write(batch.rows())
        return
    for stream, side in zip(writer.streams, batch.sides, strict=True):
        stream.write(bytes(side))


class _SortedWriter:
    """Takes pairs in any order. SQLite sorts them in temporary files, in bounded memory."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE pairs (rank INTEGER, sides TEXT)")

    def add(self, batch: Batch, ranks: NDArray[np.int64]) -> None:
        rows = zip(ranks.tolist(), map("\n".join, batch.rows()), strict=True)
        self._database.executemany("INSERT INTO pairs VALUES (?, ?)", rows)

    def write(self, out: CorpusWriter) -> None:
        cursor = self._database.execute("SELECT sides FROM pairs ORDER BY rank")
        out.write(pair.split("\n") for (pair,) in cursor)


@contextmanager
def _sorted_writer(out: CorpusWriter) -> Iterator[_SortedWriter]:
    try:
        with closing(sqlite3.connect("")) as database:
            writer = _SortedWriter(database)
            yield writer
            writer.write(out)
    except sqlite3.OperationalError as error:
        advice = "set TMPDIR to a folder with room for twice the selection"
        raise InputError(f"sorting failed: {error}; {advice}") from None
