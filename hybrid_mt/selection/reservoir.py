"""Sampling a stream in bounded memory."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch

_SLACK = 1.25


class Drawn(NamedTuple):
    batch: Batch
    priorities: NDArray[np.float64]
    weights: NDArray[np.int64]
    labels: NDArray[np.int64]


class Reservoir:
    """Keeps the pairs of lowest priority, until their weights reach a budget.

    Of pairs with equal priority only the first stays. How the stream is cut does not matter.
    """

    def __init__(
        self, budget: int, weigh: Callable[[Batch], NDArray[np.int64]], bar: float = math.inf
    ) -> None:
        self.bar = bar  # Every pair offered with a priority below it is held.
        self._budget, self._weigh = budget, weigh
        self._parts: list[Drawn] = []
        self._weight = 0

    def offer(
        self, batch: Batch, priorities: NDArray[np.float64], labels: NDArray[np.int64]
    ) -> None:
        wanted = priorities < self.bar
        if wanted.any() or not self._parts:
            batch = batch.where(wanted)
            self._parts.append(Drawn(batch, priorities[wanted], self._weigh(batch), labels[wanted]))
            self._weight += int(self._parts[-1].weights.sum())
        if self._weight > _SLACK * self._budget:
            self.drawn()

    def drawn(self) -> Drawn:
        """The pairs held, by rising priority. Something must have been offered."""
        batches, *columns = zip(*self._parts, strict=True)
        whole = Batch.join(batches, len(batches[0].sides))
        self._parts.clear()
        del batches
        priorities, weights, labels = map(np.concatenate, columns)
        _, rows = np.unique(priorities, return_index=True)
        # At least two, so that even a tiny budget can be shared between two samples.
        size = max(2, int(np.searchsorted(np.cumsum(weights[rows]), self._budget)) + 1)
        if size < len(rows):
            self.bar, rows = float(priorities[rows[size]]), rows[:size]
        self._parts = [Drawn(whole.take(rows), priorities[rows], weights[rows], labels[rows])]
        self._weight = int(weights[rows].sum())
        return self._parts[0]
