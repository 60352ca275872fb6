"""Writing records in the order of their ranks, in bounded memory."""

import pickle
from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

import hybrid_mt.selection.portable  # noqa: F401  It lets a Batch pickle.
from hybrid_mt.corpus.records.sinks import Sink, writable
from hybrid_mt.errors import InputError
from hybrid_mt.pools.pool import Part

_HELD_BYTES = 1 << 24


class Sorter:
    """The ranks have no gaps, so equal ranges of them make buckets that each fit in memory."""

    def __init__(self, sink: Sink, spool: IO[bytes]) -> None:
        self._sink, self._spool = sink, spool
        self._held: list[tuple[Any, NDArray[np.int64]]] = []
        self._held_bytes = self._bucket_rows = 0
        self._offsets: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))

    def add(self, part: Part, chosen: NDArray[np.bool_], ranks: NDArray[np.int64]) -> None:
        if places := writable(part.batch, chosen):
            block = self._sink.encode(part.batch, places, {})
            self._held.append((block, ranks[places]))
            self._held_bytes += self._sink.size(block)
        if self._held_bytes >= _HELD_BYTES:
            self._spill()

    def finish(self) -> None:
        self._spill()
        for bucket in sorted(self._offsets):
            for offset in self._offsets[bucket]:
                self._spool.seek(offset)
                self._held.append(pickle.load(self._spool))
            block, ranks = self._joined()
            self._sink.emit(self._sink.take(block, np.argsort(ranks)))

    def _spill(self) -> None:
        if not self._held:
            return
        block, ranks = self._joined()
        self._bucket_rows = self._bucket_rows or len(ranks)
        order = np.argsort(ranks)
        buckets, starts = np.unique(ranks[order] // self._bucket_rows, return_index=True)
        try:
            for bucket, places in zip(buckets.tolist(), np.split(order, starts[1:]), strict=True):
                self._offsets[bucket].append(self._spool.tell())
                pickle.dump((self._sink.take(block, places), ranks[places]), self._spool)
            self._spool.flush()
        except OSError as error:
            advice = "set TMPDIR to a folder with room for the selection"
            raise InputError(f"sorting failed: {error.strerror}; {advice}") from None

    def _joined(self) -> tuple[Any, NDArray[np.int64]]:
        blocks, ranks = zip(*self._held, strict=True)
        self._held, self._held_bytes = [], 0
        return self._sink.join(blocks), np.concatenate(ranks)


@contextmanager
def sorting_into(sink: Sink) -> Iterator[Sorter]:
    with TemporaryFile() as spool:
        sorter = Sorter(sink, spool)
        yield sorter
        sorter.finish()
