"""A memory's matches, as the decoder takes them."""

from collections.abc import Iterable

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.engine import Matches
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.memory.match import Match
from hybrid_mt.text.negation import is_negative_word, is_opposed, knows_negation, negated_words

_SHORTEST_CONTENT_WORD, _ENDING = 4, 3  # Letters.


def for_decoder(matches: Iterable[Match], prose: str, how: Tokenising) -> Matches:
    """`prose` is that of the sentence that they were found for."""
    return [_native_match(own, prose, how) for own in matches]


def _native_match(match: Match, prose: str, how: Tokenising) -> _native.MemoryMatch:
    tokens, lowered = how.searched_pair(match.source, match.target), prose.lower()
    source, target = base_language(how.source.language), base_language(how.target.language)
    # Or a match for "Delete the file" would put "fichier" into "Delete the folder".
    barred = [word for word in tokens[0].split() if _is_absent(word, lowered)]
    if knows_negation(source, target) and is_opposed(prose, match.source, source):
        # The rest of it may be followed, but not the words that carry or lack the negation.
        barred += [word for word in tokens[1].split() if is_negative_word(word, target)]
        barred += negated_words(prose, source)
    return _native.MemoryMatch(*tokens, match.similarity, barred)


def _is_absent(word: str, prose: str) -> bool:
    """Whether it is a content word that the text lacks in any form."""
    start = word[: max(len(word) - _ENDING, _SHORTEST_CONTENT_WORD)].lower()
    return len(word) >= _SHORTEST_CONTENT_WORD and word.isalpha() and start not in prose
