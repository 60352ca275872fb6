"""Sampling a stream in bounded memory."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.selection.words import word_counts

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
        self._parts: list[Drawn] = []
        self._words = 0

    def offer(
        self, batch: Batch, priorities: NDArray[np.float64], labels: NDArray[np.int64] | None = None
    ) -> None:
        labels = np.zeros(len(batch), np.int64) if labels is None else labels
        wanted = priorities < self.bar
        if wanted.any() or not self._parts:
            batch = batch.where(wanted)
            self._parts.append(Drawn(batch, priorities[wanted], word_counts(batch), labels[wanted]))
            self._words += int(self._parts[-1].words.sum())
        if self._words > _SLACK * self._budget:
            held = self.drain()
            self._parts, self._words = [held], int(held.words.sum())

    def drain(self) -> Drawn:
        """Gives up the pairs held, by rising priority. Something must have been offered."""
        batches, *columns = zip(*self._parts, strict=True)
        whole = Batch.join(batches, len(batches[0].sides))
        self._parts.clear()
        del batches
        priorities, words, labels = map(np.concatenate, columns)
        _, rows = np.unique(priorities, return_index=True)
        # At least two, so that even a tiny budget can be shared between two samples.
        size = max(2, int(np.searchsorted(np.cumsum(words[rows]), self._budget)) + 1)
        if size < len(rows):
            self.bar, rows = float(priorities[rows[size]]), rows[:size]
        return Drawn(whole.take(rows), priorities[rows], words[rows], labels[rows])
