"""Indents, tabs, line breaks, list markers and table cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from hybrid_mt.text.codes.finder import Found, Languages
from hybrid_mt.text.segment import BREAKS, CLOSES, MASKS, Code, Role, Segment

_MARKER = (
    r"(?:[-*+>•·◦▪■●‣–—]|>+|\#{1,6}|\[[ xX]\]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})\)|\d{1,3}\."
    r"|(?:\d\d?(?:\.\d\d?){1,4}\.?|[a-z]\.)(?=[ \t]+[A-ZÀ-Þ][^\W\d_]{2})|\.\.[ ][\w:-]+::)"
)
_MARKERS = re.compile(rf"(?:{_MARKER}(?:[ \t]+|$))+")
_GAP = re.compile(r"\s{2,}|[\t-\r\x1c-\x1e\x85\u2028\u2029]|(?<!\S)\|(?!\S)|::(?=\s*\Z|\n)")
_ROW = re.compile(r"^[ \t]*\|.*\|[ \t]*$", re.M)
_CELL_OR_GAP = re.compile(rf"{_GAP.pattern}|(?<!\\)\|")
_ENDS_CLAUSE = re.compile(rf"(?:[.!?:;…。！？][\"'”’»){CLOSES}]*|{BREAKS})\Z")
_FULL_LINE = 50  # Characters. A shorter line was ended on purpose, unless a small letter follows.


def find_layout(text: str, _: Languages) -> Iterator[Found]:
    """White space at the edges of the text, or beside a break, stays without being found here."""
    end = 0
    if markers := _MARKERS.match(text, len(text) - len(text.lstrip())):
        yield Found(0, end := markers.end(), Role.BREAK)
    gaps = _CELL_OR_GAP if "|" in text and _ROW.search(text) else _GAP
    while gap := gaps.search(text, end):
        markers = _MARKERS.match(text, gap.end()) if "\n" in gap[0] else None
        is_wrap = not markers and gap.start() > end and _is_wrap(text, gap)
        end = (markers or gap).end()
        yield Found(gap.start(), end, Role.WRAP if is_wrap else Role.BREAK)


def _is_wrap(text: str, gap: re.Match[str]) -> bool:
    before = text[max(gap.start() - 2 * _FULL_LINE, 0) : gap.start()].rpartition("\n")[2]
    after = text[gap.end() : gap.end() + 2 * _FULL_LINE].partition("\n")[0]
    if not after or after[0] == BREAKS or _ENDS_CLAUSE.search(before[-6:]):
        return False
    if gap[0] == "  ":  # A slip between two words, and not the gap between two columns.
        return after[0].isalpha() and before[-1:].isalpha() and not re.search(r"(^| )-\w", before)
    is_listed = re.match(r"--?\w|.*(\t|\S  +\S)|[^\s:]+( \S+)?: ", after)
    if gap[0].strip(" ") not in ("\n", "\r\n") or is_listed:
        return False
    if len(before) >= _FULL_LINE:
        return after[0].isalnum() or after[0] in f"{MASKS}(\"'“«"
    return after[0].islower() and " " in before.strip()


def with_wraps(translation: Segment, source: Segment) -> Segment:
    """Puts each of the source's wraps at the space that lies about as far into the translation."""
    wraps = [code for code in source.codes if code.role is Role.WRAP]
    places = list(zip(source.parts, _shares(source), strict=True))
    wanted = [share for part, share in places if isinstance(part, Code) and part.role is Role.WRAP]
    parts = [
        piece
        for part in translation.parts
        for piece in (re.split("( )", part) if isinstance(part, str) else [part])
    ]
    shares = _shares(Segment(tuple(parts)))
    spaces = [number for number, part in enumerate(parts) if part == " "]
    for done, (wrap, share) in enumerate(zip(wraps, wanted, strict=True), 1):
        if not spaces:  # Too few words are left to fill another line.
            break
        free = spaces[: max(len(spaces) - (len(wraps) - done), 1)]
        _, place = min((abs(shares[number] - share), number) for number in free)
        parts[place] = wrap
        spaces = [number for number in spaces if number > place]
    return Segment.of(parts)


def _shares(segment: Segment) -> Sequence[float]:
    """How much of the text lies before each part."""
    lengths = [len(part if isinstance(part, str) else part.text) for part in segment.parts]
    total = sum(lengths) or 1
    return [before / total for before in accumulate([0, *lengths])][:-1]
