"""Warnings about what cannot be guaranteed. Each reads "kind: detail"."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hybrid_mt.text.codes.finder import Languages
from hybrid_mt.text.negation import knows_negation, polarity_of
from hybrid_mt.text.segment import Segment


class Translated(NamedTuple):
    """What a check judges."""

    source: Segment
    translation: Segment
    languages: Languages
    polarity_was_kept: bool  # By the backend, phrase by phrase.


_LEAST_CHARACTERS = 30  # Shorter texts vary too much to judge.
_LENGTH_RATIO = 2.2
_SPARE_CHARACTERS = 15  # Translators often spell out a terse label, and seldom shorten one.
_DENSE = frozenset(("ja", "ko", "zh"))  # One character there does the work of about three.


def keeps_polarity(sentence: Translated) -> bool:
    source, translation, languages, was_kept = sentence
    if was_kept or not knows_negation(*languages):
        return True
    given, found = map(polarity_of, (source.prose, translation.prose), languages)
    return given.agrees_with(found)


def _polarity(sentence: Translated) -> Iterator[str]:
    source, translation, languages, _ = sentence
    if not keeps_polarity(sentence):
        yield "doubtful polarity: the source and the translation differ in their negations"
    elif not knows_negation(*languages):
        for segment, language in zip((source, translation), languages, strict=True):
            if knows_negation(language) and polarity_of(segment.prose, language).negators:
                yield f"doubtful polarity: negation is not checked from {' into '.join(languages)}"


def _length(sentence: Translated) -> Iterator[str]:
    source, translation, languages, _ = sentence
    given, found = (
        len(segment.prose) * (3 if language in _DENSE else 1)
        for segment, language in zip((source, translation), languages, strict=True)
    )
    limit = _LENGTH_RATIO * min(given, found) + (_SPARE_CHARACTERS if found > given else 0)
    if max(given, found) >= max(_LEAST_CHARACTERS, limit):
        yield f"odd length: the translation is far {'shorter' if found < given else 'longer'}"


# For each sentence that a backend translated.
CHECKS: tuple[Callable[[Translated], Iterator[str]], ...] = (_polarity, _length)
