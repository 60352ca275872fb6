"""Raw text to the tokens that models see, and back."""

from hybrid_mt.text.processor import TextProcessor
from hybrid_mt.text.settings import TextSettings

__all__ = ["TextProcessor", "TextSettings"]
