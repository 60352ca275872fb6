"""Indents, tabs, line breaks, list markers and table cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from hybrid_mt.text.codes.finder import Found, Languages
from hybrid_mt.text.scripts import has_unspaced, is_wide
from hybrid_mt.text.segment import BREAKS, CLOSES, MASKS, Code, Role, Segment
from hybrid_mt.text.segmenting import word_edges

# "3. Mai" is a date, where a language writes ordinals so.
_ORDINAL_AHEAD = r"[ ](?:[a-zäöü]|Januar|Februar|März|April|Mai|Ju[nl]i|August|\w+[mo]ber)"
_DOTS_ORDINALS = frozenset(("cs", "da", "de", "et", "fi", "hu", "nb", "no", "pl", "sk", "sl", "tr"))
_MARKER = (
    r"[-*+>•·◦▪■●‣–—]|>+|\#{1,6}|\[[ xX]\]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})\)"
    r"|(?:\d\d?(?:\.\d\d?){1,4}\.?|[a-zA-H]\.)(?=[ \t]+[A-ZÀ-Þ][^\W\d_]{2})"
    r"|\.\.[ ][\w:-]+::|:(?:param|type|returns?|rtype|raises?)(?:[ ]\w+)?:"
)
_MARKERS = re.compile(rf"(?:(?:{_MARKER}|\d{{1,3}}\.)(?:[ \t]+|$))+")
_ORDINAL = re.compile(rf"\d\d?\.{_ORDINAL_AHEAD}")
# A box or a bullet belongs to the label beside it.
_GAP = re.compile(
    r"[☐☑☒]|(?<!\S)[□■○●•◦](?!\S)|\s{2,}|[\t-\r\x1c-\x1e\x85\u2028\u2029]|(?<!\S)\|(?!\S)|::(?=\s*\Z|\n)"
)
_ROW = re.compile(r"^[ \t]*\|.*\|[ \t]*$", re.M)
_CELL_OR_GAP = re.compile(rf"{_GAP.pattern}|(?<!\\)\|")
_ENDS_CLAUSE = re.compile(rf"(?:[.!?:;…。！？][\"'”’»){CLOSES}]*|{BREAKS})\Z")
_REST_OF_SENTENCE = re.compile(r"(?:[^\n]|\n(?= *[a-z])){0,300}?[.!?:](?!\S)")
_FULL_LINE = 50  # Characters. A shorter line is a wrap only if a small letter follows.
IN_PLAIN_TEXT = {Role.WRAP: " ", Role.ACCELERATOR: ""}


def find_layout(text: str, languages: Languages) -> Iterator[Found]:
    """White space at the edges of the text, or beside a break, stays without being found here."""
    end = 0
    if markers := _markers(text, len(text) - len(text.lstrip()), languages[0]):
        yield Found(0, end := markers.end(), Role.BREAK)
    gaps = _CELL_OR_GAP if "|" in text and _ROW.search(text) else _GAP
    while gap := gaps.search(text, end):
        markers = _markers(text, gap.end(), languages[0]) if "\n" in gap[0] else None
        is_wrap = not markers and gap.start() > end and _is_wrap(text, gap)
        end = (markers or gap).end()
        yield Found(gap.start(), end, Role.WRAP if is_wrap else Role.BREAK)


def _markers(text: str, start: int, language: str) -> re.Match[str] | None:
    is_ordinal = language in _DOTS_ORDINALS and _ORDINAL.match(text, start)
    return None if is_ordinal else _MARKERS.match(text, start)


def _is_wrap(text: str, gap: re.Match[str]) -> bool:
    before = text[max(gap.start() - 2 * _FULL_LINE, 0) : gap.start()].rpartition("\n")[2]
    after = text[gap.end() : gap.end() + 2 * _FULL_LINE].partition("\n")[0]
    if not after or after[0] == BREAKS or _ENDS_CLAUSE.search(before[-6:]):
        return False
    if gap[0] == "  ":  # A slip between two words, and not the gap between two columns.
        return after[0].islower() and before[-1:].isalpha() and not re.search(r"(^| )-\w", before)
    is_listed = re.match(r"--?\w|.*(\t|\S  +\S)|[^\s:]+( \S+)?: ", after)
    if gap[0].strip(" ") not in ("\n", "\r\n") or is_listed:
        return False
    if len(before) + sum(map(is_wide, before)) >= _FULL_LINE:  # Those fill two columns.
        return after[0].isalnum() or after[0] in f"{MASKS}(\"'“«"
    is_sentence = len(before) >= _FULL_LINE // 2 or _REST_OF_SENTENCE.match(text, gap.end())
    return after[0].islower() and " " in before.strip() and bool(is_sentence)


def with_wraps(translation: Segment, source: Segment) -> Segment:
    """Puts each of the source's wraps at the space that lies about as far into the translation."""
    wraps = [code for code in source.codes if code.role is Role.WRAP]
    places = list(zip(source.parts, _shares(source), strict=True))
    wanted = [share for part, share in places if isinstance(part, Code) and part.role is Role.WRAP]
    parts = [
        piece
        for part in translation.parts
        for piece in (_at_gaps(part) if isinstance(part, str) else [part])
    ]
    shares = _shares(Segment(tuple(parts)))
    spaces = [number for number, part in enumerate(parts) if part in ("", " ")]
    for done, (wrap, share) in enumerate(zip(wraps, wanted, strict=True), 1):
        if not spaces:  # Too few words are left to fill another line.
            break
        free = spaces[: max(len(spaces) - (len(wraps) - done), 1)]
        _, place = min((abs(shares[number] - share), number) for number in free)
        parts[place] = wrap
        spaces = [number for number in spaces if number > place]
    return Segment.of(parts)


def _at_gaps(prose: str) -> list[str]:
    """With " " or "" wherever a line may break."""
    if not has_unspaced(prose):
        return list(filter(None, re.split("( )", prose)))
    edges = (at for at in word_edges(prose) if 0 < at < len(prose))
    cuts = [0, *sorted(at for at in edges if all(map(has_unspaced, prose[at - 1 : at + 1])))]
    pieces = (prose[start:end] for start, end in pairwise([*cuts, len(prose)]))
    return [own for piece in pieces for own in ("", *filter(None, re.split("( )", piece)))][1:]


def _shares(segment: Segment) -> Sequence[float]:
    """How much of the text lies before each part."""
    lengths = [len(part if isinstance(part, str) else part.text) for part in segment.parts]
    total = sum(lengths) or 1
    return [before / total for before in accumulate([0, *lengths])][:-1]


def without_layout(sentence: Segment) -> Segment:
    if not any(code.role in IN_PLAIN_TEXT for code in sentence.codes):
        return sentence
    parts = sentence.parts
    return Segment.of(
        own if isinstance(own, str) else IN_PLAIN_TEXT.get(own.role, own) for own in parts
    )
