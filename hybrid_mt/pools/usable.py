"""Which pairs can be scored."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.pools.words import splitter

MAX_LINE_BYTES = 16_384


class TooFewLinesError(InputError):
    def __init__(self, corpora: Sequence[StrPath], cause: str) -> None:
        super().__init__(f"{names(corpora)}: {cause}")
        self.cause = cause


def names(corpora: Sequence[StrPath]) -> str:
    return ", ".join(os.fspath(corpus) for corpus in corpora)


def reasons(skipped: Mapping[str, int]) -> str:
    wording = {"too_long": f"over {MAX_LINE_BYTES:,} bytes", "infinite_score": "scored inf"}
    return "; ".join(f"{wording.get(key, key)}: {count:,}" for key, count in skipped.items())


def usable(batch: Batch, skipped: Counter[str]) -> NDArray[np.bool_]:
    """Marks the pairs to score, and counts the rest in `skipped` by reason."""
    filled = np.all([splitter().has_words(side) for side in batch.sides], axis=0)
    short = np.all([side.sizes() <= MAX_LINE_BYTES for side in batch.sides], axis=0)
    skipped += Counter(
        empty=int(np.count_nonzero(~filled)), too_long=int(np.count_nonzero(filled & ~short))
    )
    return np.asarray(filled & short)
