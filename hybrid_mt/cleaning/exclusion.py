"""Keeping a dev or test set out of a pool."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.cleaning.pairs import Pairs
from hybrid_mt.corpus.batches import Batch


class Exclusion:
    """One side is enough: a test sentence leaks with any translation, and on either side."""

    def __init__(self, texts: Sequence[_native.Lines]) -> None:
        joined = Batch.join((Batch((lines,)) for lines in texts), 1)
        self._overlap = _native.Overlap(Pairs(joined).words[0])

    def covers(self, pairs: Pairs) -> NDArray[np.bool_]:
        return np.asarray(np.any([self._overlap.copies_in(side) for side in pairs.words], axis=0))
