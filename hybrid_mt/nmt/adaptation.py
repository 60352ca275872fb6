"""SGD on a sentence's matches.

Each step writes the new weights over its own gradient. The generic weights are only read, so there
is nothing to copy before and nothing to reset after.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

import torch

from hybrid_mt.memory.match import Match
from hybrid_mt.nmt.batches import in_batches
from hybrid_mt.nmt.loss import add_gradient, gradient_norm, loss_and_gradient
from hybrid_mt.nmt.model import Model
from hybrid_mt.nmt.schedule import Lesson
from hybrid_mt.nmt.subwords import IdPair
from hybrid_mt.nmt.weights import Weights

MAX_PAIR_SUBWORDS = 400  # The work grows with the product of the two lengths.

_BATCH_SUBWORDS = 500


def usable_matches(model: Model, matches: Sequence[Match]) -> list[Match]:
    return [
        match
        for match, pair in zip(matches, encoded(model, matches), strict=True)
        if all(0 < len(ids) <= MAX_PAIR_SUBWORDS for ids in pair)
    ]


def encoded(model: Model, matches: Sequence[Match]) -> list[IdPair]:
    return [model.subwords.encode_pair(match.source, match.target) for match in matches]


def adapted(model: Model, lessons: Sequence[Lesson]) -> Model:
    return deque(after_each_epoch(model, lessons), maxlen=1).pop()


def after_each_epoch(model: Model, lessons: Sequence[Lesson]) -> Iterator[Model]:
    """The lessons end together, and the first has the last word in each epoch."""
    pairs = [encoded(model, lesson.matches) for lesson in lessons]
    for left in reversed(range(max(lesson.epochs for lesson in lessons))):
        for lesson, own in reversed(list(zip(lessons, pairs, strict=True))):
            if (epoch := lesson.epochs - left) > 0:
                # The best rate for one step overshoots if it is kept up. Plain SGD keeps it up.
                rate = lesson.rate / math.sqrt(epoch) if model.scales else lesson.rate
                model = Direction(model, own).step(rate, last=True)
        yield model


class Direction:
    """The gradient of the summed loss, clipped to norm 1. FloatingPointError if not finite.

    Where the model has scales, each parameter is measured in units of its own scale.
    """

    def __init__(self, model: Model, pairs: Sequence[IdPair]) -> None:
        batches = in_batches(pairs, _BATCH_SUBWORDS)
        parts = (loss_and_gradient(model.weights, batch)[1] for batch in batches)
        self._model = model
        self._gradient: Weights = reduce(add_gradient, parts)
        for name, scales in (model.scales or {}).items():
            self._gradient[name] *= scales
        norm = gradient_norm(self._gradient)
        if not math.isfinite(norm):
            raise FloatingPointError
        self._clipping = 1 / max(1, norm)

    def step(self, rate: float, *, last: bool = False) -> Model:
        """The model one step on. The `last` step uses the gradient up."""
        size = rate * self._clipping
        if size > torch.finfo(torch.float32).max:
            raise FloatingPointError
        weights, scales = Weights(), self._model.scales
        for name, part in self._gradient.items():
            start, out = self._model.weights[name], part if last else None
            weights[name] = (
                torch.addcmul(start, part, scales[name], value=-size, out=out)
                if scales
                else torch.add(start, part, alpha=-size, out=out)
            )
        return replace(self._model, weights=weights)
