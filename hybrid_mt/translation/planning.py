"""From a segment to the sentences that a backend must translate, and what stands between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from hybrid_mt.backends.protocol import Backend, Request, Result
from hybrid_mt.text.codes.choices import with_target_cases
from hybrid_mt.text.codes.finder import Languages
from hybrid_mt.text.codes.finding import FOR_RUNNING_TEXT, FOR_TEXT, FOR_TOKENS, with_codes
from hybrid_mt.text.codes.layout import without_layout
from hybrid_mt.text.segment import Segment
from hybrid_mt.text.sentences import split_at_breaks, split_further, split_sentences, split_until
from hybrid_mt.text.typography import Typography
from hybrid_mt.translation.recall import Recall

if TYPE_CHECKING:
    from hybrid_mt.translation.term_keeper import TermKeeper


class Task(NamedTuple):
    sentence: Segment  # With its wraps and accelerator.
    request: Request
    keeper: "TermKeeper | None" = None


Piece = Task | Result | Segment  # To translate, answered by the memory, or to stay as it is.


@dataclass(frozen=True)
class Planner:
    backend: Backend
    languages: Languages
    typography: Typography
    recall: Recall | None

    def pieces(self, segment: Segment) -> list[Piece]:
        if stored := self._stored(segment):
            return [stored]
        finders = FOR_RUNNING_TEXT if segment.is_running_text else FOR_TEXT
        finders = FOR_TOKENS if self.backend.is_tokenised else finders
        with_cases = with_target_cases(segment, self.languages[1])
        parts = split_at_breaks(with_codes(with_cases, self.languages, finders))
        if not self.backend.is_tokenised:
            parts = split_further(parts, self._sentences)
        return [
            piece
            for number, part in enumerate(parts)
            for piece in ([part] if number % 2 else self._translated(part, segment))
        ]

    def _sentences(self, passage: Segment) -> list[Segment]:
        parts, recall = split_sentences(passage, self.languages[0]), self.recall
        if (
            recall
            and len(parts) > 1
            and recall.prefers_whole(passage, parts[::2], self.languages[0])
        ):
            return [passage]
        return self.typography.with_gaps(parts)

    def _translated(self, sentence: Segment, whole: Segment) -> Iterator[Piece]:
        # The memory would answer a sample number with the ordinary plural.
        is_asked = sentence.text == whole.text.strip() or any(c.is_sample for c in sentence.codes)
        if has_words(sentence) and not is_asked and (stored := self._stored(sentence)):
            yield stored
            return
        parts = split_until(sentence, lambda own: self.backend.fits(without_layout(own)))
        for number, part in enumerate(self.typography.with_gaps(parts)):
            if number % 2 or not has_words(part):
                yield part
            else:
                matches = self.recall.matches(part) if self.recall else ()
                yield Task(part, Request(without_layout(part), matches))

    def _stored(self, segment: Segment) -> Result | None:
        languages = self.backend.languages
        return self.recall.stored(segment, languages) if self.recall and languages else None


def has_words(segment: Segment) -> bool:
    return any(map(str.isalpha, segment.prose))
