"""Why a pair is dropped."""

from collections import Counter
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

Reasons = NDArray[np.uint8]


class Reason(IntEnum):
    """Of several that apply to a pair, it gets the first."""

    NONE = 0
    EXCLUDED = auto()
    GARBLED = auto()
    COPIED = auto()
    SWAPPED = auto()
    WRONG_LANGUAGE = auto()
    TRUNCATED = auto()
    MISALIGNED = auto()
    DUPLICATE = auto()
    NEAR_DUPLICATE = auto()

    @property
    def label(self) -> str:
        return self.name.lower()


LABELS = np.array([own.label if own else "" for own in Reason], object)


def blame(reasons: Reasons, chosen: NDArray[np.bool_], reason: Reason) -> None:
    """Gives the reason to those of the chosen pairs that have none yet."""
    reasons[chosen & (reasons == Reason.NONE)] = reason


def counted(reasons: Reasons) -> Counter[str]:
    counts = {own.label: int(np.count_nonzero(reasons == own)) for own in Reason if own}
    return +Counter(counts)
