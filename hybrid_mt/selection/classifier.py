"""Linear classifiers on hashed words, word bigrams and character 4-grams."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.pools.words import first_words, shuffled, splitter
from hybrid_mt.selection.method import Method, Scorer

_CLASS_WORDS = 700_000  # Of the domain and of the pool. It bounds the memory.


class Examples(NamedTuple):
    """Each pair is a vector of length 1, in which a feature counts by its rarity."""

    features: NDArray[np.int32]
    starts: NDArray[np.int64]
    rarities: NDArray[np.float32]
    inside: int  # So many of the first pairs are the domain's.


class _Classifier(Method):
    def __init__(self, domain: Batch, seed: int, threads: int) -> None:
        super().__init__(domain, seed, threads)
        self._inside = first_words(shuffled(domain, seed), _CLASS_WORDS)

    @property
    def general_words(self) -> int:
        return _CLASS_WORDS

    def against(self, general: Batch, unseen: Batch) -> Scorer:
        both = Batch.join([self._inside, first_words(general, _CLASS_WORDS)], len(general.sides))
        features, starts = _native.hashed_ngrams(splitter(), both.sides)
        counts = np.ones(_native.FEATURE_COUNT, np.float32)
        np.add.at(counts, features, np.float32(1))
        rarities = 1 + np.log(np.float32(len(both) + 1) / counts)
        weights, bias = self.fit(Examples(features, starts, rarities, len(self._inside)))
        table = np.column_stack([weights, rarities])
        return lambda batch: _native.weigh_ngrams(splitter(), batch.sides, table) + bias

    @abstractmethod
    def fit(self, examples: Examples) -> tuple[NDArray[np.float32], float]:
        """The weights and the bias, which score the domain below 0."""


class LogisticClassifier(_Classifier):
    """The score is the log-odds against the domain."""

    _INVERSE_PENALTY = 10

    def fit(self, examples: Examples) -> tuple[NDArray[np.float32], float]:
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import SGDClassifier
        from sklearn.preprocessing import normalize

        features, starts, rarities, inside = examples
        size = len(starts) - 1
        matrix = csr_matrix((rarities[features], features, starts), (size, len(rarities)))
        # The exact solvers would copy the matrix at twice its size.
        model = SGDClassifier(
            "log_loss",
            alpha=1 / (self._INVERSE_PENALTY * size),
            class_weight="balanced",
            learning_rate="constant",
            eta0=0.5,
            max_iter=10,
            tol=None,
            random_state=self.seed,
        ).fit(normalize(matrix, copy=False), np.arange(size) >= inside)
        return model.coef_[0].astype(np.float32), float(model.intercept_[0])


class SupportVectorClassifier(_Classifier):
    """Our own solver: importing scikit-learn takes longer than selecting from a small pool."""

    COST = 0.5

    def fit(self, examples: Examples) -> tuple[NDArray[np.float32], float]:
        weights = _native.fit_support_vectors(*examples, self.COST, self.seed)
        return weights[:-1], float(weights[-1])
