"""n-gram language models: estimating, mixing, converting and scoring."""

from hybrid_mt.lm.files import compile_lm, export_lm
from hybrid_mt.lm.interpolation import interpolate_lms
from hybrid_mt.lm.model import LanguageModel, SentenceScore
from hybrid_mt.lm.training import train_lm

__all__ = [
    "LanguageModel",
    "SentenceScore",
    "compile_lm",
    "export_lm",
    "interpolate_lms",
    "train_lm",
]
