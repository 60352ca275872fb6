"""Asking the memory about one segment and its sentences, each once."""

from typing import TYPE_CHECKING

from hybrid_mt.backends.protocol import Lookup, Result
from hybrid_mt.memory.match import Match
from hybrid_mt.text.segment import PAIRED, Part, Segment
from hybrid_mt.text.sentences import split_sentences

if TYPE_CHECKING:
    from hybrid_mt.memory.memory import Memory

_MOST_SENTENCES_KEPT_WHOLE = 10


class Recall:
    def __init__(self, memory: "Memory", lookup: Lookup, exact_matches: bool) -> None:
        self._memory, self._lookup, self._exact_matches = memory, lookup, exact_matches
        self._found: dict[str, tuple[Match, ...]] = {}

    def matches(self, segment: Segment) -> tuple[Match, ...]:
        text = Segment.of(map(_as_stored, segment.parts)).text.strip()
        if text not in self._found:
            count, measure = self._lookup
            self._found[text] = tuple(self._memory.search(text, count, measure=measure))
        return self._found[text]

    def stored(self, segment: Segment, languages: tuple[str, str]) -> Result | None:
        """The answer, if the memory has it, or has it but for numbers and codes."""
        if not self._exact_matches or not segment.text.strip():
            return None
        from hybrid_mt.translation.reusing import reused

        return reused(self._memory, segment, languages)

    def prefers_whole(self, passage: Segment, sentences: list[Segment], language: str) -> bool:
        """Whether the memory matches a passage better than it matches its sentences."""
        if not (found := self.matches(passage)):
            return False
        if found[0].exact:
            return True
        if len(sentences) > _MOST_SENTENCES_KEPT_WHOLE:
            return False
        # A shorter match would teach a network to stop early, and a longer one to go on.
        if len(split_sentences(Segment((found[0].source,)), language)[::2]) != len(sentences):
            return False
        lengths = [len(sentence.text) for sentence in sentences]
        best = (max((own.similarity for own in self.matches(s)), default=0) for s in sentences)
        apart = sum(length * similarity for length, similarity in zip(lengths, best, strict=True))
        return found[0].similarity * sum(lengths) > apart


def _as_stored(part: Part) -> Part:
    """A file's own code, as it stands in a match."""
    if isinstance(part, str) or not part.is_native:
        return part
    return "" if part.role in PAIRED else "{}"
