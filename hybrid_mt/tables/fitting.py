"""The weights under which a score predicts a dev set's phrase pairs best (Sennrich 2012)."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from hybrid_mt import _native

Vector = NDArray[np.float64]

# Relative to the first table's weight.
_LOG_BOUNDS = (math.log(1e-9), math.log(1e9))


class CrossEntropy:
    """In bits per phrase pair, as a function of the logarithms of all weights but the first."""

    def __init__(self, evidence: _native.Evidence, table_count: int) -> None:
        self._numerators = evidence.numerators().reshape(-1, table_count)
        self._denominators = evidence.denominators().reshape(-1, table_count)
        self._factor = evidence.factor_of_term().astype(np.intp)
        self._term_counts = np.bincount(self._factor)
        self._shares = evidence.occurrences_of_factor() / (evidence.occurrences * math.log(2))

    def __call__(self, logarithms: Vector) -> tuple[float, Vector]:
        """The value and its gradient."""
        weights = _weights(logarithms)
        above = self._numerators @ weights
        below = self._denominators @ weights
        terms = above / below
        sums = np.bincount(self._factor, terms)
        by_term = -(self._shares / sums)[self._factor] / below
        gradient = by_term @ self._numerators - (by_term * terms) @ self._denominators
        return float(-self._shares @ np.log(sums / self._term_counts)), (gradient * weights)[1:]


def fit(evidence: _native.Evidence, table_count: int) -> tuple[tuple[float, ...], float]:
    """The best weights, of which the first is 1, and their cross-entropy."""
    cross_entropy = CrossEntropy(evidence, table_count)
    # Corpora's weights lie orders of magnitude apart, so their logarithms are far better scaled.
    best: Vector = np.zeros(table_count - 1)
    if table_count > 1:
        best = minimize(
            cross_entropy,
            best,
            jac=True,
            method="L-BFGS-B",
            bounds=[_LOG_BOUNDS] * len(best),
            options={"ftol": 1e-13, "gtol": 1e-9},
        ).x
    return tuple(_weights(best).tolist()), cross_entropy(best)[0]


def _weights(logarithms: Vector) -> Vector:
    return np.insert(np.exp(logarithms), 0, 1.0)
