"""Sharing out another engine's translation of a segment among the segment's sentences."""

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
_LEAST_OVERLAP = 0.3  # Of the shorter of a sentence and a part of the draft.


def with_given_draft(pieces: list[Piece], segment: Segment, languages: Languages) -> list[Piece]:
    text = segment.draft[: _MOST_TIMES_AS_LONG * len(segment.text) + _SPARE]
    draft = with_codes(Segment.of([text]), (languages[1], languages[0]))
    parts = split_further(split_at_breaks(draft), lambda own: split_sentences(own, languages[1]))
    said = [without_layout(own) for own in parts[::2] if has_words(own)]
    worded = [at for at, piece in enumerate(pieces) if not isinstance(piece, Segment)]
    shares = _shares([_size(pieces[at]) for at in worded], [len(own.text) for own in said])
    drafted = list(pieces)
    for at, share in zip(worded, shares, strict=True):
        if isinstance(task := pieces[at], Task) and share:
            own = " ".join(as_read(said[number], task.request.sentence) for number in share)
            drafted[at] = task._replace(request=task.request._replace(drafts=(Draft(own),)))
    return drafted


def _size(piece: Piece) -> int:
    if isinstance(piece, Task):
        return len(piece.sentence.text)
    return len((piece if isinstance(piece, Segment) else piece.candidates[0].segment).text)


def _shares(sentences: Sequence[int], parts: Sequence[int]) -> list[list[int]]:
    """Given the lengths of both, the parts that belong to each sentence.

    If the engine joined, split or dropped sentences, places in the line decide. A sentence may then
    get more than its own, which the search leaves aside.
    """
    if len(sentences) == len(parts):
        return [[number] for number in range(len(parts))]
    stretches, shares, first = _stretches(parts), [], 0
    for start, end in _stretches(sentences):
        while first < len(parts) and stretches[first][1] <= start:
            first += 1
        shares.append(share := list[int]())
        for number in range(first, len(parts)):
            left, right = stretches[number]
            if left >= end:
                break
            overlap = min(end, right) - max(start, left)
            share += [number] * (overlap >= _LEAST_OVERLAP * min(end - start, right - left))
    return shares


def _stretches(lengths: Sequence[int]) -> list[tuple[float, float]]:
    total = sum(lengths) or 1
    return list(pairwise(own / total for own in accumulate(lengths, initial=0)))
