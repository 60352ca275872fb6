"""What a decoder is made of, whether a system folder or a moses.ini describes it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal, Self

from hybrid_mt.errors import InputError, require_within

EngineName = Literal["embedded", "moses"]

DEFAULT_POP_LIMIT = 800
MOSES_INI_POP_LIMIT = 2000  # Its user expects what Moses's far slower stack search finds.
MOSES_POP_LIMIT = 1000  # For a system in Moses.
MAX_POP_LIMIT = 1_000_000
MAX_REACH = 63  # Words: the search tracks coverage in one machine word.
_MAX_WEIGHT = 1e6  # Keeps every float32 score finite.


def check_pop_limit(pop_limit: int) -> None:
    require_within("the pop limit", pop_limit, 1, MAX_POP_LIMIT)


@dataclass(frozen=True)
class FeatureSpec:
    kind: str  # A key of features.KINDS.
    name: str
    weights: tuple[float, ...]
    tunable: bool = True
    path: Path | None = None

    def __post_init__(self) -> None:
        for weight in self.weights:
            if not math.isfinite(weight) or abs(weight) > _MAX_WEIGHT:
                raise InputError(
                    f"the weight {weight} of {self.name} must be a finite number "
                    f"within ±{_MAX_WEIGHT:,.0f}"
                )


@dataclass(frozen=True)
class SearchLimits:
    distortion_limit: int = 6
    table_limit: int = 20  # 0 keeps every translation of a phrase.
    max_phrase_length: int = 20
    keep_markup_order: bool = False

    def __post_init__(self) -> None:
        require_within("the distortion limit", self.distortion_limit, 0, MAX_REACH)
        require_within("the table limit", self.table_limit, 0, 2**31)
        require_within("the phrase length limit", self.max_phrase_length, 1, MAX_REACH)
        if not isinstance(self.keep_markup_order, bool):
            raise InputError("keep_markup_order must be true or false")


@dataclass(frozen=True)
class DecoderConfig:
    origin: Path  # The file to name in errors.
    table: Path
    features: tuple[FeatureSpec, ...]
    limits: SearchLimits
    # With these, the search keeps numbers and negation. Without, it searches as Moses does.
    languages: tuple[str, str] | None = None

    @property
    def weights(self) -> list[float]:
        return [weight for feature in self.features for weight in feature.weights]

    @property
    def tunable(self) -> list[bool]:
        return [feature.tunable for feature in self.features for _ in feature.weights]

    def by_feature(self, values: Sequence[float]) -> dict[str, tuple[float, ...]]:
        """Splits a flat list of weights or feature values."""
        rest = iter(values)
        return {spec.name: tuple(islice(rest, len(spec.weights))) for spec in self.features}

    def with_weights(self, weights: Sequence[float]) -> Self:
        return self.with_named_weights(self.by_feature(weights))

    def with_named_weights(self, named: Mapping[str, tuple[float, ...]]) -> Self:
        features = tuple(
            replace(spec, weights=named.get(spec.name, spec.weights)) for spec in self.features
        )
        return replace(self, features=features)
