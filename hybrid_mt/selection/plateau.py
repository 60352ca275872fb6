"""The middle of the cut-offs that are about as good as the best.

A curve of perplexities is often flat over a tenfold range. Noise then decides where its lowest
point is, and where it first comes near that. A weighted mean of the whole range hardly moves.
"""

import math
from collections.abc import Mapping

import numpy as np

_SHARPNESS = 14  # A perplexity that is 5% higher halves a cut-off's weight.
_LEANING = 0.25  # Keeping too little costs more on unseen text than keeping too much.
_STEPS = 2000
_DOUBLING = math.log(2)


class Plateau:
    """Weighs every cut-off. The curve is by number of lines, and includes the whole pool."""

    def __init__(self, curve: Mapping[int, float]) -> None:
        counts = sorted(curve)
        self._size = counts[-1]
        places, losses = np.log(counts), np.log([curve[count] for count in counts])
        # Its last doubling is repeated past the end, or a curve that only falls would lose lines.
        change = losses[-1] - np.interp(places[-1] - _DOUBLING, places, losses)
        places = np.append(places, places[-1] + _DOUBLING)
        self._places = np.linspace(places[0], places[-1], _STEPS)
        losses = np.interp(self._places, places, np.append(losses, losses[-1] + change))
        merits = _LEANING * self._places - _SHARPNESS * losses
        self._weights = np.exp(merits - merits.max())

    def middle(self) -> int:
        """The weighted geometric mean."""
        return min(self._size, round(math.exp(np.average(self._places, weights=self._weights))))

    def share_between(self, low: int, high: int) -> float:
        """Of all the weight."""
        inside = (self._places >= math.log(low)) & (self._places < math.log(high))
        return float(self._weights[inside].sum() / self._weights.sum())
