"""The search for the share of the pool with the lowest perplexity, after XenC (Rousseau 2013)."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from hybrid_mt.pools.pool import Pool
from hybrid_mt.runtime.progress import progress
from hybrid_mt.selection.perplexity import Curve, Judge
from hybrid_mt.selection.ranking import Ranking
from hybrid_mt.selection.settings import Keep

_FIRST_PERCENTAGES = (2, 4, 6, 8, 10, 20, 30, 40, 50, 100)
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
        count = min(curve, key=curve.__getitem__)
    (curve[count],) = perplexities([count])
    return Cut(count, curve, perplexities.exact_up_to)


def search(perplexities: Callable[[list[int]], Iterable[float]], size: int) -> dict[int, float]:
    """The perplexity of each number of lines that was tried.

    The gaps beside the best share are halved down to 1%, and so is the smallest share if it wins.
    """
    tried: dict[float, float] = {}

    def count(percentage: float) -> int:
        return math.ceil(size * percentage / 100)

    waiting: list[float] = list(_FIRST_PERCENTAGES)
    with progress("Finding the cut-off") as report:
        while waiting:
            found = perplexities(list(map(count, waiting)))
            for percentage, perplexity in zip(waiting, found, strict=True):
                tried[percentage] = perplexity
                report(min(1, len(tried) / _USUAL_TRIALS))
            shares = sorted(tried)
            best = min(shares, key=tried.__getitem__)
            place = shares.index(best)
            neighbours = shares[max(0, place - 1) : place + 2]
            waiting = [(best + other) // 2 for other in neighbours if abs(best - other) >= 2]
            if place == 0 and count(best / 2) < count(best):
                waiting.append(best / 2)
    return {count(percentage): tried[percentage] for percentage in sorted(tried)}
