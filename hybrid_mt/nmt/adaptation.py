"""Plain SGD on a sentence's matches.

Each step writes the new weights over its own gradient. The generic weights are only read, so there
is nothing to copy before and nothing to reset after.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import torch

from hybrid_mt.memory.match import Match
from hybrid_mt.nmt.batches import by_length
from hybrid_mt.nmt.loss import add_gradient, gradient_norm, loss_and_gradient
from hybrid_mt.nmt.model import Model
from hybrid_mt.nmt.schedule import Lesson
from hybrid_mt.nmt.subwords import IdPair
from hybrid_mt.nmt.weights import Weights

MAX_PAIR_SUBWORDS = 400  # The work grows with the product of the two lengths.

_BATCH_SUBWORDS = 800


def usable_matches(model: Model, matches: Sequence[Match]) -> list[Match]:
    return [
        match
        for match, pair in zip(matches, encoded(model, matches), strict=True)
        if all(0 < len(ids) <= MAX_PAIR_SUBWORDS for ids in pair)
    ]


def encoded(model: Model, matches: Sequence[Match]) -> list[IdPair]:
    return [model.subwords.encode_pair(match.source, match.target) for match in matches]


def adapted(model: Model, lessons: Sequence[Lesson]) -> Model:
    """The lessons end together, and the first has the last word in each epoch."""
    pairs = [encoded(model, lesson.matches) for lesson in lessons]
    for remaining in range(max(lesson.epochs for lesson in lessons), 0, -1):
        for lesson, own in reversed(list(zip(lessons, pairs, strict=True))):
            if lesson.epochs >= remaining:
                model = Direction(model, own).step(lesson.rate, last=True)
    return model


class Direction:
    """The gradient of the summed loss, clipped to norm 1. FloatingPointError if not finite."""

    def __init__(self, model: Model, pairs: Sequence[IdPair]) -> None:
        lengths = np.array([list(map(len, pair)) for pair in pairs])
        parts = (
            loss_and_gradient(model.weights, [pairs[row] for row in rows])[1]
            for rows in by_length(lengths, _BATCH_SUBWORDS, len(pairs))
        )
        self._model = model
        self._gradient: Weights = reduce(add_gradient, parts)
        norm = gradient_norm(self._gradient)
        if not math.isfinite(norm):
            raise FloatingPointError
        self._scale = 1 / max(1, norm)

    def step(self, rate: float, *, last: bool = False) -> Model:
        """The model one step on. The `last` step uses the gradient up."""
        size = rate * self._scale
        if size > torch.finfo(torch.float32).max:
            raise FloatingPointError
        weights = {
            name: torch.add(
                self._model.weights[name], part, alpha=-size, out=part if last else None
            )
            for name, part in self._gradient.items()
        }
        return replace(self._model, weights=weights)
