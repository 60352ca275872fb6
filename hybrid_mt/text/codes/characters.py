"""Character references, and characters that cannot be seen."""

import html
import re
import unicodedata
from collections.abc import Iterator

from hybrid_mt.text.codes.finder import Found, Languages
from hybrid_mt.text.segment import Role
from hybrid_mt.text.widths import OTHER_WIDTH, has_other_width, narrowed

ESCAPED_QUOTES = ("&quot;", "&#34;", '\\"')  # They are paired with the other quotation marks.

_REFERENCE = re.compile(r"&(?:[A-Za-z]\w{1,31}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_DOUBLED = re.compile(r"(?<=\w)''(?=\w)")
# Soft hyphen, word joiner, byte-order mark. A zero-width space parts words from Thai onwards.
_IGNORED = r"[\xad\u2060\ufeff]|(?<![\u0e00-\u1fff])\u200b"
_INVISIBLE = re.compile(
    rf"(?P<ignored>{_IGNORED})|(?P<space>[\0\x1f\u200b])|\x1b\[[\d;]*[A-Za-z]|[\1-\x08\x0e-\x1b\x7f]"
)


def find_references(text: str, _: Languages) -> Iterator[Found]:
    """One that is part of a word is read as its character. Any other is written back as it was."""
    for found in _REFERENCE.finditer(text):
        character = html.unescape(found[0])
        if found[0] in ESCAPED_QUOTES:
            continue
        if len(character) != 1:
            yield Found(*found.span(), Role.IN_TURN)
        elif character in "'’\xad" or unicodedata.category(character)[0] in "LM":
            yield Found(*found.span(), None, character)
        elif unicodedata.category(character)[0] in "PS" and character not in "<>":
            yield Found(*found.span(), Role.MOVABLE, character)
        else:
            yield Found(*found.span(), Role.FIXED)


def find_doubled_apostrophes(text: str, _: Languages) -> Iterator[Found]:
    """Java's and ICU's messages spell can't as can''t."""
    return (Found(*found.span(), None, "'") for found in _DOUBLED.finditer(text))


def find_other_widths(text: str, _: Languages) -> Iterator[Found]:
    """Full-width digits and Latin letters, and half-width kana, are read as the usual ones."""
    for found in OTHER_WIDTH.finditer(text) if has_other_width(text) else ():
        yield Found(*found.span(), None, narrowed(found[0]))


def find_invisible(text: str, _: Languages) -> Iterator[Found]:
    if text.isprintable():
        return
    for found in _INVISIBLE.finditer(text):
        if found.lastgroup:
            yield Found(*found.span(), None, " " if found.lastgroup == "space" else "")
        else:
            yield Found(*found.span(), Role.FIXED)
