"""Fitting the weights to translations whose chrF is known."""

from collections.abc import Sequence

import numpy as np

from hybrid_mt.confidence.model import Signals, Weights

GOOD_CHRF = 50

_BLUR = 5  # Points of chrF. A score near the line counts partly as good, which wastes less data.
_FIRMNESS = 100.0  # How strongly a weight is held to its start, for a signal whose variance is 1.
_LEAST_VARIANCE = 0.01  # A few sentences must not overturn a rare signal, such as unknown words.
_STEPS = 200


def fitted(
    signals: Sequence[Signals], chrf: Sequence[float], start: Weights, firmness: float = _FIRMNESS
) -> dict[str, float]:
    """The fewer the translations, the nearer the weights stay to `start`."""
    if not signals:
        return dict(start)
    names = list(dict.fromkeys(["constant", *(name for own in signals for name in own)]))
    values = np.array([[own.get(name, 0) for name in names] for own in signals], float)
    good = (1 + np.tanh((np.array(chrf) - GOOD_CHRF) / _BLUR / 2)) / 2
    started = values @ [start.get(name, 0) for name in names]

    # Centred signals leave the constant free to follow the system's general quality.
    means = np.r_[0, values.mean(axis=0)[1:]]
    values -= means
    pull = firmness * np.r_[0.1, np.maximum(values.var(axis=0)[1:], _LEAST_VARIANCE)]
    # The loss never curves more than this, so no step can overshoot.
    inverse = np.linalg.inv(values.T @ values / 4 + np.diag(pull))
    change = np.zeros(len(names))
    for _ in range(_STEPS):
        predicted = (1 + np.tanh((started + values @ change) / 2)) / 2
        change += inverse @ (values.T @ (good - predicted) - pull * change)
    change[0] -= means @ change
    return {n: round(start.get(n, 0) + float(c), 3) for n, c in zip(names, change, strict=True)}
