"""A text's words, as terms are looked for among them."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import takewhile
from operator import eq

from hybrid_mt.text.codes.layout import IN_PLAIN_TEXT
from hybrid_mt.text.scripts import UNSPACED
from hybrid_mt.text.segment import PAIRED, STANDING, Code, Role, Segment
from hybrid_mt.text.widths import with_narrow_letters

_MARKS = (
    "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0980-\u0dff"
)
HYPHENS = ("-", "‐", "‑")
# A hyphen parts words as a space does. Any other sign stands alone. So does a letter of a script
# without spaces, since its words depend on their neighbours.
WORD = re.compile(rf"(?:[^\W_{UNSPACED}]|[{_MARKS}])+|[^\s\-‐‑]")

_ALIKE = str.maketrans({"’": "'", "ʼ": "'", "ё": "е", "\u0307": None, "ı": "i"})


def folded(word: str) -> str:
    """Two words are the same word if this is equal."""
    word = with_narrow_letters(word).lower()
    return word if word.isascii() else unicodedata.normalize("NFC", word).translate(_ALIKE)


def key_of(text: str) -> str:
    return " ".join(WORD.findall(folded(text)))


def readable(segment: Segment) -> str:
    return "".join(own if isinstance(own, str) else reading_of(own) for own in segment.parts)


def reading_of(code: Code) -> str:
    """A term may hold a number, a name or a bracket, but no tag or placeholder."""
    if code.role in IN_PLAIN_TEXT:
        return IN_PLAIN_TEXT[code.role]
    if code.role in PAIRED:
        return code.look or STANDING
    if code.role not in (Role.NUMBER, Role.MOVABLE) or code.is_native:
        return STANDING
    if len(code.look) == 1:
        return code.look
    return code.text if code.text[:1].isalnum() or code.text[:1] == "." else STANDING


def shared_start(word: str, other: str) -> int:
    """In characters."""
    return sum(1 for _ in takewhile(bool, map(eq, word, other)))


def holds_run(words: Iterable[str], run: Iterable[str]) -> bool:
    return f" {' '.join(run)} " in f" {' '.join(words)} "
