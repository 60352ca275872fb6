"""How well a 4-gram model of some pool lines predicts the dev text."""

import math

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.selection.domain import Domain
from hybrid_mt.selection.pool import Part, Pool
from hybrid_mt.selection.ranking import Ranking
from hybrid_mt.selection.reservoir import Reservoir
from hybrid_mt.selection.words import first_words, splitter

_ORDER = 4
_MODEL_WORDS = 2_500_000
_HELD_WORDS = 6_000_000
_COMPARED_WORDS = 200_000


class Judge:
    """All its models have the sample's vocabulary, so their perplexities compare."""

    def __init__(self, domain: Domain, side: int, seed: int, threads: int) -> None:
        self.side, self.seed, self._threads = side, seed, threads
        sample = domain.sample.sides[domain.judged_column]
        self._vocabulary = _native.DomainVocabulary(splitter(), sample, 1)
        self._dev = self._vocabulary.index(domain.dev)
        self._dev_keys = splitter().fingerprints([domain.dev], 0)

    def perplexity(self, training: Batch) -> float:
        # Samples are often cut from the pool. The share with the most dev lines would then win.
        keys = splitter().fingerprints(training.sides, 0)
        training = training.where(~np.isin(keys, self._dev_keys))
        if not training:
            return float(len(self._vocabulary))  # With nothing learned, all words are as likely.
        model = self._vocabulary.estimate(training.sides[0], _ORDER, self._threads)
        return _native.known_word_perplexity(model, self._dev)


class Curve:
    """The perplexity given by the best lines of the pool, for any number of them.

    It is exact while they fit in one model. Past that, each doubling of their number is measured
    on a random sample half as dense as the one before, and the changes are chained.
    """

    def __init__(self, judge: Judge, pool: Pool, ranking: Ranking) -> None:
        self._judge = judge
        random = np.random.default_rng(judge.seed)
        reservoir = Reservoir(_HELD_WORDS)
        for part in pool.parts("Sampling for the cut-off"):
            ranks = ranking.ranks(part.rows)
            # Line r is in the sample of density d if its priority is below d * (r + 1).
            priorities = (ranks + 1) * random.random(len(ranks))
            priorities[ranks >= len(ranking)] = math.inf
            reservoir.offer(part.batch.only([judge.side]), priorities, ranks)
        self._lines, priorities, words, self._ranks = reservoir.drain()
        self._lots = priorities / (self._ranks + 1)
        fitting = int(np.searchsorted(np.cumsum(words[np.argsort(self._ranks)]), _MODEL_WORDS))
        self.exact_up_to = max(1, int(min(fitting, reservoir.bar)))
        self._measured: dict[tuple[int, float], float] = {}

    def __call__(self, count: int) -> float:
        estimate = self._measure(min(count, self.exact_up_to), 1.0)
        start, density = self.exact_up_to, 0.5
        while start < count:
            estimate *= self._measure(min(count, 2 * start), density) / self._measure(
                start, density
            )
            start, density = 2 * start, density / 2
        return estimate

    def _measure(self, count: int, density: float) -> float:
        if (count, density) not in self._measured:
            chosen = (self._ranks < count) & (self._lots < density)
            self._measured[count, density] = self._judge.perplexity(self._lines.where(chosen))
        return self._measured[count, density]


class EqualSamples:
    """Compares the pool and the selection on as many words of each, which is far quicker."""

    def __init__(self, judge: Judge, ranking: Ranking) -> None:
        self._judge, self._ranking = judge, ranking
        self._random = np.random.default_rng(judge.seed)
        self._reservoirs = [Reservoir(_COMPARED_WORDS) for _ in range(2)]

    def see(self, part: Part, kept: NDArray[np.bool_]) -> None:
        side, lots = part.batch.only([self._judge.side]), self._random.random(len(kept))
        ranked = np.isfinite(self._ranking.scores[part.rows])
        for reservoir, members in zip(self._reservoirs, (ranked, kept), strict=True):
            reservoir.offer(side, np.where(members, lots, math.inf))

    def perplexities(self) -> tuple[float, float]:
        """Of the pool, and of the selection."""
        samples = [reservoir.drain() for reservoir in self._reservoirs]
        words = min(int(sample.words.sum()) for sample in samples)
        before, after = (self._judge.perplexity(first_words(s.batch, words)) for s in samples)
        return before, after
