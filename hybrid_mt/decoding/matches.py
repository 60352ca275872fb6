"""A memory's matches, as the decoder takes them."""

import unicodedata
from collections.abc import Iterable, Sequence

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.engine import Engine, Matches
from hybrid_mt.decoding.source_tokens import Tokenising, as_searched
from hybrid_mt.memory.match import Match
from hybrid_mt.text.negation import is_negative_word, is_opposed, knows_negation, negated_words

_SHORTEST_TERM_BYTES = 4  # An article that changed with its noun must not be forced on others.


def for_decoder(matches: Iterable[Match], prose: str, how: Tokenising) -> Matches:
    """`prose` is that of the sentence that they were found for."""
    return [_native_match(own, _tokens(own, how), [], prose, how) for own in matches]


def with_corrections(
    matches: Sequence[Match], prose: str, how: Tokenising, engine: Engine
) -> Matches:
    """A correction's terms are the words that the system would not have written without it."""
    ordinary = for_decoder((own for own in matches if not own.correction), prose, how)

    def corrected(match: Match) -> _native.MemoryMatch:
        tokens, wanted = pair = _tokens(match, how)
        written = set(engine.translate(tokens, ordinary).lower().split())
        terms = [word for word in wanted.split() if _is_term(word) and word.lower() not in written]
        return _native_match(match, pair, terms, prose, how)

    return [*ordinary, *(corrected(own) for own in matches if own.correction)]


def _tokens(match: Match, how: Tokenising) -> tuple[str, str]:
    pair = how.source.encode(match.source), how.target.encode(match.target)
    return as_searched(pair, how.number_classes)


def _native_match(
    match: Match, tokens: tuple[str, str], terms: list[str], prose: str, how: Tokenising
) -> _native.MemoryMatch:
    source, target = base_language(how.source.language), base_language(how.target.language)
    barred = []
    if knows_negation(source, target) and is_opposed(prose, match.source, source):
        # The rest of it may be followed, but not the words that carry or lack the negation.
        barred = [word for word in tokens[1].split() if is_negative_word(word, target)]
        barred += negated_words(prose, source)
    return _native.MemoryMatch(*tokens, match.similarity, terms, barred)


def _is_term(word: str) -> bool:
    is_lettered = all(unicodedata.category(own)[0] in "LM" for own in word.replace("-", ""))
    return is_lettered and len(word.encode()) >= _SHORTEST_TERM_BYTES
