"""A source sentence's capitals: how its tokens are read, and how its translation follows."""

import re
from collections.abc import Sequence

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.capitals import capitalised, is_all_capitals, lower
from hybrid_mt.text.scripts import has_caseless
from hybrid_mt.text.segment import Role, Segment

_FIRST_WORD = re.compile(r"\w")
_AFTER_COLON = re.compile(r":\s+\W{0,3}(\w)")
_BEFORE_FIRST_WORD = frozenset(("(", "{", "&#91;", "&quot;", "&apos;", "&lt;g&gt;", *"«„“¿¡"))
_LONGEST_SMALL_WORD = 4  # A heading may leave it in lower case.
_SMALL_IN_ENGLISH = frozenset(
    ("a", "an", "and", "as", "at", "but", "by", "for", "in", "nor", "of", "on", "or", "the", "to")
)


class Casing:
    def __init__(self, sentence: Segment, words: Sequence[str], source: TextProcessor) -> None:
        self._prose = " ".join(
            part if isinstance(part, str) else part.look
            for part in sentence.parts
            if isinstance(part, str) or part.role is Role.NUMBER
        )
        self._words, self._is_heading = words, False
        self._is_caseless = has_caseless(self._prose)
        # Truecasing would turn mM into mm.
        self._mixed = {word.lower(): word for word in words if _has_mixed_case(word)}
        if self._is_caseless:
            self._mixed |= {word.lower(): word for word in words if word[1:].isupper()}
        # The tokens to translate. A heading has two, as a system may know its words either way.
        self.readings = [source.apply_casing(" ".join(words))]
        if is_all_capitals(sentence.prose):
            self.readings = [" ".join(usual_form(word, source) for word in words)]
        elif _is_titled(words) and not self._is_caseless:
            usual = [source.apply_casing(word) if word.istitle() else word for word in words]
            # Names and German nouns have their capitals anyway.
            self._is_heading = usual[1:] != list(words[1:])
            if self._is_heading and " ".join(usual) not in self.readings:
                self.readings.append(" ".join(usual))

    def applied(self, words: Sequence[str], language: str) -> list[str]:
        first = _FIRST_WORD.search(self._prose)
        capital_after_colon = any(map(str.isupper, _AFTER_COLON.findall(self._prose)))
        is_titled = self._is_heading and language == "en"
        # A Latin word in Japanese or Arabic text keeps its case, and does not set the sentence's.
        from_caseless, into_caseless = self._is_caseless, has_caseless(" ".join(words))
        wants_capital, cased = from_caseless or not (first and first[0].islower()), []
        for word in words:
            is_main = is_titled and word.islower() and word not in _SMALL_IN_ENGLISH
            if self._mixed and word.lower() in self._mixed:
                cased.append(self._mixed[word.lower()])
            elif (from_caseless and word in self._words) or (into_caseless and not from_caseless):
                cased.append(word)
            elif (wants_capital or is_main) and not _native.is_protected(word):
                cased.append(capitalised(word, language))
            else:
                cased.append(word)
            if word not in _BEFORE_FIRST_WORD:
                wants_capital = word in (".", "?", "!") or (word == ":" and capital_after_colon)
        return cased


def usual_form(word: str, source: TextProcessor) -> str:
    """Of a word in capitals, which may hide a German ß or a Turkish ı."""
    if (known := source.apply_casing(word)) != word or not word.isalpha():
        return known
    small = lower(word, base_language(source.language))
    for spelling in small, small.replace("ss", "ß"):
        # The truecaser changes only words that it knows, so it is asked about an odd spelling.
        odd = spelling[:-1] + spelling[-1].upper()
        if spelling != word.lower() and (known := source.apply_casing(odd)) != odd:
            return known
    return word


def _has_mixed_case(word: str) -> bool:
    return word.isalnum() and not word.isupper() and word[1:] != word[1:].lower()


def _is_titled(words: Sequence[str]) -> bool:
    spelled = [word for word in words if word.isalpha()]
    capitals = sum(word[0].isupper() for word in spelled)
    return (
        2 * capitals > len(spelled) > 1
        and spelled[0][0].isupper()
        and words[-1] != "."
        and not any(word.islower() and len(word) > _LONGEST_SMALL_WORD for word in spelled)
    )
