"""Where each translation stands some lines away from its source.

A line's length tells its translation well enough, over many lines, in any language.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.cleaning.stretches import best_stretch

COMPARED_LENGTHS = 100_000

_FEWEST_LINES = 20
_FEWEST_TO_DROP = 100  # Sorted software strings can mimic a shift for a few dozen lines.
_LONGEST_SHIFT = 10
# Of the logarithm of a ratio of lengths. A translation is off by about 0.15, and a stranger by 0.5.
_MOST_MISFIT, _MARGIN = 0.7, 0.05
_CERTAINTY = 4  # In standard errors.
_NEIGHBOURS = 25  # So many lines on either side help to decide whether a line is shifted.


class Shift(NamedTuple):
    offset: int
    start: int  # The row where it starts, roughly.
    gains: NDArray[np.float64]  # How much better each compared row fits at that offset.

    @property
    def cause(self) -> str:
        count = "one line" if abs(self.offset) == 1 else f"{abs(self.offset)} lines"
        place = f"{count} {'below' if self.offset > 0 else 'above'} its source"
        return f"the sides are shifted: each translation stands {place}"


def shifts(lengths: NDArray[np.uint16], least_share: float) -> list[Shift]:
    """Those that cover that share of the rows in one stretch. The clearest is first."""
    rows = np.arange(0, len(lengths), _step(len(lengths)))

    def ratios(offset: int) -> NDArray[np.float64]:
        others = np.clip(rows + offset, 0, len(lengths) - 1)
        return np.asarray(np.log((lengths[others, 1] + 2.0) / (lengths[rows, 0] + 2.0)))

    def misfits(offset: int) -> NDArray[np.float64]:
        return np.asarray(np.minimum(abs(ratios(offset) - usual), _MOST_MISFIT))

    usual = np.median(ratios(0))
    as_given, found = misfits(0), []
    for offset in range(-_LONGEST_SHIFT, _LONGEST_SHIFT + 1):
        gains = as_given - misfits(offset) - _MARGIN
        first, end, total = best_stretch(gains)
        is_long = end - first >= max(least_share * len(rows), _FEWEST_LINES)
        # A few pairs that repeat in turn are no more evidence than they are once.
        if is_long and len(np.unique(gains[first:end])) >= _FEWEST_LINES // 2:
            noise = gains[first:end].std() / math.sqrt(end - first)
            if gains[first:end].mean() >= max(_MARGIN, _CERTAINTY * noise):
                start = int(rows[first]) if rows[first] > _LONGEST_SHIFT else 0
                found.append((total, Shift(offset, start, gains)))
    return [shift for _, shift in sorted(found, key=lambda own: -own[0])]


def sure_shifts(lengths: NDArray[np.uint16]) -> list[Shift]:
    """Those that are long enough to drop their pairs unseen, whatever share they cover."""
    if len(lengths) < _FEWEST_TO_DROP:
        return []
    return shifts(lengths, _FEWEST_TO_DROP * _step(len(lengths)) / len(lengths))


def shifted_rows(shift: Shift, count: int) -> NDArray[np.bool_]:
    """Marks them among all `count` rows, since a shift may end and start again."""
    nearby = np.convolve(shift.gains, np.ones(2 * _NEIGHBOURS + 1))[_NEIGHBOURS:-_NEIGHBOURS]
    return np.repeat(nearby > 0, _step(count))[:count]


def _step(count: int) -> int:
    return count // COMPARED_LENGTHS + 1
