"""The case of prose."""

import re
import unicodedata

from hybrid_mt.text.scripts import has_caseless

_LEAST_CAPITALS = 4  # Fewer are taken for an abbreviation.
DOTTED = ("tr", "az")  # Their i and İ are one letter, and ı and I another.
_MICRO = re.compile("(µ|μ(?=[A-Za-z]))")  # Its capital would look like the M of mega.
_GREEK_ACCENT = re.compile("([Α-Ω]\u0308?)\u0301")


def is_all_capitals(prose: str) -> bool:
    if not prose.isascii():
        prose = _MICRO.sub("", prose).replace("ß", "")
    # In Japanese or Arabic text, a word in capitals is an abbreviation.
    return (
        prose.isupper()
        and sum(map(str.isupper, prose)) >= _LEAST_CAPITALS
        and not has_caseless(prose)
    )


def upper(prose: str, language: str) -> str:
    pieces = _MICRO.split(prose.replace("i", "İ") if language in DOTTED else prose)
    pieces[::2] = map(str.upper, pieces[::2])
    if language == "el":  # Greek drops its accents in capitals.
        bare = unicodedata.normalize("NFD", "".join(pieces))
        return unicodedata.normalize("NFC", _GREEK_ACCENT.sub(r"\1", bare))
    return "".join(pieces)


def lower(prose: str, language: str) -> str:
    return (prose.replace("I", "ı").replace("İ", "i") if language in DOTTED else prose).lower()


def capitalised(word: str, language: str) -> str:
    if _MICRO.match(word):
        return word
    if language == "nl" and word.startswith("ij"):
        return "IJ" + word[2:]
    return ("İ" if word[:1] == "i" and language in DOTTED else word[:1].title()) + word[1:]
