"""What to read in place of a word that a system cannot translate."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from hybrid_mt.text.morphology.compounds import LINKS, parts_of
from hybrid_mt.text.morphology.lexicon import Entry, Lexicon
from hybrid_mt.text.morphology.stems import stemmer_of
from hybrid_mt.text.scripts import has_caseless

_CACHED_WORDS = 50_000
_SHORTEST_STEM, _LONGEST_ENDING = 4, 3
_SHORTEST_ARABIC_STEM = 3
_ARABIC_PERSONS = ("", "ي", "ت", "ن", "ا")
_ARABIC_ENDINGS = ("", "ة", "ا", "ت", "ي", "ن", "ات", "ون", "ين", "ان", "وا", "نا", "تم", "ية")
# Stemmers take these endings off, though they negate or mean "without".
_NEGATING = {"tr": re.compile("m[aeıiuü]|s[ıiuü]z"), "fi": re.compile("tt[aä]")}


class Guess(NamedTuple):
    tokens: tuple[str, ...]
    is_other_form: bool  # Its tense, number or case may be lost.


class Guesser:
    """Threads may share one."""

    def __init__(self, lexicon: Lexicon, language: str, translation: Callable[[str], str]) -> None:
        """`translation` gives a token's likeliest, or ""."""
        self._lexicon, self._language = lexicon, language
        self._translation = lru_cache(_CACHED_WORDS)(translation)
        self.guess = lru_cache(_CACHED_WORDS)(self._guess)

    def _guess(self, word: str, starts_sentence: bool) -> Guess | None:
        """None for a word that is known, or may be a name, or is like none that is known."""
        if not word.replace("-", "").isalpha() or self._translation(word):
            return None
        if self._known(word.lower()):
            return None
        if self._lexicon.clitics and has_caseless(word):
            return self._of_semitic(word)
        if "-" in word:
            return self._of_hyphenated(word)
        is_name = not word.islower() and not (starts_sentence or self._language == "de")
        if is_name or word[1:] != word[1:].lower():
            return None
        if other := self._other_form(word.lower()):
            return Guess((other.form,), True)
        return self._of_compound(word)

    def _known(self, word: str) -> Entry | None:
        entry = self._lexicon.entry(word)
        return entry if entry and self._translation(entry.form) else None

    def _is_copied(self, token: str) -> bool:
        """As a name is."""
        return self._translation(token).lower() in ("", token.lower())

    def _other_form(self, word: str) -> Entry | None:
        stem = stemmer_of(self._language)
        start = word[: max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM)]
        if len(start) < _SHORTEST_STEM:
            return None
        negating = _NEGATING.get(self._language)

        def kind(form: str) -> tuple[str, bool]:
            return stem(form), bool(negating and negating.search(form, len(stem(form)) - 1))

        forms = (
            self._known(own)
            for own in self._lexicon.starting_with(start)
            if len(own) <= len(word) + _LONGEST_ENDING and kind(own) == kind(word)
        )
        return self._closest(word, forms)

    def _closest(self, word: str, forms: Iterator[Entry | None]) -> Entry | None:
        return min(
            (own for own in forms if own and not self._is_copied(own.form)),
            key=lambda own: (Levenshtein.distance(word, own.form.lower()), -own.count),
            default=None,
        )

    def _of_compound(self, word: str) -> Guess | None:
        if self._language not in LINKS:
            return None
        parts = parts_of(word, self._language, self._known)
        return Guess(parts, False) if not all(map(self._is_copied, parts)) else None

    def _of_hyphenated(self, word: str) -> Guess | None:
        *_, last = parts = word.split("-")
        if self._language not in LINKS or not all(parts):
            return None
        guesses = [self.guess(own, False) for own in parts]
        if not guesses[-1] and self._is_copied((self._known(last.lower()) or [last])[0]):
            return None
        tokens = [
            t for own, guess in zip(parts, guesses, strict=True) for t in (guess or [[own]])[0]
        ]
        return Guess(tuple(tokens), bool(guesses[-1] and guesses[-1].is_other_form))

    def _of_semitic(self, word: str) -> Guess | None:
        assert self._lexicon.clitics
        analyses = list(self._lexicon.clitics.analyses(word))
        if known := [own.tokens for own in analyses if all(map(self._known, own.tokens))]:
            return Guess(max(known, key=self._lexicon.likelihood), False)
        if self._language != "ar":
            return None
        for before, stem, after in sorted(analyses, key=lambda own: -len(own.stem)):
            other = self._closest(stem, map(self._known, _arabic_forms(stem)))
            if other and all(map(self._known, before + after)):
                return Guess((*before, other.form, *after), True)
        return None


def _arabic_forms(word: str) -> Iterator[str]:
    """With another person, number or gender."""
    for start in filter(word.startswith, _ARABIC_PERSONS):
        for ending in filter(word.endswith, _ARABIC_ENDINGS):
            if len(stem := word[len(start) : len(word) - len(ending)]) >= _SHORTEST_ARABIC_STEM:
                starts = _ARABIC_PERSONS if start else [""]
                yield from (first + stem + last for first in starts for last in _ARABIC_ENDINGS)
