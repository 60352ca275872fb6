"""Cutting a segment into the stretches that are translated one by one.

Each function gives text to translate at even positions, and between it what stays as it is.
"""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from sentencex import segment as find_sentences

from hybrid_mt.text.segment import BREAKS, CLOSES, MASK, OPENS, Code, Role, Segment

Span = tuple[int, int]

_AT_BREAKS = re.compile(rf"(?<!\s)\s*+(?:{BREAKS}\s*+)++|\A\s++(?:{BREAKS}\s*+)*+|(?<!\s)\s++\Z")
_STOPS = ".!?…؟।॥۔։།"
_STOPS_WITHOUT_SPACE = "。！？．｡។៕။።፧"
_MAY_HOLD_SEVERAL = re.compile(
    rf"[{_STOPS}]\W{{0,3}}\s|[{_STOPS_WITHOUT_SPACE}]|[?!][^\0-\u2fff]|[ά-ώ][;\u037e]\s"
)
# The ends that sentencex misses. After a quotation, hiragana carries the same sentence on.
_OTHER_END = re.compile(
    r"(?!។ល។|(?<=។ល)។)"  # Khmer's "and so on".
    rf"(?:(?<=[^\d\s])．|[{_STOPS_WITHOUT_SPACE.replace('．', '')}]|(?<=[\u3041-\u9fff])[?!]"
    r"|(?<=[ά-ώ])[;\u037e](?= [Α-Ω])|།(?= [^།]))"  # A Greek question, and Tibetan.
    r"[。！？?!]*+(?:”++(?![ぁ-ゖ、，,])|(?!”))(?P<gap> *+)(?=.)"
)
_ORDINAL = re.compile(r"(?<![\w.,])\d\.$")  # As in German, or before an item of a list.
_WIDE_SPACE = re.compile(r"[^\S\0-\x7f]")
_LETTER = re.compile(r"[^\W\d_]")
_ENDS_SENTENCE = re.compile(rf"[{_STOPS}{_STOPS_WITHOUT_SPACE}]{CLOSES}*\Z")
# Where to cut a sentence that is too long, best first.
_PAUSES = [
    re.compile(rf"(?<=[{_STOPS}]) |(?<=[{_STOPS_WITHOUT_SPACE}]) ?"),
    re.compile(r"(?<=[;:,؛،]) |(?<=[、，；：]) ?"),
    re.compile(r"\s+"),
    re.compile(r"(?s)(?=.)"),
]


def split_at_breaks(segment: Segment) -> list[Segment]:
    text = segment.masked()
    if BREAKS not in text and text == text.strip():
        return [segment]
    breaks = [at for at, character in enumerate(text) if character == BREAKS]
    segment = _without_pairs_around(segment, text, breaks)
    return _cut(segment, [found.span() for found in _AT_BREAKS.finditer(segment.masked())])


def split_sentences(passage: Segment, language: str) -> list[Segment]:
    """A sentence ends inside a pair of codes only if the pair holds whole sentences."""
    text = passage.masked()
    if not _MAY_HOLD_SEVERAL.search(text):
        return [passage]
    steps = [0] * (len(text) + 1)
    for start, end in _pairs(text):
        if not _ENDS_SENTENCE.search(text, max(end - 5, start), end):
            steps[start + 1] += 1
            steps[end + 1] -= 1
    is_inside = list(accumulate(steps))
    ends = [gap for gap in _sentence_gaps(_readable(passage), language) if not is_inside[gap[0]]]
    return _split(passage, text, ends) if ends else [passage]


def split_until(sentence: Segment, fits: Callable[[Segment], bool]) -> list[Segment]:
    """Halves it near its middle, after punctuation if there is some, until each piece fits."""
    if fits(sentence) or len(text := sentence.masked()) < 2:
        return [sentence]
    start, end = max(len(text) // 4, 1), len(text) - len(text) // 4
    gaps = next(filter(None, ([*pause.finditer(text, start, end)] for pause in _PAUSES)))
    gap = min(gaps, key=lambda found: abs(2 * found.start() - len(text)))
    return split_further(_split(sentence, text, [gap.span()]), lambda own: split_until(own, fits))


def split_further(
    pieces: list[Segment], split: Callable[[Segment], list[Segment]]
) -> list[Segment]:
    return [own for n, piece in enumerate(pieces) for own in ([piece] if n % 2 else split(piece))]


def _split(segment: Segment, text: str, gaps: list[Span]) -> list[Segment]:
    opened = _without_pairs_around(segment, text, (start - 0.5 for start, _ in gaps))
    return split_further(_cut(opened, gaps), split_at_breaks)


def _cut(segment: Segment, gaps: list[Span]) -> list[Segment]:
    text, codes = segment.masked(), iter(segment.codes)
    edges = [0, *(edge for gap in gaps for edge in gap), len(text)]
    return [Segment.unmasked(text[start:end], codes) for start, end in pairwise(edges)]


def _pairs(text: str) -> Iterator[Span]:
    opened = []
    for found in re.finditer(f"[{OPENS}{CLOSES}]", text):
        if found[0] == OPENS:
            opened.append(found.start())
        else:
            yield opened.pop(), found.start()


def _without_pairs_around(segment: Segment, text: str, cuts: Iterable[float]) -> Segment:
    """The halves of a pair that will be parted become breaks, and so stay where they are."""
    if OPENS not in text:
        return segment
    ordered = list(cuts)
    parted = {
        place
        for start, end in _pairs(text)
        if bisect(ordered, start) < bisect(ordered, end)
        for place in (start, end)
    }
    placed = zip(MASK.finditer(text), segment.codes, strict=True)
    codes = (
        replace(code, role=Role.BREAK) if at.start() in parted else code for at, code in placed
    )
    return Segment.unmasked(text, codes)


def _readable(passage: Segment) -> str:
    """As long as the masked text, with a character for each code that a splitter can read."""
    text = "".join(part if isinstance(part, str) else _character(part) for part in passage.parts)
    # sentencex panics on a wide space beside an initial.
    return _WIDE_SPACE.sub(" ", text)


def _character(code: Code) -> str:
    if code.role is Role.NUMBER and code.text.isdigit() and len(code.text) <= 2:
        return "3"
    return {Role.CLOSING: "”", Role.WRAP: " "}.get(code.role, "X")


def _sentence_gaps(line: str, language: str) -> list[Span]:
    others = (found.span("gap") for found in _OTHER_END.finditer(line))
    return sorted({*_spaced_gaps(line, language), *(() if line.isascii() else others)})


def _spaced_gaps(line: str, language: str) -> Iterator[Span]:
    end = 0
    for found in find_sentences(language, line)[:-1]:
        end = line.find(found, end) + len(found)
        stop = end - (len(found) - len(found.rstrip()))
        goes_on = line[end : end + 1].islower() or not line[end : end + 1].strip()
        is_label = _ORDINAL.search(line[max(stop - 3, 0) : stop]) or not _LETTER.search(found)
        if stop < end and not (goes_on or is_label):
            yield stop, end
