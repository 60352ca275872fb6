"""The last pass over the pool, which deals its records out."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.pools.pool import Part, Pool
from hybrid_mt.selection.outputs import Streams
from hybrid_mt.selection.ranking import Ranking
from hybrid_mt.selection.sorting import sorting_into


def deal(
    pool: Pool,
    ranking: Ranking,
    count: int,
    dropped: NDArray[np.bool_] | None,
    streams: Streams,
    sort: bool,
    watchers: Sequence[Callable[[Part, NDArray[np.bool_]], None]],
) -> None:
    """Keeps the `count` best. Each watcher sees every part, and which of its lines were kept."""
    with sorting_into(streams.kept.sink) if sort and streams.kept else nullcontext() as sorter:
        for part in pool.parts("Writing the selection"):
            kept = ranking.among_best(count, part.rows)
            if sorter:
                sorter.add(part, kept, ranking.ranks(part.rows))
            elif streams.kept:
                streams.kept.write(part, kept)
            if streams.rest:
                streams.rest.write(part, ~(kept if dropped is None else kept | dropped[part.rows]))
            for see in watchers:
                see(part, kept)
