"""The default: language models and a classifier, which make different mistakes."""

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.pools.words import first_words, word_counts
from hybrid_mt.selection.classifier import SupportVectorClassifier
from hybrid_mt.selection.cross_entropy import CrossEntropyDifference
from hybrid_mt.selection.method import Method, Scorer

_ORDER = 2
_SHRINKAGE = 20
_GENERAL_TIMES_DOMAIN = 8
_MOST_GENERAL_WORDS = 3_000_000
_CALIBRATION_WORDS = 100_000
_LEAST_DEVIATION = 1e-6


class Combined(Method):
    """Adds their scores, each shrunk for a short pair and in standard deviations of the pool."""

    def __init__(self, domain: Batch, seed: int, threads: int) -> None:
        super().__init__(domain, seed, threads)
        self._parts = (
            CrossEntropyDifference(domain, seed, threads, order=_ORDER),
            SupportVectorClassifier(domain, seed, threads),
        )

    @property
    def general_words(self) -> int:
        wanted = min(_GENERAL_TIMES_DOMAIN * self.domain_words, _MOST_GENERAL_WORDS)
        return max(wanted, *(part.general_words for part in self._parts))

    def against(self, general: Batch, unseen: Batch) -> Scorer:
        scorers = [part.against(general, unseen) for part in self._parts]

        def shrunk(batch: Batch) -> NDArray[np.float64]:
            words = word_counts(batch)
            return np.array([scorer(batch) for scorer in scorers]) * (words / (words + _SHRINKAGE))

        typical = shrunk(first_words(unseen, _CALIBRATION_WORDS))
        means, deviations = typical.mean(1, keepdims=True), typical.std(1, keepdims=True)
        deviations[deviations < _LEAST_DEVIATION] = 1
        return lambda batch: ((shrunk(batch) - means) / deviations).sum(0)
