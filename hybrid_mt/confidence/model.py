"""From a translation's signals to its confidence, by logistic regression."""

import math
from collections.abc import Iterable, Mapping

# Systems store their weights by the signals' names, so a signal that changes needs a new name.
Signals = Mapping[str, float]
Weights = Mapping[str, float]

RIVALS = 10  # How many of the search's best translations a candidate is compared with.

# What each kind of warning leaves of a confidence. Few dev sentences have any, so none is fitted.
_LEFT_BY_A_WARNING = 0.5
_LEFT_BY_KIND = {
    "unknown word": 1.0,  # These are among the signals, which tell a name from an ordinary word.
    "guessed word": 0.9,
    "ambiguous separator": 0.9,
    "unbalanced markup": 0.9,
}


def use_of(origin: str | None, with_matches: bool) -> str:
    """The name of the weights for a sentence with drafts of this origin, or none."""
    use = "with matches" if with_matches else "alone"
    return f"{use}, on {origin} drafts" if origin else use


def chance(weights: Weights, signals: Signals) -> float:
    log_odds = sum(weights.get(name, 0) * value for name, value in signals.items())
    return (1 + math.tanh(log_odds / 2)) / 2  # The logistic function, which cannot overflow so.


def lowered(confidence: float, warnings: Iterable[str]) -> float:
    kinds = {warning.partition(":")[0] for warning in warnings}
    return confidence * math.prod(_LEFT_BY_KIND.get(k, _LEFT_BY_A_WARNING) for k in sorted(kinds))
