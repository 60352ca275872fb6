"""The weights of a linear mixture of models, fitted by expectation maximisation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_SMALLEST_MOVE = 1e-6
_MAX_STEPS = 10_000
_LEAST_WEIGHT = 1e-30  # EM can drive a weight to 0, and mixtures are stored as logarithms.


class Mixture(NamedTuple):
    weights: tuple[float, ...]
    log_likelihoods: tuple[float, ...]
    """The mean per example, at the start and after each step."""


def fit_mixture(log_probabilities: NDArray[np.float64]) -> Mixture:
    """The most likely weights, given natural logs with a row per example and a column per model.

    A model may give an example minus infinity, as long as another one does not.
    """
    if log_probabilities.ndim != 2 or log_probabilities.size == 0:
        raise ValueError("a mixture needs at least one example and one model")
    peaks = log_probabilities.max(axis=1)
    if not np.isfinite(peaks).all():
        raise ValueError("each example needs a finite log probability from some model, and no NaN")
    # Scaling a row leaves the models' shares of it alone, and keeps it from underflowing.
    scaled = np.exp(log_probabilities - peaks[:, np.newaxis])
    examples, models = scaled.shape
    mean_peak = peaks.mean()

    weights = np.full(models, 1 / models)
    mixed = scaled @ weights
    log_likelihoods = [float(mean_peak + np.log(mixed).mean())]
    for _ in range(_MAX_STEPS):
        previous, weights = weights, weights * ((1 / mixed) @ scaled) / examples
        weights = weights.clip(min=_LEAST_WEIGHT)
        mixed = scaled @ weights
        log_likelihoods.append(float(mean_peak + np.log(mixed).mean()))
        if np.abs(weights - previous).max() < _SMALLEST_MOVE:
            break
    return Mixture(tuple(weights.tolist()), tuple(log_likelihoods))
