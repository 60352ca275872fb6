"""The default: language models and a classifier, which make different mistakes."""

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.selection.classifier import Classifier
from hybrid_mt.selection.cross_entropy import CrossEntropyDifference
from hybrid_mt.selection.method import Method, Scorer
from hybrid_mt.selection.words import first_words

_ORDER = 2
_SHRINKAGE = 20
_GENERAL_TIMES_DOMAIN = 8
_MOST_GENERAL_WORDS = 3_000_000
_CALIBRATION_WORDS = 100_000


class Combined(Method):
    """Adds their scores, each in standard deviations from the pool's mean."""

    def __init__(self, domain: Batch, seed: int, threads: int) -> None:
        super().__init__(domain, seed, threads)
        self._parts = (
            CrossEntropyDifference(domain, seed, threads, order=_ORDER, shrinkage=_SHRINKAGE),
            Classifier(domain, seed, threads),
        )

    @property
    def general_words(self) -> int:
        wanted = min(_GENERAL_TIMES_DOMAIN * self.domain_words, _MOST_GENERAL_WORDS)
        return max(wanted, *(part.general_words for part in self._parts))

    def against(self, general: Batch, unseen: Batch) -> Scorer:
        typical = first_words(unseen, _CALIBRATION_WORDS)
        scorers = [_standardised(part.against(general, unseen), typical) for part in self._parts]

        def score(batch: Batch) -> NDArray[np.float64]:
            return np.asarray(sum(scorer(batch) for scorer in scorers))

        return score


def _standardised(scorer: Scorer, typical: Batch) -> Scorer:
    scores = scorer(typical)
    mean, deviation = scores.mean(), scores.std() or 1.0
    return lambda batch: (scorer(batch) - mean) / deviation
