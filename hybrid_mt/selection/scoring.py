"""Scoring the whole pool, on all cores or on a cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.pools.pool import Part, Pool, lots
from hybrid_mt.pools.reservoir import Drawn, Reservoir
from hybrid_mt.pools.threads import MODELS_AT_ONCE, in_order
from hybrid_mt.pools.usable import TooFewLinesError
from hybrid_mt.pools.words import in_words
from hybrid_mt.selection.method import Method, Scorer
from hybrid_mt.selection.methods import METHODS
from hybrid_mt.selection.own_models import OwnModels
from hybrid_mt.selection.plan import Plan
from hybrid_mt.selection.spreading import Spread, spread_over

if TYPE_CHECKING:
    from hybrid_mt.runtime.cluster.workers import Workers

# The slow part of scoring. The pool has been surveyed by the time that one of these is made.
Scoring = Callable[[], NDArray[np.float32]]


def learned_scores(
    pool: Pool, plan: Plan, sample: Batch, seed: int, threads: int, workers: "Workers | None"
) -> Scoring:
    assert plan.method
    method = METHODS[plan.method].learn(sample, seed, threads)
    scorers = [_cross_scorer(method, pool, plan.sides)] * len(pool.names)
    spread = spread_over(lambda: scorers, [], threads, workers)
    return partial(_score_pool, pool, plan.sides, spread, method.pairs_at_once)


def own_scores(
    pool: Pool,
    plan: Plan,
    tokenised: Sequence[bool],
    lowercase: bool,
    threads: int,
    workers: "Workers | None",
) -> Scoring:
    languages = [pool.languages[side] for side in plan.sides]
    # A worker has a working folder of its own.
    paths = [[Path(own).absolute() if workers else own for own in pair] for pair in plan.models]

    def open_scorers() -> list[Scorer]:
        return list(map(OwnModels(languages, paths, lowercase).scorer, tokenised))

    files = [Path(path) for pair in plan.models for path in pair]
    spread = spread_over(open_scorers, files, threads, workers)
    pool.survey()
    return partial(_score_pool, pool, plan.sides, spread)


def saved_scores(pool: Pool, scores: NDArray[np.float32]) -> Scoring:
    scores[~pool.usable] = np.inf
    return lambda: scores


def _cross_scorer(method: Method, pool: Pool, sides: Sequence[int]) -> Scorer:
    """Surveys the pool, and gives a scorer that judges no pair by a model that has seen it.

    Two disjoint samples are drawn. The first one's model scores everything but that sample and its
    copies, which the second one's model scores beforehand.
    """
    reservoir = Reservoir(2 * method.general_words)

    def sift(batch: Batch) -> Drawn:
        scored = in_words(batch.only(sides))
        return reservoir.sift(scored, lots(scored, method.seed))

    for sifted in in_order(sift, pool.surveying(), method.threads):
        reservoir.add(sifted)
    both, drawn_lots, _, _ = reservoir.drain()
    if len(both) < 2:
        cause = f"the pool needs at least 2 distinct usable {pool.unit}"
        raise TooFewLinesError(pool.names, cause)
    first, second = (both.take(np.arange(start, len(both), 2)) for start in (0, 1))
    del both
    seen_lots = np.ascontiguousarray(drawn_lots[::2])
    learners = min(method.threads, MODELS_AT_ONCE) if method.learns_on_any_thread else 1
    turns = (second, first), (first, second)
    other, scorer = in_order(lambda samples: method.against(*samples), turns, learners)
    seen_scores, seed = _scores_of(first, other, method), method.seed
    del other

    def score(batch: Batch) -> NDArray[np.float64]:
        batch = in_words(batch)
        scores, batch_lots = scorer(batch), lots(batch, seed)
        rows = np.flatnonzero(batch_lots <= seen_lots[-1])
        places = np.searchsorted(seen_lots, batch_lots[rows])
        seen = seen_lots[places] == batch_lots[rows]
        scores[rows[seen]] = seen_scores[places[seen]]
        return scores

    return score


def _scores_of(sample: Batch, scorer: Scorer, method: Method) -> NDArray[np.float64]:
    pieces = 1 if method.pairs_at_once > 1 else min(method.threads, len(sample))
    batches = map(sample.take, np.array_split(np.arange(len(sample)), pieces))
    return np.concatenate(list(in_order(scorer, batches, pieces)))


def _score_pool(
    pool: Pool, sides: Sequence[int], spread: Spread, pairs_at_once: int = 1
) -> NDArray[np.float32]:
    """A line that is not usable scores infinity."""
    scores = np.full(len(pool), np.inf, np.float32)
    parts = (
        Part(rows, batch.only(sides).where(pool.usable[rows]), corpus)
        for rows, batch, corpus in _regrouped(pool.parts("Scoring the pool"), pairs_at_once)
    )
    for rows, found in spread(part for part in parts if part.batch):
        scores[rows][pool.usable[rows]] = found
    return scores


def _regrouped(parts: Iterable[Part], size: int) -> Iterator[Part]:
    """Parts of exactly `size` pairs but for each corpus's last, however the files were read."""
    if size == 1:
        yield from parts
        return
    start = 0
    for corpus, members in groupby(parts, lambda part: part.corpus):
        waiting = None
        for _, batch, _ in members:
            waiting = Batch.join([waiting, batch], len(batch.sides)) if waiting else batch
            while len(waiting) >= size:
                yield Part(slice(start, start + size), waiting.take(np.arange(size)), corpus)
                start, waiting = start + size, waiting.take(np.arange(size, len(waiting)))
        if waiting:
            yield Part(slice(start, start + len(waiting)), waiting, corpus)
            start += len(waiting)
