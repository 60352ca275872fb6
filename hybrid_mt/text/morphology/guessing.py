"""What to read in place of a word that a system cannot translate."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from hybrid_mt.text.capitals import lower
from hybrid_mt.text.morphology.compounds import LINKS, parts_of
from hybrid_mt.text.morphology.lexicon import Entry, Lexicon
from hybrid_mt.text.morphology.stems import stemmer_of
from hybrid_mt.text.scripts import has_caseless, has_wide

_CACHED_WORDS = 50_000
_SHORTEST_STEM, _LONGEST_ENDING = 4, 3
_LONGEST_ABBREVIATION = 9
_SURE_PART, _RARE = 6, 5  # A rare part with fewer letters is often half of a broken word.
_SUFFIX = re.compile("(?:i?sch|ig|lich|ung|bar|heit|keit|schaft|ier|i?ert|ll|end)(?:e[mnrs]?)?")
_TITLES = frozenset("herr herrn frau dr dr. prof prof. professor doktor familie".split())  # noqa: SIM905
# Stemmers take these endings off, though they negate or mean "without".
_NEGATING = {"tr": re.compile("(?<=..)(?:m[aeıiuü]|s[ıiuü]z)"), "fi": re.compile("tt[aä]$")}
_SHORTEST_ARABIC_STEM = 3
_ARABIC_PERSONS = ("", "ي", "ت", "ن", "ا")
_ARABIC_ENDINGS = ("", "ة", "ا", "ت", "ي", "ن", "ات", "ون", "ين", "ان", "وا", "نا", "تم", "ية")


class Guess(NamedTuple):
    tokens: tuple[str, ...]
    is_doubtful: bool  # A tense or a case may be lost, or the parts may not mean the whole.


class Guesser:
    """Threads may share one."""

    def __init__(self, lexicon: Lexicon, language: str, translation: Callable[[str], str]) -> None:
        """`translation` gives a token's likeliest, or ""."""
        self._lexicon, self._language = lexicon, language
        self._translation = lru_cache(_CACHED_WORDS)(translation)
        self._cached = lru_cache(_CACHED_WORDS)(self._guess)

    def guess(self, word: str, previous: str) -> Guess | None:
        """`previous` is the word before it, or "" at the start of a sentence."""
        found = self._cached(word, not previous)
        if found and previous and word[0].isupper():
            is_first_name = previous.istitle() and self._translation(previous) == previous
            return None if is_first_name or previous.lower() in _TITLES else found
        return found

    def applied(self, tokens: str) -> str:
        guesses = ((self.guess(word, last), word) for last, word in pairwise(["", *tokens.split()]))
        return " ".join(" ".join(own.tokens) if own else word for own, word in guesses)

    def _guess(self, word: str, starts_sentence: bool) -> Guess | None:
        """None for a word that is known, or may be a name, or is like none that is known."""
        if not word.replace("-", "").isalpha() or self._translation(word):
            return None
        if self._known(lowered := lower(word, self._language)):
            return None
        if foreign := self._known(word.lower()):  # Turkish text has English words: Internet.
            return Guess((foreign.form,), False)
        if has_caseless(word):
            return self._of_semitic(word) if self._lexicon.clitics else self._of_caseless(word)
        if "-" in word:
            return self._of_hyphenated(word)
        is_noun = None  # Only German's capitals tell that. Other languages' tell a name.
        if word.isupper() and len(word) > _LONGEST_ABBREVIATION:
            pass
        elif word[1:] != lowered[1:]:
            return None
        elif self._language == "de" and not starts_sentence:
            is_noun = word[0].isupper()
        elif word[0].isupper() and not starts_sentence:
            return None
        if other := self._other_form(lowered, is_noun):
            return Guess((other.form,), True)
        return self._of_compound(word, is_noun) if self._language in LINKS else None

    def _known(self, word: str) -> Entry | None:
        entry = self._lexicon.entry(word)
        return entry if entry and self._translation(entry.form) else None

    def _is_copied(self, token: str) -> bool:
        """As a name is."""
        return self._translation(token).lower() in ("", token.lower())

    def _other_form(self, word: str, is_noun: bool | None) -> Entry | None:
        stem, negating = stemmer_of(self._language), _NEGATING.get(self._language)
        start = word[: max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM)]
        if len(start) < _SHORTEST_STEM:
            return None

        def may_negate(form: str) -> bool:
            return bool(negating and negating.search(form, len(stem(form)) - _LONGEST_ENDING))

        forms = (
            self._known(own)
            for own in self._lexicon.starting_with(start)
            if len(own) <= len(word) + _LONGEST_ENDING
            and stem(own) == stem(word)
            and not (may_negate(own) or may_negate(word))
        )
        return self._closest(word, (own for own in forms if _suits(own, is_noun)))

    def _closest(self, word: str, forms: Iterable[Entry | None]) -> Entry | None:
        return min(
            (own for own in forms if own and not self._is_copied(own.form)),
            key=lambda own: (Levenshtein.distance(word, own.form.lower()), -own.frequency),
            default=None,
        )

    def _of_compound(self, word: str, is_noun: bool | None) -> Guess | None:
        def modifier(part: str) -> Entry | None:
            entry = self._known(part)
            return (
                entry if entry and (len(part) >= _SURE_PART or entry.frequency >= _RARE) else None
            )

        def head(part: str) -> Entry | None:
            entry = None if _SUFFIX.fullmatch(part) else modifier(part)
            return entry if _suits(entry, is_noun) else None

        def other_head(part: str) -> Entry | None:
            is_word = len(part) >= _SURE_PART and not _SUFFIX.fullmatch(part)
            return self._other_form(part, is_noun) if is_word else None

        splits = (parts_of(word, self._language, modifier, last) for last in (head, other_head))
        parts = next((own for own in splits if not all(map(self._is_copied, own))), None)
        return Guess(parts, True) if parts else None

    def _of_hyphenated(self, word: str) -> Guess | None:
        if self._language not in LINKS or word[0] == "-":
            return None
        *_, last = parts = [own for own in word.split("-") if own]
        guesses = [self._cached(own, False) for own in parts]
        known = self._known(last.lower())
        if not guesses[-1] and self._is_copied(known.form if known else last):
            return None
        readings = (
            own.tokens if own else (part,) for own, part in zip(guesses, parts, strict=True)
        )
        tokens = tuple(token for own in readings for token in own)
        return Guess(tokens, any(own and own.is_doubtful for own in guesses))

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

    def _of_caseless(self, word: str) -> Guess | None:
        """A Chinese or Japanese word may be two known ones. A kana means nothing alone."""
        if not has_wide(word):
            other = self._other_form(word, None)
            return other and Guess((other.form,), True)
        halves = ((word[:cut], word[cut:]) for cut in range(1, len(word)))
        known = [own for own in halves if all(self._known(w) and _is_meaningful(w) for w in own)]
        return Guess(max(known, key=self._lexicon.likelihood), True) if known else None


def _suits(entry: Entry | None, is_noun: bool | None) -> bool:
    return entry is not None and is_noun in (None, entry.form[0].isupper())


def _is_meaningful(part: str) -> bool:
    return len(part) > 1 or part >= "\u3400"


def _arabic_forms(word: str) -> Iterator[str]:
    """With another person, number or gender."""
    for start in filter(word.startswith, _ARABIC_PERSONS):
        for ending in filter(word.endswith, _ARABIC_ENDINGS):
            if len(stem := word[len(start) : len(word) - len(ending)]) >= _SHORTEST_ARABIC_STEM:
                starts = _ARABIC_PERSONS[1:] if start else [""]
                yield from (first + stem + last for first in starts for last in _ARABIC_ENDINGS)
                if start and not ending:
                    yield stem
