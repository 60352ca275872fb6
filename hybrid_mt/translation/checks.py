"""Warnings about what cannot be guaranteed. Each reads "kind: detail"."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from hybrid_mt.text.codes.finder import Languages
from hybrid_mt.text.negation import knows_negation, polarity_of
from hybrid_mt.text.rough_negation import seems_negated, seems_negative
from hybrid_mt.text.scripts import is_in, is_wide, script_of
from hybrid_mt.text.segment import Segment


class Translated(NamedTuple):
    """What a check judges."""

    source: Segment
    translation: Segment
    languages: Languages
    polarity_was_kept: bool  # By the backend, phrase by phrase.
    warnings: tuple[str, ...] = ()  # The backend's own.


_NOT_LATIN = re.compile(r"[^\W\d\0-\u036f\u1e00-\u1eff]+")
_LEAST_CHARACTERS = 30  # Shorter texts vary too much to judge.
_LENGTH_RATIO = 2.2
_SPARE_CHARACTERS = 15  # Translators often spell out a terse label, and seldom shorten one.
# What a kana, a Hangul syllable and a Chinese character say beyond a Latin letter.
_DENSE = [
    (re.compile(own), more) for own, more in (("[ぁ-ヿ]", 0.4), ("[가-힣]", 1.5), ("[㐀-鿿]", 2))
]
_OTHER_NEGATIONS = "doubtful polarity: the source and the translation differ in their negations"


def keeps_polarity(sentence: Translated) -> bool:
    source, translation, languages, was_kept, _ = sentence
    if was_kept or not knows_negation(*languages):
        return True
    given, found = map(polarity_of, (source.prose, translation.prose), languages)
    return given.agrees_with(found)


def _polarity(sentence: Translated) -> Iterator[str]:
    source, translation, languages, *_ = sentence
    if not keeps_polarity(sentence):
        yield _OTHER_NEGATIONS
    elif not knows_negation(*languages):
        negated = list(map(seems_negated, (source.prose, translation.prose), languages))
        if None in negated and any(negated):
            yield f"doubtful polarity: negation is not checked from {' into '.join(languages)}"
        elif any(negated) and not all(
            map(seems_negative, (source.prose, translation.prose), languages)
        ):
            yield _OTHER_NEGATIONS


def _length(sentence: Translated) -> Iterator[str]:
    given, found = _size(sentence.source.prose), _size(sentence.translation.prose)
    limit = _LENGTH_RATIO * min(given, found) + (_SPARE_CHARACTERS if found > given else 0)
    if max(given, found) >= max(_LEAST_CHARACTERS, limit):
        yield f"odd length: the translation is far {'shorter' if found < given else 'longer'}"


def _size(prose: str) -> float:
    if prose.isascii():
        return len(prose)
    return len(prose) + sum(more * len(own.findall(prose)) for own, more in _DENSE)


def _script(sentence: Translated) -> Iterator[str]:
    """Words that stayed in the source's script. Latin ones are at home in any text."""
    source, translation, languages, _, warnings = sentence
    if source.prose.isascii() or not (left := _NOT_LATIN.findall(translation.prose)):
        return
    if (script := script_of(languages[1])) is None:
        return
    foreign = {own for own in "".join(left) if own in source.prose and not is_in(own, script)}
    words = (
        "".join(own)
        for word in left
        for is_foreign, own in groupby(word, foreign.__contains__)
        if is_foreign
    )
    for word in dict.fromkeys(words):
        if (len(word) > 1 or is_wide(word)) and not _is_named(word, warnings):  # α is a symbol.
            yield f"other script: {word}"


def _is_named(word: str, warnings: tuple[str, ...]) -> bool:
    return any(own.partition(": ")[2] in word or word in own for own in warnings)


# For each sentence that a backend translated.
CHECKS: tuple[Callable[[Translated], Iterator[str]], ...] = (_polarity, _length, _script)
