"""The test that every backend's candidates must pass."""

import re
from collections import Counter

from hybrid_mt import _native
from hybrid_mt.text.segment import CLOSES, KEEP_ORDER, OPENS, Code, Role, Segment

_DIGIT = re.compile(r"\d")
_EMPTY = OPENS + CLOSES


def keeps_codes(source: Segment, translation: Segment) -> bool:
    """Each code comes once, inside the same pair, and no number or placeholder is made up."""
    prose = translation.prose
    if _DIGIT.search(prose) or len(_native.split_protected(prose, False)) > 1:
        return False
    given, found = source.codes, translation.codes
    if found and _EMPTY in translation.masked() and _EMPTY not in source.masked().replace(" ", ""):
        return False  # It lost the words of a quotation, a bracket or a tag.
    return given == found or (
        _in_order(given) == _in_order(found) and _nesting(given) == _nesting(found)
    )


def _in_order(codes: tuple[Code, ...]) -> list[Code]:
    return [code for code in codes if code.role in KEEP_ORDER]


def _nesting(codes: tuple[Code, ...]) -> Counter[tuple[Code, int | None]]:
    """Each code, with the pair that is open when it comes."""
    opened: list[int | None] = [None]
    found = Counter[tuple[Code, int | None]]()
    for code in codes:
        found[code, opened[-1]] += 1
        if code.role is Role.OPENING:
            opened.append(code.pair)
        elif code.role is Role.CLOSING and len(opened) > 1:
            opened.pop()
    return found
