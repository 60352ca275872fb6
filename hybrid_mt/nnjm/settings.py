"""What a joint model looks like and how it is trained."""

import math
from dataclasses import dataclass, replace
from typing import Literal, get_args

from hybrid_mt import _native
from hybrid_mt.errors import InputError, require_choice, require_within

Noise = Literal["unigram", "uniform"]
FusionStart = Literal["mean", "sum"]
AdaptationMethod = Literal[
    "fine-tune", "linear", "log-linear", "ndam-v1", "ndam-v2", "nfm-1", "nfm-2"
]

_MAX_COUNT = 10**8


@dataclass(frozen=True, kw_only=True)
class JointModelSettings:
    """The defaults suit a corpus of one or two million words."""

    source_vocabulary: int = 20_000
    target_vocabulary: int = 40_000
    min_count: int = 2  # Rarer words become <unk>, which would otherwise go untrained.
    source_radius: int = 4
    history_length: int = 4
    embedding: int = 150
    hidden: int = 750
    epochs: int = 4
    max_examples: int | None = None  # Fewer epochs, if they would pass it; never less than one.
    patience: int = 3  # Stop after this many epochs without a better dev perplexity.
    batch: int = 1000
    noise: Noise = "unigram"
    noise_samples: int = 500
    learning_rate: float = 0.002
    dropout: float = 0.2
    max_gradient_norm: float = 5.0

    def __post_init__(self) -> None:
        require_context(self.source_radius, self.history_length)
        for name in ("embedding", "hidden"):
            _require_count(name, getattr(self, name), 1, _native.MAX_LAYER_SIZE)
        for name in (
            "source_vocabulary",
            "target_vocabulary",
            "min_count",
            "epochs",
            "patience",
            "batch",
            "noise_samples",
        ):
            _require_count(name, getattr(self, name), 1, _MAX_COUNT)
        for name in ("learning_rate", "max_gradient_norm"):
            value = getattr(self, name)
            _require(0 < value < math.inf, name, "a finite number above 0", value)
        _require(0 <= self.dropout < 1, "dropout", "at least 0 and below 1", self.dropout)
        require_choice("noise", self.noise, get_args(Noise))
        if self.max_examples is not None:
            _require_count("max_examples", self.max_examples, 1, _MAX_COUNT**2)

    def epochs_over(self, examples: int) -> int:
        if self.max_examples is None:
            return self.epochs
        return min(self.epochs, max(1, self.max_examples // examples))


@dataclass(frozen=True, kw_only=True)
class AdaptationSettings:
    """NDAM trains a new network, so it takes its epochs and rate from JointModelSettings."""

    ndam_lambda: float = 0.5  # 1 is plain training, and 0 trusts the given models alone.
    # For fine-tuning and fusion, which go on from trained networks.
    epochs: int = 2
    learning_rate: float = 0.0005
    fusion_start: FusionStart = "mean"  # The sum of the scores is far from normalised.

    def __post_init__(self) -> None:
        _require(0 <= self.ndam_lambda <= 1, "NDAM lambda", "from 0 to 1", self.ndam_lambda)
        require_choice("fusion start", self.fusion_start, get_args(FusionStart))
        self.applied_to(JointModelSettings())

    def applied_to(self, settings: JointModelSettings) -> JointModelSettings:
        return replace(settings, epochs=self.epochs, learning_rate=self.learning_rate)


def require_context(source_radius: int, history_length: int) -> None:
    _require_count("source_radius", source_radius, 0, _native.MAX_SOURCE_RADIUS)
    _require_count("history_length", history_length, 0, _native.MAX_HISTORY_LENGTH)


def _require_count(name: str, value: int, least: int, most: int) -> None:
    require_within(f"the joint model's {name.replace('_', ' ')}", value, least, most)


def _require(holds: bool, name: str, rule: str, value: object) -> None:
    if not holds:
        raise InputError(f"the joint model's {name.replace('_', ' ')} must be {rule}, not {value}")
