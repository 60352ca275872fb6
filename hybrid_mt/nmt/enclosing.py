"""Where a pair of codes belongs in a translation, by the network's attention."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_DIAGONAL_PULL = 2.0  # It decides where a weak network attends to everything alike.
_CERTAIN = 1000.0


class Word(NamedTuple):
    """A word, a mark or a code of the translation."""

    start: int  # In subwords, as is the next.
    end: int
    is_mark: bool
    pairs: frozenset[int | None] | None  # For a code: the pairs that enclose it in the source.


class Pair(NamedTuple):
    number: int | None
    start: int  # In the source's subwords, as is the next.
    end: int
    parent: int | None
    ends_in_marks: tuple[bool, bool]


def enclosed_words(
    pairs: Sequence[Pair], words: Sequence[Word], attention: NDArray[np.float32]
) -> dict[int | None, tuple[int, int]] | None:
    """Each pair's range of words, or None if one finds no room. Outer pairs must come first."""
    rows, columns = (np.linspace(0, 1, size) for size in attention.shape)
    weights = attention * np.exp(-_DIAGONAL_PULL * abs(rows[:, None] - columns))
    by_word = np.array([weights[word.start : word.end].sum(0) for word in words])
    by_word /= by_word.sum(1, keepdims=True) + 1e-12
    owners: list[int | None] = [None] * len(words)  # The innermost pair so far.
    ranges = {}
    for pair in pairs:
        gains = (by_word[:, pair.start : pair.end].sum(1) - 0.4).tolist()
        for at, word in enumerate(words):
            if word.pairs is not None:
                gains[at] = _CERTAIN if pair.number in word.pairs else -_CERTAIN
        if not (best := _best_range(pair, words, gains, owners)):
            return None
        start, end = ranges[pair.number] = best
        owners[start:end] = [pair.number] * (end - start)
    return ranges


def _best_range(
    pair: Pair, words: Sequence[Word], gains: Sequence[float], owners: Sequence[int | None]
) -> tuple[int, int] | None:
    best, best_gain = None, -np.inf
    for start in range(len(words)):
        if words[start].is_mark and not pair.ends_in_marks[0]:
            continue
        gain = 0.0
        for last in range(start, len(words)):
            if owners[last] != pair.parent:
                break
            gain += gains[last]
            if gain > best_gain and (pair.ends_in_marks[1] or not words[last].is_mark):
                best, best_gain = (start, last + 1), gain
    return best
