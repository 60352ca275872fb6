"""Telling that an engine only gave its input back."""

import re

_WORD = re.compile(r"[^\W\d_]+")
_LEAST_WORDS = 2  # After the first.


def is_copy(translation: str, source: str) -> bool:
    """A name or a short label may rightly stay as it is, so only ordinary words count."""
    words = _WORD.findall(source)
    ordinary = sum(len(word) > 2 and not word[0].isupper() for word in words[1:])
    is_same = _WORD.findall(translation.lower()) == _WORD.findall(source.lower())
    return is_same and ordinary >= _LEAST_WORDS
