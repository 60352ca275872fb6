"""The settings of a combination of tables, and what can be checked before reading any."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from hybrid_mt import _native
from hybrid_mt.errors import InputError, require_choice, require_within

MethodName = Literal[
    "interpolation",
    "modified-interpolation",
    "instance-weighting",
    "fill-up",
    "back-off",
    "repeat",
    "indicators",
]
DomainFeatures = Literal["indicator", "ratio", "subset"]
Weights = Sequence[float] | Sequence[Sequence[float]]
WeightRows = tuple[tuple[float, ...], ...]  # By score, then table.

DEFAULT_MEMORY_MB = 1024
_MOST_SUBSET_TABLES = 6
_WEIGHT_RANGE = (1e-30, 1e30)  # Keeps every weighted sum finite and above 0.


@dataclass(frozen=True)
class Recipe:
    method: MethodName
    weights: WeightRows | None = None  # A single row serves every score.
    repeats: int | None = None
    max_new_length: int | None = None
    domain_features: DomainFeatures | None = None
    good_turing: bool = False

    def check(self, table_count: int) -> None:
        for row in self.weights or ():
            if len(row) != table_count:
                raise InputError(
                    f"expected {table_count} weights, one for each table, found {len(row)}"
                )
            least, most = _WEIGHT_RANGE
            for weight in row:
                if math.isnan(weight) or not least <= weight <= most:
                    raise InputError(f"a weight must be from {least} to {most}, not {weight}")
        if self.repeats is not None:
            require_within("the number of repeats", self.repeats, 1, 10**9)
        if self.max_new_length is not None:
            longest = _native.MAX_PHRASE_LENGTH
            require_within("the length of new source phrases", self.max_new_length, 1, longest)
        if self.domain_features is not None:
            require_choice("domain features", self.domain_features, get_args(DomainFeatures))
        if self.domain_features == "subset" and table_count > _MOST_SUBSET_TABLES:
            raise InputError(
                f"subset features take at most {_MOST_SUBSET_TABLES} tables, "
                "since each table doubles their number"
            )


def weight_rows(weights: Weights) -> WeightRows:
    rows = [weights] if all(not hasattr(row, "__len__") for row in weights) else weights
    try:
        return tuple(tuple(map(float, row)) for row in rows)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise InputError(
            "the weights must be numbers: one for each table, or one such list for each score"
        ) from None
