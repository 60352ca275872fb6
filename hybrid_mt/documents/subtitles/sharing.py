"""Cutting a translation into as many pieces as its source had, at about the same places."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from hybrid_mt.text.scripts import has_unspaced
from hybrid_mt.text.segment import CLOSES, MASK, OPENS, Code, Part, Role, Segment
from hybrid_mt.text.segmenting import word_edges

Span = tuple[int, int]

# French sets some punctuation apart, but never on another line.
_SPACE = re.compile(rf"(?<=[^\s«])[ \t\r\n]++(?![:;!?»%{CLOSES}])(?=\S)")
_STOP = re.compile(rf"(?:[.!?…؟।][\"”»{CLOSES}]*+(?=\s)|[。！？]」?)(?=\s*\S)")
_PAUSE = re.compile(rf"[.!?…,;:。！？、，؟،।][\"”»」{CLOSES}]*\Z")
_NEAREST = 6  # Gaps on each side of the wanted place.
# What a cut gains, in characters of distance from that place.
_AFTER_PAUSE, _AFTER_PAUSE_AS_IN_SOURCE = 5, 18
_INSIDE_PAIR = -7
_BEFORE_HIRAGANA = -4  # Most often an ending or a particle.


def shared_out(translation: Segment, sources: Sequence[Segment]) -> list[Segment]:
    """There are fewer pieces if there are too few words. Each has words, and closes its pairs."""
    text, codes = translation.masked(), iter(translation.codes)
    gaps = _gaps(text) if len(sources) > 1 else []
    starts = [start for start, _ in gaps]
    wanted = list(_wanted(text, [own.masked() for own in sources]))[: len(gaps)]
    depths = list(accumulate((own == OPENS) - (own == CLOSES) for own in text))
    edges, first = [0], 0
    for done, (place, has_pause) in enumerate(wanted, 1):
        last = len(gaps) - (len(wanted) - done)
        near = min(max(bisect(starts, place), first), last - 1)
        costs = {
            at: abs(starts[at] - place)
            - _gain(text, gaps[at], has_pause)
            - _INSIDE_PAIR * bool(depths[starts[at] - 1])
            for at in range(max(near - _NEAREST, first), min(near + _NEAREST, last))
        }
        first = min(costs, key=costs.__getitem__) + 1
        edges += gaps[first - 1]
    pieces = [Segment.unmasked(text[a:b], codes) for a, b in pairwise([*edges, len(text)])]
    return list(_closed(pieces[::2], translation))


def _gaps(text: str) -> list[Span]:
    """Where it may be cut, with some text between every two."""
    gaps = {found.span() for found in _SPACE.finditer(text)}
    if has_unspaced(text):
        edges = (at for at in word_edges(text) if 0 < at < len(text) and text[at].isalpha())
        gaps |= {(at, at) for at in edges if text[at - 1].isalpha() or text[at - 1] in "、。，！？"}
    kept, start, end = [], 0, len(re.sub(r"[\W_]", " ", text).rstrip())
    for gap in sorted(gaps):
        if gap[1] < end and MASK.sub("", text[start : gap[0]]).strip():
            kept.append(gap)
            start = gap[1]
    return kept


def _wanted(text: str, sources: list[str]) -> Iterator[tuple[float, bool]]:
    """Each cut's place, sentence by sentence if possible, and whether the source pauses there."""
    source = " ".join(sources)
    old, new = (
        [0, *(stop.end() for stop in _STOP.finditer(own)), len(own)] for own in (source, text)
    )
    if len(old) != len(new):
        old, new = [0, len(source)], [0, len(text)]
    for end, piece in zip(accumulate(len(own) + 1 for own in sources[:-1]), sources, strict=False):
        at = min(bisect(old, end - 1), len(old) - 1)
        share = (end - 1 - old[at - 1]) / max(old[at] - old[at - 1], 1)
        yield new[at - 1] + share * (new[at] - new[at - 1]), bool(_PAUSE.search(piece[-5:]))


def _gain(text: str, gap: Span, has_pause: bool) -> int:
    if _PAUSE.search(text, max(gap[0] - 5, 0), gap[0]):
        return _AFTER_PAUSE_AS_IN_SOURCE if has_pause else _AFTER_PAUSE
    return _BEFORE_HIRAGANA if "ぁ" <= text[gap[1]] <= "ゖ" else 0


def _closed(pieces: list[Segment], whole: Segment) -> Iterator[Segment]:
    """A pair that is cut is closed, and opened again in the next piece."""
    closings: dict[str, Code] = {}
    opened: list[Code] = []
    for code in whole.codes:
        if code.role is Role.OPENING:
            opened.append(code)
        elif code.role is Role.CLOSING and opened:
            closings[opened.pop().text] = code
    opened = []
    for piece in pieces:
        parts: list[Part] = [*opened, *piece.parts]
        for code in piece.codes:
            if code.role is Role.OPENING and code.text in closings:
                opened.append(code)
            elif code.role is Role.CLOSING and opened:
                opened.pop()
        yield Segment.of([*parts, *(closings[code.text] for code in reversed(opened))])
