"""Snowball's stems."""

from collections.abc import Callable
from functools import cache, lru_cache
from threading import Lock


@cache
def stemmer_of(language: str) -> Callable[[str], str]:
    """With no stemmer for the language, words stay whole."""
    import Stemmer

    try:
        stemmer = Stemmer.Stemmer("no" if language in ("nb", "nn") else language, 0)
    except KeyError:
        return str
    lock = Lock()  # A stemmer keeps its word in one buffer.

    @lru_cache(50_000)
    def stem(word: str) -> str:
        with lock:
            return str(stemmer.stemWord(word)) or word

    return stem
