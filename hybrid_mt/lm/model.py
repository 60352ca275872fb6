"""Scoring sentences."""

import math
from dataclasses import dataclass

from hybrid_mt.errors import StrPath
from hybrid_mt.lm.files import load_native


@dataclass(frozen=True, slots=True)
class SentenceScore:
    log10_probability: float
    tokens: int
    """The words and the end of the sentence."""
    unknown: int


class LanguageModel:
    """An n-gram model, from an ARPA file or from the stored form, which is much faster to open."""

    def __init__(self, path: StrPath, *, encoding: str = "utf-8") -> None:
        self._model = load_native(path, encoding)

    @property
    def order(self) -> int:
        return self._model.order

    def score(self, sentence: str) -> SentenceScore:
        """Scores a tokenised sentence, between `<s>` and `</s>`."""
        return SentenceScore(*self._model.score(sentence))


def perplexity(log10_probability: float, tokens: int) -> float:
    try:
        return math.pow(10, -log10_probability / tokens)
    except OverflowError:
        return math.inf
