"""Sampling a stream in bounded memory."""

import math
from array import array
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt._native import Lines
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.pools.words import word_counts

_SLACK = 1.25


class Drawn(NamedTuple):
    batch: Batch
    priorities: NDArray[np.float64]
    words: NDArray[np.int64]
    labels: NDArray[np.int64]


class Reservoir:
    """Keeps the pairs of lowest priority, until their words reach a budget.

    Of pairs with equal priority only the first stays. How the stream is cut does not matter.
    """

    def __init__(self, budget: int) -> None:
        self.bar = math.inf  # Every pair offered with a priority below it is held.
        self._budget = budget
        self._clear()

    def offer(self, batch: Batch, priorities: NDArray[np.float64]) -> None:
        self.add(self.sift(batch, priorities))

    def sift(
        self, batch: Batch, priorities: NDArray[np.float64], labels: NDArray[np.int64] | None = None
    ) -> Drawn:
        """The slow half of `offer`, which any thread may do ahead of `add`."""
        labels = np.zeros(len(batch), np.int64) if labels is None else labels
        wanted = priorities < self.bar
        batch = batch.where(wanted)
        return Drawn(batch, priorities[wanted], word_counts(batch), labels[wanted])

    def add(self, sifted: Drawn) -> None:
        wanted = sifted.priorities < self.bar  # It may have fallen since.
        batch, priorities, words, labels = sifted
        self._hold(Drawn(batch.where(wanted), priorities[wanted], words[wanted], labels[wanted]))
        if self._words > _SLACK * self._budget:
            self._hold(self.drain())

    def drain(self) -> Drawn:
        """Gives up the pairs held, by rising priority. Something must have been offered."""
        whole = Batch(self._sides)
        priorities, words, labels = map(np.asarray, self._columns)
        self._clear()
        _, rows = np.unique(priorities, return_index=True)
        # At least two, so that even a tiny budget can be shared between two samples.
        size = max(2, int(np.searchsorted(np.cumsum(words[rows]), self._budget)) + 1)
        if size < len(rows):
            self.bar, rows = float(priorities[rows[size]]), rows[:size]
        return Drawn(whole.take(rows), priorities[rows], words[rows], labels[rows])

    def _clear(self) -> None:
        # A few growing buffers: many small pieces would fragment the heap as the stream goes on.
        self._sides: tuple[Lines, ...] = ()
        self._columns: list[array[Any]] = [array("d"), array("q"), array("q")]
        self._words = 0

    def _hold(self, drawn: Drawn) -> None:
        self._sides = self._sides or tuple(Lines() for _ in drawn.batch.sides)
        for held, lines in zip(self._sides, drawn.batch.sides, strict=True):
            held.extend(lines)
        for column, values in zip(self._columns, drawn[1:], strict=True):
            column.frombytes(values.astype(column.typecode, copy=False).tobytes())
        self._words += int(drawn.words.sum())
