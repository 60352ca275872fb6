"""Which words the phrase table expects in a sentence's translation, whatever the search chose."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from hybrid_mt import _native

_OPTIONS = 8  # For each source phrase.
_DIRECT_PROBABILITY = 2  # Its place among the table's scores.
_STEM = 5  # Characters. Another form of the expected word is nearly as good.
_LONGEST_WORD = 12
_PHRASES_KEPT = 20_000


class _Expected(NamedTuple):
    letters: dict[str, float]  # By stem: the word's length times its probability.
    total: float  # Of those.
    probability: float  # That the options hold together. It is 0 for an unknown phrase.


class Expectations:
    """Threads may share one."""

    def __init__(self, table: _native.PhraseTable) -> None:
        # A search with no other model lists a phrase's likeliest entries, if cutting it costs much.
        column = min(_DIRECT_PROBABILITY, table.score_count - 1)
        weights = [*(float(at == column) for at in range(table.score_count)), -30]
        features = [_native.table_feature(table), _native.phrase_penalty_feature()]
        settings = _native.SearchSettings(_OPTIONS, 0, _OPTIONS, 2, False)
        decoder = _native.Decoder(table, features, weights, settings, None)
        self._of = lru_cache(_PHRASES_KEPT)(partial(_expected, decoder, column))

    def signals(self, source: Sequence[str], target: str) -> dict[str, float]:
        """Both are tokens. Each source word and each two neighbours have their say."""
        stems = {word[:_STEM] for word in target.lower().split()}
        words = [*map(self._of, source)]
        phrases = [*words, *map(self._of, map(" ".join, pairwise(source)))]
        met = sum(n for own in phrases for stem, n in own.letters.items() if stem in stems)
        size, known = sum(map(len, source)) + len(source) + 1, [*zip(source, words, strict=True)]
        unknown = [word for word, own in known if not own.probability and word.isalpha()]
        return {
            "expected words": (met + 1) / (sum(own.total for own in phrases) + 2),
            "unambiguous words": sum(len(word) * own.probability for word, own in known) / size,
            "unknown words": sum(len(word) for word in unknown if word.islower()) / size,
            "unknown names": sum(len(word) for word in unknown if not word.islower()) / size,
            "marks": sum(len(word) for word in source if not word.isalpha()) / size,
        }


def _expected(decoder: _native.Decoder, column: int, phrase: str) -> _Expected:
    options = [
        (own.text, math.exp(own.values[column]))
        for own in decoder.decode(phrase, _OPTIONS)
        if len(own.segments) == 1 and not own.unknown
    ]
    held = sum(probability for _, probability in options)
    letters: dict[str, float] = {}
    for text, probability in options:
        for word in text.lower().split():
            if word[0] != "&":  # An escaped mark.
                stem, length = word[:_STEM], min(len(word), _LONGEST_WORD)
                letters[stem] = letters.get(stem, 0) + length * probability / held
    return _Expected(letters, sum(letters.values()), min(held, 1))
