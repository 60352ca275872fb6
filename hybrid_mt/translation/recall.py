"""Asking the memory about one segment and its sentences, each once."""

from typing import TYPE_CHECKING

from hybrid_mt.backends.protocol import Lookup
from hybrid_mt.memory.match import Match
from hybrid_mt.text.segment import Segment
from hybrid_mt.text.sentences import split_sentences

if TYPE_CHECKING:
    from hybrid_mt.memory.memory import Memory

_MOST_SENTENCES_KEPT_WHOLE = 10


class Recall:
    def __init__(self, memory: "Memory", lookup: Lookup, exact_matches: bool) -> None:
        self._memory, self._lookup, self._exact_matches = memory, lookup, exact_matches
        self._found: dict[str, tuple[Match, ...]] = {}

    def matches(self, segment: Segment) -> tuple[Match, ...]:
        # The memory holds text, and none of a file's own markup.
        own = (part for part in segment.parts if isinstance(part, str) or not part.is_native)
        text = Segment.of(own).text.strip()
        if text not in self._found:
            count, measure = self._lookup
            self._found[text] = tuple(self._memory.search(text, count, measure=measure))
        return self._found[text]

    def stored(self, segment: Segment) -> str | None:
        """The translation of an exact match, if that is to be the answer."""
        if not self._exact_matches or any(code.is_native for code in segment.codes):
            return None
        matches = self.matches(segment)
        return matches[0].target if matches and matches[0].exact else None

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
