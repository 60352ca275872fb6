"""Word alignment."""

from hybrid_mt.alignment.aligner import align

__all__ = ["align"]
