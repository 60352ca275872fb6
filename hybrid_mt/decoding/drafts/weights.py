"""The embedded decoder, following drafts."""

from collections.abc import Mapping

from hybrid_mt.decoding.config import FeatureSpec
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.with_memory import weight_unit

NamedWeights = Mapping[str, tuple[float, ...]]  # By the feature's name.

NAME = "Drafts0"
# In the order of cpp_ext/features/drafts.cc, and in units of `weight_unit`. Tuned with t5-small on
# the dev sets of experiments/studies/multi.toml.
DEFAULT_WEIGHTS = (
    *(-0.18, 0.22, 0.09, 0.06, 0.25, -0.05, -0.03),
    *(-0.46, -0.82, -0.32, -0.1, 0.07, -0.32, 0.17),
)
RELIANCE = 13  # The place of its weight.
MISSES = range(5)  # The places of those for missed n-grams, and for the length that offsets them.


def following_drafts(engine: Engine, tuned: NamedWeights | None) -> Engine:
    """Weights that were tuned with drafts take the place of the engine's own too."""
    unit = weight_unit(engine.config)
    spec = FeatureSpec("drafts", NAME, tuple(unit * weight for weight in DEFAULT_WEIGHTS))
    return engine.with_feature(spec, tuned)
