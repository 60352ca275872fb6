"""The search for the share of the pool with the lowest perplexity, after XenC (Rousseau 2013)."""

import math
from collections.abc import Callable

from hybrid_mt.progress import progress

_FIRST_PERCENTAGES = (2, 4, 6, 8, 10, 20, 30, 40, 50, 100)
_USUAL_TRIALS = 18


def search(perplexity: Callable[[int], float], size: int) -> dict[int, float]:
    """The perplexity of each number of lines that was tried.

    The gaps beside the best share are halved down to 1%, and so is the smallest share if it wins.
    """
    tried: dict[float, float] = {}

    def count(percentage: float) -> int:
        return math.ceil(size * percentage / 100)

    waiting: list[float] = list(_FIRST_PERCENTAGES)
    with progress("Finding the cut-off") as report:
        while waiting:
            for percentage in waiting:
                tried[percentage] = perplexity(count(percentage))
                report(min(1, len(tried) / _USUAL_TRIALS))
            shares = sorted(tried)
            best = min(shares, key=tried.__getitem__)
            place = shares.index(best)
            neighbours = shares[max(0, place - 1) : place + 2]
            waiting = [(best + other) // 2 for other in neighbours if abs(best - other) >= 2]
            if place == 0 and count(best / 2) < count(best):
                waiting.append(best / 2)
    return {count(percentage): tried[percentage] for percentage in sorted(tried)}
