"""The pool's order by score, in 8 bytes a line."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

_CHUNK = 1 << 16


class Ranking:
    """Ranks count from 0, and ties go to the earlier line. An infinite score is never ranked."""

    def __init__(self, scores: NDArray[np.float32]) -> None:
        self.scores = scores
        self._size = int(np.count_nonzero(np.isfinite(scores)))
        self._sorted = np.empty(len(scores), np.uint64)
        for start in range(0, len(scores), _CHUNK):
            rows = slice(start, min(start + _CHUNK, len(scores)))
            self._sorted[rows] = self._keys(rows)
        self._sorted.sort()

    def __len__(self) -> int:
        return self._size

    def ranks(self, rows: slice) -> NDArray[np.int64]:
        """At least `len(self)` for a line that is not ranked."""
        return np.searchsorted(self._sorted, self._keys(rows))

    def among_best(self, count: int, rows: slice) -> NDArray[np.bool_]:
        return np.asarray(self._keys(rows) <= self._sorted[count - 1])

    def count_below(self, score: float) -> int:
        return bisect_left(range(len(self)), score, key=self.score_at)

    def row_at(self, rank: int) -> int:
        return int(self._sorted[rank]) & 0xFFFFFFFF

    def best_rows(self, count: int) -> NDArray[np.int64]:
        return (self._sorted[:count] & np.uint64(0xFFFFFFFF)).view(np.int64)

    def score_at(self, rank: int) -> float:
        return float(self.scores[self.row_at(rank)])

    def _keys(self, rows: slice) -> NDArray[np.uint64]:
        """The score's bits, flipped so that they sort as the number does, and then the row."""
        bits = (self.scores[rows] + np.float32(0)).view(np.uint32)  # Adding 0 turns -0 into 0.
        ordered = np.where(bits >> 31, ~bits, bits | np.uint32(1 << 31)).astype(np.uint64)
        numbers = np.arange(rows.start, rows.stop, dtype=np.uint64)
        return np.asarray(ordered << np.uint64(32) | numbers)
