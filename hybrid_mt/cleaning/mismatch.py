"""How likely it is that the two sides of a pair do not match, and in which way."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.cleaning.signals import Floats
from hybrid_mt.cleaning.spoiling import FAULTS

Doubles = NDArray[np.float64]

_EXCHANGED = 0  # Its place among the faults.
_ROUNDS = 2
_NEWTON_STEPS = 6
_RIDGE = 1.0
_SHARE_STEPS = 30
_LARGEST_LOGIT = 30
_MOST_SHARE = 0.9

# A bad pair does more harm than a good one does good. So each fault is taken to be commoner than
# it is, and the more so the dirtier the pool. These were chosen on pools with known noise.
_IS_PARTIAL = np.array([own.is_partial for own in FAULTS])
_LEAST_PRIORS = np.where(_IS_PARTIAL, 0.002, 0.06)
_MOST_UNPROVEN_SHARE = 0.015
_BY_OWN_SHARE, _BY_ITS_SQUARE, _MOST_FOR_OWN = 2.0, 30.0, 0.33
_BY_SQUARE_OF_ALL, _MOST_FOR_ALL = 12.0, 0.085


class Mismatch:
    """One logistic regression for each fault, between real pairs and spoilt ones.

    The pool's own bad pairs are among the real ones. So a first round finds how common each fault
    is there, and a second one learns less from the pairs that seem to have one.
    """

    def __init__(
        self,
        trusted: Floats,
        pool: Floats,
        spoilt: Sequence[Floats],
        removed: float,
        is_strict: bool,
    ) -> None:
        """The share `removed` of the pool was taken out beforehand, as misaligned.

        A free translation looks like a partial mismatch. So those are taken to be common only if
        `is_strict`, which means that the trusted pairs show how close the pool's should be.
        """
        self._weights = np.zeros((len(FAULTS), len(pool)))
        real, trust = np.hstack([trusted, pool]), np.ones(trusted.shape[1] + pool.shape[1])
        for _ in range(_ROUNDS):
            for at, bad in enumerate(spoilt):
                self._weights[at] = _fitted(real, trust, bad, self._weights[at])
            shares = _shares(self._ratios(pool)) * (1 - removed)
            shares[_EXCHANGED] += removed
            if not is_strict:
                shares[_IS_PARTIAL] = np.minimum(shares[_IS_PARTIAL], _MOST_UNPROVEN_SHARE)
            self._priors = _priors(shares) * [bad.shape[1] > 0 for bad in spoilt]
            trust[trusted.shape[1] :] = 1 / (1 + self.odds(pool).sum(axis=0))
        self._usual_for_exchanged = np.median(self.strangeness(spoilt[_EXCHANGED]))

    def misaligned_share(self, signals: Floats) -> float:
        """Hardly a good pair looks worse than half of the exchanged ones do.

        Unlike the shares behind the odds, this holds even if much that was learnt as real is bad.
        """
        worse = np.mean(self.strangeness(signals) > self._usual_for_exchanged)
        return min(2 * float(worse), _MOST_SHARE)

    def strangeness(self, signals: Floats) -> Doubles:
        """It grows with the likelihood that the two sides have nothing to do with each other."""
        return np.asarray(self._ratios(signals)[_EXCHANGED])

    def odds(self, signals: Floats) -> Doubles:
        """Against each pair, with a row for each of FAULTS."""
        return np.asarray(self._priors[:, None] * self._ratios(signals))

    def _ratios(self, signals: Floats) -> Doubles:
        # Unlike a matrix product, this adds in the same order however the pairs are batched.
        logits = np.zeros((len(FAULTS), signals.shape[1]), np.float32)
        for weights, signal in zip(self._weights.T.astype(np.float32), signals, strict=True):
            logits += weights[:, None] * signal
        return np.exp(np.clip(logits, -_LARGEST_LOGIT, _LARGEST_LOGIT), dtype=np.float64)


def _priors(shares: Doubles) -> Doubles:
    """The odds of each fault, before a pair is seen."""
    own = np.minimum(_BY_OWN_SHARE * shares + _BY_ITS_SQUARE * shares**2, _MOST_FOR_OWN)
    cautious = _LEAST_PRIORS + own + min(_BY_SQUARE_OF_ALL * shares.sum() ** 2, _MOST_FOR_ALL)
    return np.asarray(np.maximum(cautious, shares / max(1 - shares.sum(), _MOST_FOR_OWN)))


def _shares(ratios: Doubles) -> Doubles:
    """The likeliest share of the pairs that has each fault, by expectation and maximisation."""
    shares = np.full(len(ratios), 0.02)
    for _ in range(_SHARE_STEPS):
        joint = shares[:, None] * ratios
        shares = (joint / (joint.sum(axis=0) + max(1 - shares.sum(), 0))).mean(axis=1)
    return shares


def _fitted(real: Floats, trust: Doubles, bad: Floats, start: Doubles) -> Doubles:
    """Both classes weigh the same, so that its odds are a ratio of likelihoods."""
    examples = np.hstack([real, bad]).astype(np.float64)
    labels = np.repeat([0.0, 1.0], [real.shape[1], bad.shape[1]])
    importance = np.concatenate([trust * bad.shape[1] / trust.sum(), np.ones(bad.shape[1])])

    def loss(weights: Doubles) -> float:
        logits = weights @ examples
        errors = np.logaddexp(0, logits) - labels * logits
        return float(importance @ errors + _RIDGE / 2 * weights @ weights)

    weights, ridge = start, _RIDGE * np.eye(len(start))
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-np.clip(weights @ examples, -_LARGEST_LOGIT, _LARGEST_LOGIT)))
        slope = examples @ (importance * (chances - labels)) + _RIDGE * weights
        scaled = examples * np.sqrt(importance * chances * (1 - chances))
        step, before = np.linalg.solve(scaled @ scaled.T + ridge, slope), loss(weights)
        # A full step can overshoot where the classes are nearly apart.
        tries = (weights - step / 2**halvings for halvings in range(10))
        weights = next((own for own in tries if loss(own) <= before), weights)
    return weights
