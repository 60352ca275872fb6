"""Lets a beam search write each of a sentence's numbers once and whole, and no other digit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from hybrid_mt.nmt.subwords import END

Written = tuple[int, ...]

MISSING_COST = 8.0  # Banning the end until all is out would make a weak model ramble.


class Number(NamedTuple):
    ids: tuple[int, ...]  # Its digits, and then any unit.
    position: int  # Of its first digit in the source.


class Progress(NamedTuple):
    starts: dict[int, int]  # Where each number that was begun stands in the translation.
    owed: tuple[int, ...] = ()  # The rest of the last one.
    just_ended: bool = False


class NumberGuard:
    """Serves one search of one sentence."""

    def __init__(self, numbers: Sequence[Number], digits: Sequence[int]) -> None:
        self.numbers, self.digits = numbers, digits
        self._progress = {Written(): Progress({})}
        self._offers: dict[Written, dict[int, int]] = {}  # The number that each digit would begin.

    def constrain(
        self,
        alive: Sequence[Written | None],
        scores: Tensor,
        digit_scores: Tensor,
        attention: Tensor,
    ) -> None:
        """The tensors have a row for each hypothesis. In `scores`, all digits are banned so far."""
        for row, ids in enumerate(alive):
            if ids is None:
                continue
            starts, owed, just_ended = self._progress_of(ids)
            if owed:
                scores[row] = -math.inf
                scores[row, owed[0]] = 0
            elif waiting := [at for at in range(len(self.numbers)) if at not in starts]:
                scores[row, END] -= MISSING_COST * len(waiting)
                if not just_ended:
                    self._offer(ids, waiting, scores[row], digit_scores[row], attention[row])

    def written(self, ids: Written) -> tuple[tuple[int, int, int], ...]:
        """Which numbers a hypothesis holds, each with its start and its end."""
        starts = self._progress_of(ids).starts.items()
        return tuple((at, start, start + len(self.numbers[at].ids)) for at, start in starts)

    def _progress_of(self, ids: Written) -> Progress:
        """Of a hypothesis whose parent was constrained."""
        if ids not in self._progress:
            starts, owed, _ = self._progress[ids[:-1]]
            if not owed and (begun := self._offers.get(ids[:-1], {}).get(ids[-1])) is not None:
                starts, owed = starts | {begun: len(ids) - 1}, self.numbers[begun].ids
            self._progress[ids] = Progress(starts, owed[1:], len(owed) == 1)
        return self._progress[ids]

    def _offer(
        self,
        ids: Written,
        waiting: list[int],
        scores: Tensor,
        digit_scores: Tensor,
        attention: Tensor,
    ) -> None:
        weights = attention.tolist()
        waiting.sort(key=lambda at: weights[self.numbers[at].position])
        offers = self._offers[ids] = {self.numbers[at].ids[0]: at for at in waiting}
        # A digit that begins no number counts for the number that the network is looking at.
        *others, (likeliest, _) = sorted(offers.items(), key=lambda offer: waiting.index(offer[1]))
        rest = digit_scores.clone()
        for digit, _ in others:
            scores[digit] = rest[self.digits.index(digit)]
            rest[self.digits.index(digit)] = -math.inf
        scores[likeliest] = rest.logsumexp(0)
