"""Which pairs can be scored."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.corpus.lines import display_name
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.pools.words import splitter

MAX_LINE_BYTES = 16_384


class TooFewLinesError(InputError):
    def __init__(self, corpora: Sequence[StrPath], cause: str) -> None:
        super().__init__(f"{names(corpora)}: {cause}")
        self.cause = cause


def names(corpora: Sequence[StrPath]) -> str:
    return ", ".join(map(display_name, corpora))


def reasons(skipped: Mapping[str, int]) -> str:
    wording = {"too_long": f"over {MAX_LINE_BYTES:,} bytes", "infinite_score": "scored inf"}
    return "; ".join(f"{wording.get(key, key)}: {count:,}" for key, count in skipped.items())


def usable(batch: Batch, skipped: Counter[str]) -> NDArray[np.bool_]:
    """Marks the pairs to score, and counts the rest in `skipped` by reason."""
    marks = unusable(batch)
    skipped += Counter({reason: int(np.count_nonzero(rows)) for reason, rows in marks.items()})
    return np.asarray(~np.any(list(marks.values()), axis=0))


def unusable(batch: Batch) -> dict[str, NDArray[np.bool_]]:
    """Marks the other pairs, each under one reason."""
    filled = np.all([splitter().has_words(side) for side in batch.sides], axis=0)
    short = np.all([side.sizes() <= MAX_LINE_BYTES for side in batch.sides], axis=0)
    unreadable = np.zeros(len(batch), np.bool_)
    unreadable[list(batch.records.faults) if batch.records else []] = True
    return {"unreadable": unreadable, "empty": ~filled & ~unreadable, "too_long": filled & ~short}
