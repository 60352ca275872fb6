"""How much of a selection is the same pair over again, as boilerplate often is."""

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.pools.pool import Part

_MOST_PAIRS = 500_000


class Repeats:
    """Watches only the first pairs that are kept, which bounds its memory."""

    def __init__(self) -> None:
        self._keys = bytearray()

    def see(self, part: Part, kept: NDArray[np.bool_]) -> None:
        if (room := _MOST_PAIRS - len(self._keys) // 8) > 0:
            self._keys += _native.exact_fingerprints(part.batch.where(kept).sides)[:room].tobytes()

    def share(self) -> float:
        keys = np.sort(np.frombuffer(self._keys, np.uint64))
        return np.count_nonzero(keys[1:] == keys[:-1]) / len(keys)
