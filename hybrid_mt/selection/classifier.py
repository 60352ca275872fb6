"""Logistic regression on hashed words, word bigrams and character 4-grams."""

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.selection.method import Method, Scorer
from hybrid_mt.selection.words import first_words, shuffled, splitter

_CLASS_WORDS = 700_000  # Of the domain and of the pool. It bounds the memory.
_INVERSE_PENALTY = 10


class Classifier(Method):
    """The score is the log-odds against the domain."""

    def __init__(self, domain: Batch, seed: int, threads: int) -> None:
        super().__init__(domain, seed, threads)
        self._inside = first_words(shuffled(domain, seed), _CLASS_WORDS)

    @property
    def general_words(self) -> int:
        return _CLASS_WORDS

    def against(self, general: Batch, unseen: Batch) -> Scorer:
        both = Batch.join([self._inside, first_words(general, _CLASS_WORDS)], len(general.sides))
        weights, bias = self._fit(both, np.arange(len(both)) >= len(self._inside))
        return lambda batch: _native.weigh_ngrams(splitter(), batch.sides, weights) + bias

    def _fit(self, pairs: Batch, outside: NDArray[np.bool_]) -> tuple[NDArray[np.float32], float]:
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import LogisticRegression

        features, starts = _native.hashed_ngrams(splitter(), pairs.sides)
        sizes = np.diff(starts)
        values = np.repeat(sizes**-0.5, sizes)
        matrix = csr_matrix((values, features, starts), (len(pairs), _native.FEATURE_COUNT))
        model = LogisticRegression(
            C=_INVERSE_PENALTY,
            class_weight="balanced",
            solver="liblinear",
            dual=True,
            tol=0.1,
            random_state=self.seed,
        ).fit(matrix, outside)
        return model.coef_[0].astype(np.float32), float(model.intercept_[0])
