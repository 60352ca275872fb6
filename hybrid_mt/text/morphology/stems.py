"""Snowball's stems."""

from collections.abc import Callable
from functools import cache, lru_cache
from threading import Lock
from typing import Any

from hybrid_mt.corpus.languages import language_name


@cache
def stemmer_of(language: str) -> Callable[[str], str]:
    """With no stemmer for the language, words stay whole."""
    try:
        stemmer = _stemmer("no" if language in ("nb", "nn") else language)
    except KeyError:
        return str
    lock = Lock()  # A stemmer keeps its word in one buffer.

    @lru_cache(50_000)
    def stem(word: str) -> str:
        with lock:
            return str(stemmer.stemWord(word)) or word

    return stem


def _stemmer(language: str) -> Any:
    try:
        import Stemmer
    except ModuleNotFoundError:
        # PyStemmer has no wheel for Python 3.15. This is Snowball in Python, which takes names.
        import snowballstemmer

        return snowballstemmer.stemmer("sesotho" if language == "st" else language_name(language))
    return Stemmer.Stemmer(language, 0)
