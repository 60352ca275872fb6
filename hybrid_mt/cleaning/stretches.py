"""Finding the part of a corpus where some evidence piles up."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Stretch(NamedTuple):
    start: int
    end: int
    total: float


def best_stretch(values: NDArray[np.float64]) -> Stretch:
    """The run with the greatest sum."""
    sums = np.concatenate([[0], np.cumsum(values)])
    end = int(np.argmax(sums - np.minimum.accumulate(sums)))
    start = int(np.argmin(sums[: end + 1]))
    return Stretch(start, end, float(sums[end] - sums[start]))
