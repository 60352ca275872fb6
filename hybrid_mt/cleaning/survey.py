"""What one reading of a corpus keeps for cleaning: a random sample, and every pair's lengths."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.pools.reservoir import Reservoir

SAMPLE_WORDS = 3_000_000

_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Sample(NamedTuple):
    batch: Batch  # In the corpus's order, with no pair twice.
    rows: NDArray[np.int64]  # Among the pairs that were added.


class Survey:
    def __init__(self, seed: int, words: int = SAMPLE_WORDS) -> None:
        self._seed, self._reservoir = np.uint64(seed), Reservoir(words)
        self._lengths, self._count = bytearray(), 0

    def __len__(self) -> int:
        return self._count

    def add(self, batch: Batch) -> None:
        lots = (_native.exact_fingerprints(batch.sides) ^ self._seed) * _MIXER / 2.0**64
        rows = np.arange(len(self), len(self) + len(batch))
        self._reservoir.add(self._reservoir.sift(batch, lots, rows))
        self._count += len(batch)
        sizes = np.stack([side.sizes() for side in batch.sides], axis=1)
        self._lengths += np.minimum(sizes, 2**16 - 1).astype(np.uint16).tobytes()

    @property
    def lengths(self) -> NDArray[np.uint16]:
        """In bytes, with a row for each pair."""
        return np.frombuffer(self._lengths, np.uint16).reshape(self._count, -1)

    @cached_property
    def sample(self) -> Sample:
        """Once all is added. Something must have been."""
        drawn = self._reservoir.drain()
        order = np.argsort(drawn.labels)
        return Sample(drawn.batch.take(order), drawn.labels[order])
