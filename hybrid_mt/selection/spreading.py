"""Where the parts of the pool are scored: on threads here, or on a cluster's workers."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

import hybrid_mt.selection.portable  # noqa: F401  It lets a Part pickle.
from hybrid_mt.selection.method import Scorer
from hybrid_mt.selection.pool import Part

if TYPE_CHECKING:
    from hybrid_mt.cluster.workers import Workers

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
    return partial(_on_threads, open_scorers(), threads)


def _score(scorers: Sequence[Scorer], part: Part) -> Scored:
    return part.rows, scorers[part.corpus](part.batch)


def _on_threads(scorers: Sequence[Scorer], threads: int, parts: Iterable[Part]) -> Iterator[Scored]:
    """Reads only a little ahead of the threads."""
    with ThreadPoolExecutor(threads) as executor:
        pending: deque[Future[Scored]] = deque()
        for part in parts:
            pending.append(executor.submit(_score, scorers, part))
            if len(pending) > threads:
                yield pending.popleft().result()
        for future in pending:
            yield future.result()
