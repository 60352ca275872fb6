"""Where a paragraph's sentences end."""

import re
from itertools import accumulate

from sentencex import segment

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language

_MAY_HOLD_SEVERAL = re.compile(r"[.!?…؟।۔]\W{0,3}\s|[。！？]")
_ORDINAL = re.compile(r"(?<![\w.,])\d\d?\.$")  # As in German, or before an item of a list.
_LETTER = re.compile(r"[^\W\d_]")


def split_sentences(line: str, language: str) -> list[str]:
    """Sentences, at even positions, and the white space between them."""
    if not _MAY_HOLD_SEVERAL.search(line):
        return [line]
    whole, parts, start, end = _unbreakable(line), [], 0, 0
    for found in segment(base_language(language), line)[:-1]:
        end = line.find(found, end) + len(found)
        stop = end - (len(found) - len(found.rstrip()))
        is_parted = stop < end or found.endswith(("。", "！", "？"))
        goes_on = line[end : end + 1].islower() or not line[end : end + 1].strip()
        is_label = _ORDINAL.search(line[max(stop - 4, 0) : stop]) or not _LETTER.search(found)
        if is_parted and not (goes_on or is_label or whole[stop]):
            parts += [line[start:stop], line[stop:end]]
            start = end
    return [*parts, line[start:]]


def _unbreakable(line: str) -> bytearray:
    """By position: whether it is inside a protected token, or between a pair of tags."""
    pieces = _native.split_protected(line, False)
    ends = list(accumulate(map(len, pieces)))
    steps = _native.nesting_steps(list(map(_native.escape_token, pieces[1::2])))
    flags = bytearray(len(line) + 1)
    for number, depth in zip(range(1, len(pieces), 2), accumulate(steps), strict=True):
        first, last = ends[number - 1] + 1, ends[number + 1] + 1 if depth > 0 else ends[number]
        flags[first:last] = b"\1" * (last - first)
    return flags
