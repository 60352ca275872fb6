"""The data behind one language's tokens. A system stores it, so upgrades never change them."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain

from hybrid_mt.text.arabic import arabic_replacements
from hybrid_mt.text.capitals import DOTTED
from hybrid_mt.text.scripts import UNSPACED_LETTER
from hybrid_mt.text.segmenting import ICU_VERSION

Ranges = list[tuple[int, int]]

# The planes that hold every mark and every letter with a case.
_CODE_POINTS = (range(0x20000), range(0xE0000, 0xE1000))
_JOINERS = "\u200c\u200d"
_END_OF_IDEOGRAPHS = 0x323B0
_IN_HEBREW_WORDS = "׳״"
_HEBREW_POINTS = [chr(c) for c in range(0x591, 0x5C8) if unicodedata.category(chr(c)) == "Mn"]


@dataclass(frozen=True)
class Rules:
    classes: dict[str, Ranges]
    lower: dict[str, str]
    capital: dict[str, str]
    prefixes: list[str]
    number_prefixes: list[str]
    replacements: dict[str, str]
    # The version of ICU that found the words of scripts without spaces. With none, they stay whole.
    segmenter: str = ""
    keeps_spaces: bool = False  # Those between the phrases of Thai and its like, as tokens.


@cache
def installed_rules(language: str, *, target: bool) -> Rules:
    """The rules for a base language, from the installed sacremoses and Python's Unicode tables."""
    from sacremoses import MosesTokenizer, MosesTruecaser
    from sacremoses.util import CJKChars

    moses = MosesTokenizer(language)
    marks, unspaced = _marks(), _unspaced()
    is_dotted = language in DOTTED
    return Rules(
        classes={
            "alphanumeric": _ranges(moses.IsAlnum + marks + unspaced + _IN_HEBREW_WORDS),
            "letter": _ranges(moses.IsAlpha + marks + unspaced),
            "number": _ranges(moses.IsN),
            "lower_case": _ranges(moses.IsLower),
            "cased": _ranges(MosesTruecaser.Lowercase_Letter + MosesTruecaser.Uppercase_Letter),
            "mark": _ranges(marks),
            "currency": _ranges(moses.IsSc),
            "cjk": [*CJKChars.ranges, *_ranges(unspaced)],
        },
        lower=_changes(str.lower) | ({"I": "ı", "İ": "i"} if is_dotted else {}),
        capital=_changes(str.title) | ({"i": "İ"} if is_dotted else {}),
        prefixes=sorted(set(moses.NONBREAKING_PREFIXES)),
        number_prefixes=sorted(set(moses.NUMERIC_ONLY_PREFIXES)),
        replacements=_replacements(language, target),
        segmenter=ICU_VERSION,
        keeps_spaces=target,
    )


def _replacements(language: str, target: bool) -> dict[str, str]:
    if language in ("he", "iw") and not target:
        return dict.fromkeys(_HEBREW_POINTS, "")
    return arabic_replacements(keep_spelling=target) if language == "ar" else {}


@cache
def _unspaced() -> str:
    return "".join(UNSPACED_LETTER.findall("".join(map(chr, range(_END_OF_IDEOGRAPHS)))))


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
