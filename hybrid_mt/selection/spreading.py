"""Where the parts of the pool are scored: on threads here, or on a cluster's workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

import hybrid_mt.selection.portable  # noqa: F401  It lets a Part pickle.
from hybrid_mt.pools.pool import Part
from hybrid_mt.pools.threads import in_order
from hybrid_mt.selection.method import Scorer

if TYPE_CHECKING:
    from hybrid_mt.runtime.cluster.workers import Workers

Scored = tuple[slice, NDArray[np.float64]]  # A part's rows, and the scores of its batch.
Spread = Callable[[Iterable[Part]], Iterator[Scored]]


def spread_over(
    open_scorers: Callable[[], Sequence[Scorer]],
    files: Sequence[Path],
    threads: int,
    workers: "Workers | None",
) -> Spread:
    """Opens a scorer for each corpus, perhaps from `files`, wherever it is to run."""
    if workers:
        workers.load(open_scorers, files)
        return partial(workers.map, _score)
    return partial(in_order, partial(_score, open_scorers()), threads=threads)


def _score(scorers: Sequence[Scorer], part: Part) -> Scored:
    return part.rows, scorers[part.corpus](part.batch)
