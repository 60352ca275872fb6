"""Translation metrics, through sacrebleu."""

from hybrid_mt.evaluation.metrics import Score, evaluate

__all__ = ["Score", "evaluate"]
