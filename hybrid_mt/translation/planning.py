"""From a segment to the sentences that a backend must translate, and what stands between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hybrid_mt.backends.protocol import Backend, Candidate, Request, Result
from hybrid_mt.text.codes.choices import with_target_cases
from hybrid_mt.text.codes.finder import Languages
from hybrid_mt.text.codes.finding import FOR_TEXT, FOR_TOKENS, with_codes
from hybrid_mt.text.segment import Code, Role, Segment
from hybrid_mt.text.sentences import split_at_breaks, split_further, split_sentences, split_until
from hybrid_mt.translation.checks import stored_warnings
from hybrid_mt.translation.recall import Recall
from hybrid_mt.translation.restoring import without_layout


class Task(NamedTuple):
    sentence: Segment  # With its wraps and accelerator.
    request: Request


Piece = Task | Result | Segment  # To translate, answered by the memory, or to stay as it is.


@dataclass(frozen=True)
class Planner:
    backend: Backend
    languages: Languages
    recall: Recall | None

    def pieces(self, segment: Segment) -> list[Piece]:
        if stored := self._stored(segment):
            return stored
        finders = FOR_TOKENS if self.backend.is_tokenised else FOR_TEXT
        segment = with_target_cases(segment, self.languages[1])
        parts = split_at_breaks(with_codes(segment, self.languages, finders))
        if not self.backend.is_tokenised:
            parts = split_further(parts, self._sentences)
        return [
            piece
            for number, part in enumerate(parts)
            for piece in ([part] if number % 2 else self._translated(part))
        ]

    def _sentences(self, passage: Segment) -> list[Segment]:
        parts, recall = split_sentences(passage, self.languages[0]), self.recall
        if (
            recall
            and len(parts) > 1
            and recall.prefers_whole(passage, parts[::2], self.languages[0])
        ):
            return [passage]
        return parts

    def _translated(self, sentence: Segment) -> Iterator[Piece]:
        if has_words(sentence) and (stored := self._stored(sentence)):
            yield from stored
            return
        parts = split_until(sentence, lambda own: self.backend.fits(without_layout(own)))
        for number, part in enumerate(parts):
            if number % 2 or not has_words(part):
                yield part
            else:
                matches = self.recall.matches(part) if self.recall else ()
                yield Task(part, Request(without_layout(part), matches))

    def _stored(self, segment: Segment) -> list[Piece]:
        """The white space at the segment's edges stays, as the memory holds none."""
        if not self.recall or (target := self.recall.stored(segment)) is None:
            return []
        before, core, after = segment.text.partition(segment.text.strip())
        candidate = Candidate(Segment.of([target]), warnings=stored_warnings(core, target))
        result = Result([candidate], "exact", self.recall.matches(segment))
        return [_layout(before), result, _layout(after)]


def has_words(segment: Segment) -> bool:
    return any(map(str.isalpha, segment.prose))


def _layout(space: str) -> Segment:
    return Segment((Code(space, Role.BREAK),) if space else ())
