"""Fetching, fine-tuning and running a pretrained Transformer. Importing this loads no torch."""

from hybrid_mt.pretrained.preparing import prepare

__all__ = ["prepare"]
