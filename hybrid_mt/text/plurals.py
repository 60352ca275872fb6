"""Which placeholder of a plural message is its count, for a sample number to stand in for."""

import re
from dataclasses import replace

from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.codes.placeholders import find_placeholders, find_rare_placeholders
from hybrid_mt.text.segment import Code, Segment

_PLACEHOLDERS = ((find_rare_placeholders, "%{"), (find_placeholders, "%${"))
_INTEGER = re.compile(r"%[^a-zA-Z(]*(?:\(\w+\))?(?:[hlLqjzt]*[diun]|<PRI\w+>)")
_WORD = re.compile(r"[^\W\d_]+")
_COUNTED_WORDS = re.compile(r"(?:\s+[^\W\d_][\w-]*){1,4}")


def with_placeholders(segment: Segment) -> Segment:
    return with_codes(segment, ("", ""), _PLACEHOLDERS)


def count_place(segment: Segment, other_number: str) -> int | None:
    """Which of the segment's parts is the count, judged by the same text in the other number.

    In "%d of %d files" it is the second %d, since the word after it is not in "%d of %d file".
    """
    unchanged = set(_WORD.findall(other_number))
    ranked = []
    has_changed = False
    for at, (part, after) in enumerate(zip(segment.parts, [*segment.parts[1:], ""], strict=False)):
        if isinstance(part, str):
            has_changed |= not unchanged.issuperset(_WORD.findall(part))
        elif part.text.startswith(("%", "{", "$")):
            counted = _COUNTED_WORDS.match(after) if isinstance(after, str) else None
            changes = bool(counted and not unchanged.issuperset(_WORD.findall(counted[0])))
            is_integer = bool(_INTEGER.fullmatch(part.text))
            # The %s of "files %s are missing" is a list of names.
            if (counted and is_integer) or (changes and not has_changed):
                ranked.append((not changes, not is_integer, at))
    return min(ranked)[-1] if ranked else None


def with_look(segment: Segment, at: int, look: str) -> Segment:
    """The code is still written as it was, so there is nothing to put back afterwards."""
    count = segment.parts[at]
    assert isinstance(count, Code)
    return Segment((*segment.parts[:at], replace(count, look=look), *segment.parts[at + 1 :]))
