"""Which pairs can be scored."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.selection.words import splitter

MAX_LINE_BYTES = 16_384


def usable(batch: Batch, skipped: Counter[str]) -> NDArray[np.bool_]:
    """Marks the pairs to score, and counts the rest in `skipped` by reason."""
    filled = np.all([splitter().has_words(side) for side in batch.sides], axis=0)
    short = np.all([side.sizes() <= MAX_LINE_BYTES for side in batch.sides], axis=0)
    skipped += Counter(
        {
            "empty": int(np.count_nonzero(~filled)),
            f"over {MAX_LINE_BYTES:,} bytes": int(np.count_nonzero(filled & ~short)),
        }
    )
    return np.asarray(filled & short)
