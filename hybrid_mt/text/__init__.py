"""Raw text to the tokens that models see, and back."""

from hybrid_mt.text.processor import TextProcessor, is_protected
from hybrid_mt.text.settings import TextSettings
from hybrid_mt.text.sniffing import looks_tokenised

__all__ = ["TextProcessor", "TextSettings", "is_protected", "looks_tokenised"]
