"""The course of a training run: its validations, its learning rate and its end."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from hybrid_mt.nmt.settings import NmtSettings

_WINDING_DOWN = 0.4  # The last share of the run, over which the rate falls to nothing.
_AFTER_LEVELLING = 1.25  # The run's length, against the point where it levelled off.
_LEAST_GAIN_IN_LOSS = 0.005


class Validation(NamedTuple):
    updates: int
    seconds: float
    loss: float  # Per subword.
    bleu: float

    @property
    def merit(self) -> tuple[float, float]:
        return self.bleu, -self.loss


@dataclass
class Course:
    settings: NmtSettings
    updates_per_epoch: int
    validations: list[Validation] = field(default_factory=list)

    @property
    def best(self) -> Validation:
        return max(self.validations, key=lambda validation: validation.merit)

    def shares_done(self, updates: int, seconds: float) -> dict[str, float]:
        """Towards each of the things that can end the run."""
        return {
            "epochs": updates / (self.settings.epochs * self.updates_per_epoch),
            "minutes": seconds / 60 / (self.settings.minutes or math.inf),
            "levelled off": updates / (_AFTER_LEVELLING * self._levelled_at()),
        }

    def rate(self, updates: int, share_done: float) -> float:
        warming = (updates + 1) / self.settings.warm_up
        return self.settings.learning_rate * min(1, warming, (1 - share_done) / _WINDING_DOWN)

    def _levelled_at(self) -> float:
        loss, bleu, idle = math.inf, -math.inf, 0
        for validation in self.validations:
            gained = validation.bleu > bleu or validation.loss < loss - _LEAST_GAIN_IN_LOSS
            idle = 0 if gained else idle + 1
            if idle == self.settings.patience:
                return validation.updates
            loss, bleu = min(loss, validation.loss), max(bleu, validation.bleu)
        return math.inf
