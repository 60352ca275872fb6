"""The data behind one language's tokens. A system stores it, so upgrades never change them."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain

from hybrid_mt.text.arabic import arabic_replacements

Ranges = list[tuple[int, int]]

# The planes that hold every mark and every letter with a case.
_CODE_POINTS = (range(0x20000), range(0xE0000, 0xE1000))
_JOINERS = "\u200c\u200d"


@dataclass(frozen=True)
class Rules:
    classes: dict[str, Ranges]
    lower: dict[str, str]
    capital: dict[str, str]
    prefixes: list[str]
    number_prefixes: list[str]
    replacements: dict[str, str]


@cache
def installed_rules(language: str, *, target: bool) -> Rules:
    """The rules for a base language, from the installed sacremoses and Python's Unicode tables."""
    from sacremoses import MosesTokenizer, MosesTruecaser
    from sacremoses.util import CJKChars

    moses = MosesTokenizer(language)
    marks = _marks()
    return Rules(
        classes={
            "alphanumeric": _ranges(moses.IsAlnum + marks),
            "letter": _ranges(moses.IsAlpha + marks),
            "number": _ranges(moses.IsN),
            "lower_case": _ranges(moses.IsLower),
            "cased": _ranges(MosesTruecaser.Lowercase_Letter + MosesTruecaser.Uppercase_Letter),
            "mark": _ranges(marks),
            "currency": _ranges(moses.IsSc),
            "cjk": list(CJKChars.ranges),
        },
        lower=_changes(str.lower),
        capital=_changes(str.title),
        prefixes=sorted(set(moses.NONBREAKING_PREFIXES)),
        number_prefixes=sorted(set(moses.NUMERIC_ONLY_PREFIXES)),
        replacements=arabic_replacements(keep_spelling=target) if language == "ar" else {},
    )


@cache
def _marks() -> str:
    characters = map(chr, chain(*_CODE_POINTS))
    return _JOINERS + "".join(c for c in characters if unicodedata.category(c)[0] == "M")


@cache
def _changes(recase: Callable[[str], str]) -> dict[str, str]:
    return {c: recase(c) for c in map(chr, chain(*_CODE_POINTS)) if recase(c) != c}


def _ranges(characters: Iterable[str]) -> Ranges:
    codes = {ord(character) for character in characters if not character.isspace()}
    firsts = sorted(code for code in codes if code - 1 not in codes)
    lasts = sorted(code for code in codes if code + 1 not in codes)
    return list(zip(firsts, lasts, strict=True))
