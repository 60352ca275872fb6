"""What a neural system looks like and how it is trained."""

import math
from dataclasses import dataclass, replace
from typing import Literal, get_args

from hybrid_mt.errors import InputError, require_choice, require_within

Preset = Literal["cpu", "paper"]
Optimiser = Literal["adam", "adagrad"]
Strategy = Literal["dynamic", "dynamic-rate", "fixed", "li"]

DEFAULT_BEAM, MAX_BEAM = 5, 100

_LIMITS = {
    "vocabulary": (300, 200_000),  # The 256 bytes are always in it.
    "embedding": (1, 8192),
    "hidden": (1, 8192),
    "max_length": (2, 500),
    "batch_subwords": (2, 10**6),
    "batch_pairs": (2, 10**6),
    "epochs": (1, 10**6),
    "warm_up": (1, 10**9),
    "validate_every": (1, 10**9),
    "patience": (1, 10**6),
}


@dataclass(frozen=True, kw_only=True)
class NmtSettings:
    """The defaults are the preset `cpu`."""

    vocabulary: int = 8000  # Subwords, shared by both languages.
    embedding: int = 256
    hidden: int = 256
    tied: bool = True  # One matrix embeds both languages and scores the output.
    max_length: int = 120  # In subwords. Longer pairs are skipped, and longer input is cut up.
    batch_subwords: int = 1600  # A batch ends at either limit.
    batch_pairs: int = 400
    optimiser: Optimiser = "adam"
    learning_rate: float = 0.003
    warm_up: int = 200  # In updates, as is validate_every.
    dropout: float = 0.1
    validate_every: int = 1000
    patience: int = 3  # Validations with no gain in dev BLEU or loss, before training winds down.
    epochs: int = 20
    minutes: float | None = None  # Training winds down so as to end by then.

    def __post_init__(self) -> None:
        for name, limits in _LIMITS.items():
            require_within(f"the setting '{name.replace('_', ' ')}'", getattr(self, name), *limits)
        require_choice("optimiser", self.optimiser, get_args(Optimiser))
        for name, value in ("learning rate", self.learning_rate), ("minutes", self.minutes):
            if value is not None and not 0 < value < math.inf:
                raise InputError(f"the {name} must be a finite number above 0, not {value}")
        if not 0 <= self.dropout < 1:
            raise InputError(f"the dropout must be at least 0 and below 1, not {self.dropout}")

    @staticmethod
    def preset(name: Preset) -> "NmtSettings":
        require_choice("preset", name, get_args(Preset))
        return NmtSettings() if name == "cpu" else _PAPER

    def for_fine_tuning(self) -> "NmtSettings":
        """A third of the rate, for fewer epochs, looked at more often."""
        return replace(
            self,
            learning_rate=self.learning_rate / 3,
            warm_up=min(self.warm_up, 20),
            validate_every=min(self.validate_every, 200),
            epochs=5,
            minutes=None,
        )


_PAPER = NmtSettings(
    vocabulary=89_500,
    embedding=500,
    hidden=1024,
    tied=False,
    max_length=50,
    batch_subwords=10**6,
    batch_pairs=100,
    optimiser="adagrad",
    learning_rate=0.01,
    dropout=0.0,
    validate_every=10_000,
)


def check_beam(beam: int) -> None:
    require_within("the beam", beam, 1, MAX_BEAM)
