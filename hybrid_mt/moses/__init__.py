"""Our joint models and systems inside real Moses."""

from hybrid_mt.moses.building import build_decoder
from hybrid_mt.moses.exporting import export_system

__all__ = ["build_decoder", "export_system"]
