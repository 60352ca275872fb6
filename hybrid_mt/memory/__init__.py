"""The translation memory, and finding a sentence's closest pairs in it."""

from hybrid_mt.memory.match import Match
from hybrid_mt.memory.memory import Memory

__all__ = ["Match", "Memory"]
