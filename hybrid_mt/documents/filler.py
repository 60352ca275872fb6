"""What a file's format needs from a translator."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hybrid_mt.documents.review import Review
from hybrid_mt.text.segment import Segment


class Draft(NamedTuple):
    segment: Segment
    review: Review


@dataclass(frozen=True)
class Filler:
    languages: tuple[str, str]
    translate: Callable[[Sequence[Segment]], Iterable[Draft]]
    has_memory: bool = False  # One that gives exact matches.
    encoding: str = "utf-8"  # The user's, for a text file that declares none.

    def translated(self, segments: Sequence[Segment]) -> list[Draft]:
        """A segment that is repeated is translated once, unless a memory may tell them apart."""
        if not self.has_memory:
            segments = [Segment(own.parts) for own in segments]
        distinct = list(dict.fromkeys(segments))
        found = dict(zip(distinct, self.translate(distinct), strict=True))
        return [found[segment] for segment in segments]
