"""Which language a text is in, by CLD2. It errs on short lines, so it may decline to say."""

import logging
import re
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.runtime.extras import lack_of

log = logging.getLogger(__name__)

# CLD2 refuses control characters and non-characters.
_REFUSED = re.compile(
    "[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef"
    + "".join(chr(plane << 16 | last) for plane in range(17) for last in (0xFFFE, 0xFFFF))
    + "]"
)
_UNKNOWN = ("un", "xx")
# Codes that name one language for CLD2, or that it spells in an older way.
_USUAL_CODES = {"iw": "he", "jw": "jv", "in": "id", "nb": "no", "nn": "no", "fil": "tl"}
_NEIGHBOURS = [
    set(group.split())
    for group in (
        "bs hr sr",
        "id ms",
        "da no",
        "es gl",
        "gl pt",
        "cs sk",
        "en sco",
        "af nl",
        "rn rw",
        "bh hi",
        "nr ss xh zu",
        "nso st tn",
        "bo dz",
        "ja zh",
    )
]


class Identified(NamedTuple):
    language: str  # As `usual_code` gives it.
    share: float  # Of the text that is in it, from 0 to 1.


def usual_code(code: str) -> str:
    language = base_language(code)
    return _USUAL_CODES.get(language, language)


@cache
def is_known(code: str) -> bool:
    if not (cld2 := _cld2()):
        return False
    names = dict(cld2.LANGUAGES)
    return usual_code(code) in {usual_code(names[own]) for own in cld2.DETECTED_LANGUAGES}


def taken_for(code: str) -> set[str]:
    """What CLD2 may well call text in this language."""
    language = usual_code(code)
    return {language}.union(*(own for own in _NEIGHBOURS if language in own))


def identified(text: str, *, guess: bool = False) -> Identified | None:
    """None if CLD2 is not sure. With `guess`, only if it has no idea."""
    if not (cld2 := _cld2()):
        return None
    is_reliable, _, found = cld2.detect(_REFUSED.sub(" ", text), isPlainText=True, bestEffort=guess)
    language = usual_code(found[0][1])
    if language in _UNKNOWN or not (is_reliable or guess):
        return None
    return Identified(language, found[0][2] / 100)


@cache
def _cld2() -> ModuleType | None:
    """pycld2 has no wheel for Python 3.14 or later, so a plain install there leaves it out."""
    try:
        return import_module("pycld2")
    except ModuleNotFoundError:
        lack = lack_of("detection", "that", "pycld2")
        log.warning("the language of a text is neither checked nor detected, since %s", lack)
        return None
