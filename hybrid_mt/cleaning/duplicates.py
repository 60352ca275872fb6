"""Of the pairs that have the same words, only the plainest stays."""

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.cleaning.pairs import Pairs
from hybrid_mt.cleaning.reasons import Reason, Reasons

_SHARDS = 16  # Sorting all the keys at once would treble their memory.

TRAITS = np.dtype([("key", np.uint64), ("exact", np.uint16), ("ornament", np.uint16)])


def traits_of(pairs: Pairs) -> NDArray[np.void]:
    traits = np.empty(len(pairs), TRAITS)
    traits["key"] = pairs.keys
    # This only tells an exact copy from a near one, so a few bits will do.
    traits["exact"] = _native.exact_fingerprints(pairs.text.sides).astype(np.uint16)
    traits["ornament"] = np.minimum(sum(map(_native.ornaments, pairs.text.sides)), 2**16 - 1)
    return traits


def blame_duplicates(reasons: Reasons, traits: NDArray[np.void], usable: NDArray[np.bool_]) -> None:
    """Among the usable pairs that have no reason yet. Of equally plain ones, the first stays."""
    shards = (traits["key"] >> np.uint64(56)).astype(np.uint8) % _SHARDS
    for shard in range(_SHARDS):
        rows = np.flatnonzero((shards == shard) & usable & (reasons == Reason.NONE))
        rows = rows[np.lexsort((traits["ornament"][rows], traits["key"][rows]))]
        own = traits[rows]
        _, firsts, groups = np.unique(own["key"], return_index=True, return_inverse=True)
        is_exact = own["exact"] == own["exact"][firsts[groups]]
        reasons[rows] = np.where(is_exact, Reason.DUPLICATE, Reason.NEAR_DUPLICATE)
        reasons[rows[firsts]] = Reason.NONE
