"""A memory's matches, as the decoder takes them."""

import unicodedata
from collections.abc import Iterable, Sequence

from hybrid_mt import _native
from hybrid_mt.decoding.engine import Engine, Matches
from hybrid_mt.memory.match import Match
from hybrid_mt.text import TextProcessor

_SHORTEST_TERM_BYTES = 4  # An article that changed with its noun must not be forced on others.


def for_decoder(matches: Iterable[Match], source: TextProcessor, target: TextProcessor) -> Matches:
    return [
        _native.MemoryMatch(source.encode(own.source), target.encode(own.target), own.similarity)
        for own in matches
    ]


def with_corrections(
    matches: Sequence[Match], source: TextProcessor, target: TextProcessor, engine: Engine
) -> Matches:
    """A correction's terms are the words that the system would not have written without it."""
    ordinary = for_decoder((own for own in matches if not own.correction), source, target)

    def corrected(match: Match) -> _native.MemoryMatch:
        tokens, wanted = source.encode(match.source), target.encode(match.target)
        written = set(engine.translate(tokens, ordinary).lower().split())
        terms = [word for word in wanted.split() if _is_term(word) and word.lower() not in written]
        return _native.MemoryMatch(tokens, wanted, match.similarity, terms)

    return [*ordinary, *(corrected(own) for own in matches if own.correction)]


def _is_term(word: str) -> bool:
    is_lettered = all(unicodedata.category(own)[0] in "LM" for own in word.replace("-", ""))
    return is_lettered and len(word.encode()) >= _SHORTEST_TERM_BYTES
