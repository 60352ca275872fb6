"""A batch of pairs, split into words once for all the checks."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.pools.words import in_words, splitter

_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Pairs:
    text: Batch

    @classmethod
    def of(cls, sources: Iterable[str], targets: Iterable[str]) -> Self:
        texts = ("".join(f"{line}\n" for line in side) for side in (sources, targets))
        return cls(Batch(tuple(map(_native.Lines, texts))))

    def __len__(self) -> int:
        return len(self.text)

    def take(self, rows: NDArray[np.int64]) -> Self:
        return type(self)(self.text.take(rows))

    def where(self, chosen: NDArray[np.bool_]) -> Self:
        return self if chosen.all() else self.take(np.flatnonzero(chosen))

    @cached_property
    def words(self) -> tuple[_native.WordLines, ...]:
        return tuple(_native.WordLines(splitter(), side) for side in in_words(self.text).sides)

    @cached_property
    def side_keys(self) -> tuple[NDArray[np.uint64], ...]:
        """Equal for lines that differ only in case, accents, punctuation or an item's number."""
        return tuple(side.keys() for side in self.words)

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        """Equal for near duplicates. The punctuation of a short line counts."""
        keys = np.zeros(len(self), np.uint64)
        for part in (*self.side_keys, *(side.punctuation() for side in self.words)):
            keys = ((keys ^ (keys >> np.uint64(32))) + part) * _MIXER
        return keys
