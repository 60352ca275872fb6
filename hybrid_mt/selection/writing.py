"""The last pass over the pool, which deals its records out."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.cleaning.reasons import LABELS, Reason, Reasons, blame
from hybrid_mt.pools.pool import Part, Pool
from hybrid_mt.selection.outputs import Streams
from hybrid_mt.selection.ranking import Ranking
from hybrid_mt.selection.sorting import sorting_into


class LeftOut(NamedTuple):
    reasons: Reasons
    rows: NDArray[np.bool_]  # These go to neither the selection nor the rest.

    @classmethod
    def of(
        cls,
        scores: NDArray[np.float32],
        sifted: Reasons | None,
        repeats: NDArray[np.bool_] | None,
        is_clean: bool,
    ) -> Self:
        """The rest of a clean pool is clean too. Otherwise it has even the empty lines."""
        reasons = np.zeros(len(scores), np.uint8) if sifted is None else sifted
        if repeats is not None:
            blame(reasons, repeats, Reason.DUPLICATE)
        return cls(reasons, np.isinf(scores) if is_clean else reasons != Reason.NONE)

    def labels(self, rows: slice) -> NDArray[np.object_]:
        """Reused scores say that a pair was dropped, but not why."""
        labels = LABELS[self.reasons[rows]]
        labels[self.rows[rows] & (self.reasons[rows] == Reason.NONE)] = "infinite_score"
        return np.asarray(labels)


def deal(
    pool: Pool,
    ranking: Ranking,
    count: int,
    left_out: LeftOut,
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
                streams.rest.write(part, ~(kept | left_out.rows[part.rows]))
            if streams.rejected:
                streams.rejected.write(part, left_out.labels(part.rows))
            for see in watchers:
                see(part, kept)
