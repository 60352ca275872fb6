"""The case of raw text, outside its protected tokens."""

from collections.abc import Callable

from hybrid_mt import _native

_LEAST_CAPITALS = 4  # Fewer are taken for an abbreviation.


def prose_of(line: str) -> str:
    return " ".join(_native.split_protected(line, False)[::2])


def is_all_capitals(line: str) -> bool:
    prose = prose_of(line)
    return prose.isupper() and sum(map(str.isupper, prose)) >= _LEAST_CAPITALS


def recased(line: str, change: Callable[[str], str]) -> str:
    pieces = _native.split_protected(line, False)
    pieces[::2] = map(change, pieces[::2])
    return "".join(pieces)
