"""How much of the pool to keep, by the perplexity of its best shares (after Rousseau 2013)."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from hybrid_mt.pools.pool import Pool
from hybrid_mt.runtime.progress import progress
from hybrid_mt.selection.perplexity import Curve, Judge
from hybrid_mt.selection.plateau import Plateau
from hybrid_mt.selection.ranking import Ranking
from hybrid_mt.selection.settings import Keep

_FIRST_HALVINGS = 6
_NARROWEST_GAP = 1.25  # The ratio of its ends.
_HEAVY_GAP = 0.15  # Its share of the weight.
_LIGHT_GAP = 0.005
_USUAL_TRIALS = 18


@dataclass(frozen=True)
class Cut:
    count: int
    curve: dict[int, float] = field(default_factory=dict)  # Perplexity by number of lines.
    exact_up_to: int = 0  # Beyond it, the curve is estimated from samples.

    def perplexities(self) -> tuple[float, float] | tuple[None, None]:
        """Of the pool, and of the selection."""
        return (self.curve[max(self.curve)], self.curve[self.count]) if self.curve else (None, None)


def choose_cut(
    pool: Pool, ranking: Ranking, keep: Keep, judge: Judge | None, *, with_curve: bool
) -> Cut:
    count = keep.of(len(ranking))
    if judge is None or not (keep.is_auto or with_curve):
        return Cut(count)
    perplexities = Curve(judge, pool, ranking)
    curve = search(perplexities, len(ranking))
    if keep.is_auto:
        count = Plateau(curve).middle()
    (curve[count],) = perplexities([count])
    return Cut(count, curve, perplexities.exact_up_to)


def search(perplexities: Callable[[list[int]], Iterable[float]], size: int) -> dict[int, float]:
    """The perplexity of each number of lines that was tried."""
    curve: dict[int, float] = {}
    waiting = sorted({math.ceil(size / 2**halvings) for halvings in range(_FIRST_HALVINGS + 1)})
    with progress("Finding the cut-off") as report:
        while waiting:
            for count, perplexity in zip(waiting, perplexities(waiting), strict=True):
                curve[count] = perplexity
                report(min(1, len(curve) / _USUAL_TRIALS))
            waiting = sorted(_worth_trying(curve) - curve.keys())
    return dict(sorted(curve.items()))


def _worth_trying(curve: dict[int, float]) -> set[int]:
    """The middle of each gap that matters, and half the smallest count if that may matter."""
    counts, plateau = sorted(curve), Plateau(curve)
    best, smallest = min(counts, key=curve.__getitem__), counts[0]
    wanted = {
        round(math.sqrt(low * high))
        for low, high in pairwise(counts)
        if high > _NARROWEST_GAP * low
        and (best in (low, high) or plateau.share_between(low, high) > _HEAVY_GAP)
    }
    if plateau.share_between(smallest, 2 * smallest) > _LIGHT_GAP:
        wanted.add(math.ceil(smallest / 2))
    return wanted
