"""Cutting a file's paragraph into the sentences that a translator works on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.server.editor.tags import Tags
from hybrid_mt.server.terms import Languages
from hybrid_mt.text.codes.finding import FOR_RUNNING_TEXT, with_codes
from hybrid_mt.text.segment import Part, Segment
from hybrid_mt.text.sentences import Span, split_at_breaks, split_further, split_sentences
from hybrid_mt.text.typography import Typography


class Cut(NamedTuple):
    sentences: list[Segment]
    gaps: list[Segment]  # Before each sentence, and after the last. They hold nothing to read.

    def joined(self, translations: Sequence[Sequence[Part]]) -> Segment:
        pairs = zip(self.gaps, [*translations, ()], strict=True)
        return Segment.of(part for gap, own in pairs for part in (*gap.parts, *own))


def whole(segment: Segment) -> Cut:
    """Only the white space at its edges is set aside."""
    if not segment.text.strip():
        return Cut([], [segment])
    parts = list(segment.parts)
    before = after = ""
    if isinstance(first := parts[0], str):
        parts[0], before = first.lstrip(), first[: len(first) - len(first.lstrip())]
    if isinstance(last := parts[-1], str):
        parts[-1], after = last.rstrip(), last[len(last.rstrip()) :]
    inner = replace(segment, parts=Segment.of(parts).parts)
    return Cut([inner], [Segment.of([before]), Segment.of([after])])


def in_sentences(segment: Segment, languages: Languages) -> Cut:
    """Where the pipeline would cut it, unless that would hide text or part a pair of tags."""
    source, target = map(base_language, languages)
    marked = with_codes(segment, (source, target), FOR_RUNNING_TEXT)
    pieces = split_further(split_at_breaks(marked), lambda own: split_sentences(own, source))
    if len(pieces) == 1 or "".join(own.text for own in pieces) != segment.text:
        return whole(segment)
    edges = [0, *(edge for gap in _blank_gaps(pieces) for edge in gap), len(segment.text)]
    stretches = _sliced(segment, list(pairwise(edges)))
    sentences: list[Segment] = []
    gaps = [Segment(())]
    for at, stretch in enumerate(stretches):
        cut = Cut([], [stretch]) if at % 2 else whole(stretch)
        gaps[-1:] = Segment.of([*gaps[-1].parts, *cut.gaps[0].parts]), *cut.gaps[1:]
        sentences += cut.sentences
    if not sentences or any(Tags(own).has_lone_half for own in sentences):
        return whole(segment)
    # Chinese has no space between its sentences, and its translation needs one.
    inner = [own for pair in zip(gaps, sentences, strict=False) for own in pair][1:]
    gaps[1:-1] = Typography.of(target).with_gaps(inner)[1::2]
    return Cut(sentences, gaps)


def _blank_gaps(pieces: list[Segment]) -> Iterator[Span]:
    spans = pairwise(accumulate((len(own.text) for own in pieces), initial=0))
    for gap, span in list(zip(pieces, spans, strict=True))[1::2]:
        texts = (own.text for own in gap.codes if not own.is_native)
        if not (gap.prose + "".join(texts)).strip():
            yield span


def _sliced(segment: Segment, spans: list[Span]) -> list[Segment]:
    """The spans count the characters of its text, and never end inside a code."""
    cells: list[Part] = []
    for part in segment.parts:
        cells += part if isinstance(part, str) else [part, *[""] * (len(part.text) - 1)]
    return [replace(segment, parts=Segment.of(cells[start:end]).parts) for start, end in spans]
