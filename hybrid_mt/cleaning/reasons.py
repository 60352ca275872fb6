"""Why a pair is dropped."""

from collections import Counter
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Reasons = NDArray[np.uint8]


class Reason(IntEnum):
    """Of several that apply to a pair, it gets the first."""

    NONE = 0
    EMPTY = 1
    TOO_LONG = 2
    EXCLUDED = 3
    GARBLED = 4
    COPIED = 5
    SWAPPED = 6
    WRONG_LANGUAGE = 7
    TRUNCATED = 8
    MISALIGNED = 9
    DUPLICATE = 10
    NEAR_DUPLICATE = 11

    @property
    def label(self) -> str:
        return self.name.lower()


def blame(reasons: Reasons, chosen: NDArray[np.bool_], reason: Reason) -> None:
    """Gives the reason to those of the chosen pairs that have none yet."""
    reasons[chosen & (reasons == Reason.NONE)] = reason


def counted(reasons: Reasons) -> Counter[str]:
    counts = {own.label: int(np.count_nonzero(reasons == own)) for own in Reason if own}
    return +Counter(counts)
