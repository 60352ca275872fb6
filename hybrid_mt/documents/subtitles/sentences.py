"""Joining the turns that one sentence runs over, and writing its translation back into them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

from hybrid_mt.corpus.lines import one_line
from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.own_codes import with_own_codes
from hybrid_mt.documents.subtitles.cues import Cue, Span, Syntax, Turn, labels_of, turns_of
from hybrid_mt.documents.subtitles.labels import to_translate, translation_of
from hybrid_mt.documents.subtitles.sharing import shared_out
from hybrid_mt.documents.text_files import Edit, edited
from hybrid_mt.text.scripts import has_unspaced
from hybrid_mt.text.segment import MASK, Code, Part, Segment

_LONGEST_PAUSE = 2.0  # Seconds, inside a sentence.
_MOST_TURNS = 12
_LEAST_PUNCTUATED = 0.1  # Below this share of turns, a missing full stop means nothing.
_CLOSED = re.compile(r"(?:[.!?…。！？؟।:\])）♪]|[- ]-|—)[\"'”’»」\s]*\Z")
_DOTS = ("...", "…")
_WORD = re.compile(r"[^\W\d_]+")


def translated(text: str, cues: list[Cue], syntax: Syntax, filler: Filler) -> tuple[str, int]:
    all_turns: list[Turn] = []
    labels: list[Span] = []
    for cue in cues:
        all_turns += (turns := list(turns_of(text, cue, syntax)))
        labels += labels_of(text, cue, turns, syntax)
    passages = list(_passages(all_turns))
    sources = [[_joined([line.words for line in turn.lines]) for turn in own] for own in passages]
    segments = [_renumbered(_joined(own)) for own in sources]
    labels = to_translate(text, labels, (own.prose for own in segments), filler.languages[0])
    drafts = filler.translated([*segments, *(Segment((text[a:b],)) for a, b in labels)])
    edits: list[Edit] = [
        (start, end, syntax.escaped(translation_of(text[start:end], draft)))
        for (start, end), draft in zip(labels, drafts[len(segments) :], strict=True)
    ]
    for turns, source, segment, draft in zip(passages, sources, segments, drafts, strict=False):
        parts = with_own_codes(draft.segment, segment)
        parts = [MASK.sub(" ", own) if isinstance(own, str) else own for own in parts]
        has_text = any(isinstance(own, str) and own.strip() for own in parts)
        if draft.segment.text == segment.text or not has_text:
            continue
        shares = _shared_out(Segment.of(parts), source)
        # With too few words to go round, the last ones stay on the screen.
        shares += shares[-1:] * (len(turns) - len(shares))
        for turn, share in zip(turns, shares, strict=True):
            edits += _edits(text, turn, share, syntax)
    return edited(text, edits), len(drafts)


def _passages(turns: list[Turn]) -> Iterator[list[Turn]]:
    prose = [line.words.prose for turn in turns for line in turn.lines]
    closed = sum(bool(_CLOSED.search(line[-20:])) for line in prose)
    is_punctuated = closed >= _LEAST_PUNCTUATED * len(prose)
    small_words = {word for line in prose for word in _WORD.findall(line) if word.islower()}

    def may_carry_on(start: str) -> bool:
        """A capital may be a name's, unless the file also has the word without one."""
        word = found[0] if (found := _WORD.search(start)) else ""
        return word[:1].islower() or (
            is_punctuated and not (word[1:] and word.lower() in small_words)
        )

    passage: list[Turn] = []
    for turn in turns:
        if passage and not (
            len(passage) < _MOST_TURNS and _goes_on(passage[-1], turn, may_carry_on)
        ):
            yield passage
            passage = []
        passage.append(turn)
    yield from [passage] if passage else ()


def _goes_on(turn: Turn, after: Turn, may_carry_on: Callable[[str], bool]) -> bool:
    if after.stands_apart or after.cue is turn.cue or after.voice not in ("", turn.voice):
        return False
    is_close = turn.cue.start < after.cue.start <= turn.cue.end + _LONGEST_PAUSE
    if turn.has_times or not is_close:
        return False
    end, start = turn.lines[-1].words, after.lines[0].words
    if any(_dots_between(end, start)):
        return True
    return not _CLOSED.search(end.prose[-20:]) and may_carry_on(start.prose)


def _dots_between(before: Segment, after: Segment) -> tuple[str, str]:
    """Those that end the one and start the other, if they only say that a sentence goes on."""
    end, start = before.masked()[-3:], after.masked()[:3]
    trailing = next((dots for dots in _DOTS if end.endswith(dots)), "")
    leading = next((dots for dots in _DOTS if start.startswith(dots)), "")
    return (trailing, leading) if trailing and (leading or start[:1].islower()) else ("", "")


def _dots_around(pieces: Sequence[Segment]) -> list[tuple[str, str]]:
    dots = ["", *(own for pair in pairwise(pieces) for own in _dots_between(*pair)), ""]
    return list(zip(dots[::2], dots[1::2], strict=True))


def _shared_out(translation: Segment, sources: Sequence[Segment]) -> list[Segment]:
    """With the dots between the sources, which `_joined` took away."""
    shares = shared_out(translation, sources)
    if len(shares) < len(sources):
        return shares
    dotted = []
    for share, (leading, trailing) in zip(shares, _dots_around(sources), strict=True):
        text = share.masked().rstrip(",.…、") if trailing else share.masked()
        dotted.append(Segment.unmasked(leading + text + trailing, iter(share.codes)))
    return dotted


def _joined(pieces: Sequence[Segment]) -> Segment:
    texts = [
        piece.masked().removeprefix(leading).removesuffix(trailing).strip(" ")
        for piece, (leading, trailing) in zip(pieces, _dots_around(pieces), strict=True)
    ]
    spaced = (
        text if has_unspaced(before[-2:]) and has_unspaced(text[:2]) else f" {text}"
        for before, text in pairwise(texts)
    )
    codes = (code for piece in pieces for code in piece.codes)
    return Segment.unmasked("".join([texts[0], *spaced]), codes)


def _renumbered(passage: Segment) -> Segment:
    """Each turn numbered its own pairs."""
    numbers, opened = count(), dict[int, int]()

    def renumbered(part: Part) -> Part:
        if not isinstance(part, Code) or part.pair is None:
            return part
        if part.pair in opened:
            return replace(part, pair=opened.pop(part.pair))
        return replace(part, pair=opened.setdefault(part.pair, next(numbers)))

    return Segment.of(map(renumbered, passage.parts))


def _edits(text: str, turn: Turn, words: Segment, syntax: Syntax) -> Iterator[Edit]:
    shares = _shared_out(words, [line.words for line in turn.lines])
    for line, share in zip(turn.lines, shares, strict=False):
        parts = (syntax.escaped(one_line(p)) if isinstance(p, str) else p.text for p in share.parts)
        yield (*line.span, "".join(parts))
    # A line with no words left would end the cue, so only its tags stay.
    for before, line in pairwise(turn.lines[len(shares) - 1 :]):
        between = text[before.span[1] : line.span[0]]
        yield before.span[1], line.span[1], re.sub(r"[\r\n]", "", between)
