"""Grouping pairs of like length, so that little of a batch is padding."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.nmt.subwords import IdPair

Numbers = NDArray[np.int64]


def by_length(
    lengths: Numbers, subwords: int, pairs: int, random: np.random.Generator | None = None
) -> Iterator[Numbers]:
    """Batches of row numbers, shortest first. `lengths` holds a source and a target per row."""
    ties = random.random(len(lengths)) if random else np.arange(len(lengths))
    longer = lengths.max(axis=1)
    order = np.lexsort((ties, lengths[:, 1] > lengths[:, 0], longer))
    start = 0
    for end, length in enumerate(longer[order].tolist()):
        size = end - start
        if size and (size == pairs or (size + 1) * (length + 1) > subwords):
            yield order[start:end]
            start = end
    yield order[start:]


def in_batches(pairs: Sequence[IdPair], subwords: int) -> Iterator[list[IdPair]]:
    lengths = np.array([list(map(len, pair)) for pair in pairs])
    return ([pairs[row] for row in rows] for rows in by_length(lengths, subwords, len(pairs)))
