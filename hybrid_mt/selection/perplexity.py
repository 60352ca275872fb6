"""How well a 4-gram model of some pool lines predicts the dev text."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.pools.pool import Part, Pool
from hybrid_mt.pools.reservoir import Drawn, Reservoir
from hybrid_mt.pools.threads import MODELS_AT_ONCE, in_order
from hybrid_mt.pools.words import first_words, in_words, splitter
from hybrid_mt.selection.domain import Domain
from hybrid_mt.selection.ranking import Ranking

_ORDER = 4
_MODEL_WORDS = 2_500_000
_HELD_WORDS = 6_000_000
_COMPARED_WORDS = 200_000

_Sample = tuple[int, float]  # Of so many of the best lines, this share.


class Judge:
    """All its models have the sample's vocabulary, so their perplexities compare."""

    def __init__(self, domain: Domain, side: int, seed: int, threads: int) -> None:
        self.side, self.seed, self.threads = side, seed, threads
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
        threads = math.ceil(self.threads / MODELS_AT_ONCE)
        model = self._vocabulary.estimate(training.sides[0], _ORDER, threads)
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

        def sift(drawn: tuple[Part, NDArray[np.float64]]) -> Drawn:
            part, lots = drawn
            ranks = ranking.ranks(part.rows)
            # Line r is in the sample of density d if its priority is below d * (r + 1).
            priorities = (ranks + 1) * lots
            priorities[ranks >= len(ranking)] = math.inf
            return reservoir.sift(in_words(part.batch.only([judge.side])), priorities, ranks)

        parts = pool.parts("Sampling for the cut-off")
        with_lots = ((part, random.random(len(part.batch))) for part in parts)
        for sifted in in_order(sift, with_lots, judge.threads):
            reservoir.add(sifted)
        self._lines, priorities, words, self._ranks = reservoir.drain()
        self._lots = priorities / (self._ranks + 1)
        fitting = int(np.searchsorted(np.cumsum(words[np.argsort(self._ranks)]), _MODEL_WORDS))
        self.exact_up_to = max(1, int(min(fitting, reservoir.bar)))
        self._measured: dict[_Sample, float] = {}

    def __call__(self, counts: Sequence[int]) -> Iterator[float]:
        chains = list(map(self._chain, counts))
        new = list(dict.fromkeys(s for chain in chains for s in chain if s not in self._measured))
        found = in_order(self._measure, new, min(self._judge.threads, MODELS_AT_ONCE))
        for chain in chains:
            for sample in chain:
                if sample not in self._measured:
                    self._measured[sample] = next(found)
            estimate, *steps = map(self._measured.__getitem__, chain)
            for start, end in zip(steps[::2], steps[1::2], strict=True):
                estimate *= end / start
            yield estimate

    def _chain(self, count: int) -> list[_Sample]:
        """The exact part, then the start and the end of each doubling."""
        chain = [(min(count, self.exact_up_to), 1.0)]
        start, density = self.exact_up_to, 0.5
        while start < count:
            chain += (start, density), (min(count, 2 * start), density)
            start, density = 2 * start, density / 2
        return chain

    def _measure(self, sample: _Sample) -> float:
        count, density = sample
        chosen = (self._ranks < count) & (self._lots < density)
        return self._judge.perplexity(self._lines.where(chosen))


class EqualSamples:
    """Compares the pool and the selection on as many words of each, which is far quicker."""

    def __init__(self, judge: Judge, ranking: Ranking) -> None:
        self._judge, self._ranking = judge, ranking
        self._random = np.random.default_rng(judge.seed)
        self._reservoirs = [Reservoir(_COMPARED_WORDS) for _ in range(2)]

    def see(self, part: Part, kept: NDArray[np.bool_]) -> None:
        side, lots = in_words(part.batch.only([self._judge.side])), self._random.random(len(kept))
        ranked = np.isfinite(self._ranking.scores[part.rows])
        for reservoir, members in zip(self._reservoirs, (ranked, kept), strict=True):
            reservoir.offer(side, np.where(members, lots, math.inf))

    def perplexities(self) -> tuple[float, float]:
        """Of the pool, and of the selection."""
        samples = [reservoir.drain() for reservoir in self._reservoirs]
        words = min(int(sample.words.sum()) for sample in samples)
        before, after = (self._judge.perplexity(first_words(s.batch, words)) for s in samples)
        return before, after
