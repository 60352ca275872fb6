"""Sharing out another engine's translation of a segment among the segment's sentences."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate, pairwise

from hybrid_mt.decoding.drafts.draft import Draft
from hybrid_mt.decoding.source_tokens import as_read
from hybrid_mt.text.codes.finder import Languages
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.codes.layout import without_layout
from hybrid_mt.text.segment import Segment
from hybrid_mt.text.sentences import split_at_breaks, split_further, split_sentences
from hybrid_mt.translation.planning import Piece, Task, has_words

_MOST_TIMES_AS_LONG, _SPARE = 10, 2000  # What a draft has beyond that is not read.
_PAUSE = re.compile(r"(?<=[.!?,;:؟،؛]) |(?<=[。！？，；])")
_LEEWAY = 0.25  # Of the shorter sentence beside a cut.


def with_given_draft(pieces: list[Piece], segment: Segment, languages: Languages) -> list[Piece]:
    text = segment.draft[: _MOST_TIMES_AS_LONG * len(segment.text) + _SPARE]
    draft = with_codes(Segment.of([text]), (languages[1], languages[0]))
    parts = split_further(split_at_breaks(draft), lambda own: split_sentences(own, languages[1]))
    said = [without_layout(own) for own in parts[::2] if has_words(own)]
    worded = [at for at, piece in enumerate(pieces) if not isinstance(piece, Segment)]
    if len(said) != len(worded):
        said = _cut_anew(said, [_size(pieces[at]) for at in worded])
    drafted = list(pieces)
    for at, own in zip(worded, said, strict=False):
        if isinstance(task := pieces[at], Task) and own.parts:
            drafts = (Draft(as_read(own, task.request.sentence).strip()),)
            drafted[at] = task._replace(request=task.request._replace(drafts=drafts))
    return drafted


def _size(piece: Piece) -> int:
    if isinstance(piece, Task):
        return len(piece.sentence.masked())
    return len((piece if isinstance(piece, Segment) else piece.candidates[0].segment).masked())


def _cut_anew(said: Sequence[Segment], sizes: Sequence[int]) -> list[Segment]:
    """For an engine that joined or split sentences: at the pauses near where they should end.

    A sentence gets nothing if there is no pause near one of its ends.
    """
    whole = Segment.of(part for own in said for part in (*own.parts, " "))
    text = whole.masked()
    pauses = [found.end() for found in _PAUSE.finditer(text)]
    scale = len(text) / (sum(sizes) or 1)

    def cut(end: int, neighbours: tuple[int, int]) -> int | None:
        place = end * scale
        at = bisect(pauses, place)
        best = min(pauses[max(at - 1, 0) : at + 1], key=lambda own: abs(own - place), default=0)
        return best if abs(best - place) <= _LEEWAY * min(neighbours) * scale else None

    cuts = [0, *map(cut, accumulate(sizes), pairwise(sizes)), len(text)]
    codes, shares, done = iter(whole.codes), [], 0
    for start, end in pairwise(cuts):
        if start is None or end is None:
            shares.append(Segment(()))
            continue
        Segment.unmasked(text[done:start], codes)  # Passes over the codes of what is not used.
        shares.append(Segment.unmasked(text[start:end], codes))
        done = end
    return shares
