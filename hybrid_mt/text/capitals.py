"""The case of prose."""

import re

_LEAST_CAPITALS = 4  # Fewer are taken for an abbreviation.
_DOTTED = ("tr", "az")  # Their i and İ are one letter, and ı and I another.
_MICRO = re.compile("(µ|μ(?=[A-Za-z]))")  # Its capital would look like the M of mega.


def is_all_capitals(prose: str) -> bool:
    if not prose.isascii():
        prose = _MICRO.sub("", prose).replace("ß", "")
    return prose.isupper() and sum(map(str.isupper, prose)) >= _LEAST_CAPITALS


def upper(prose: str, language: str) -> str:
    pieces = _MICRO.split(prose.replace("i", "İ") if language in _DOTTED else prose)
    pieces[::2] = map(str.upper, pieces[::2])
    return "".join(pieces)


def lower(prose: str, language: str) -> str:
    return (prose.replace("I", "ı").replace("İ", "i") if language in _DOTTED else prose).lower()


def capitalised(word: str, language: str) -> str:
    if _MICRO.match(word):
        return word
    return ("İ" if word[:1] == "i" and language in _DOTTED else word[:1].title()) + word[1:]
