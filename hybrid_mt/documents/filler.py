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

    def translated(self, segments: Sequence[Segment]) -> list[Draft]:
        """A segment that is repeated is translated once."""
        distinct = list(dict.fromkeys(segments))
        found = dict(zip(distinct, self.translate(distinct), strict=True))
        return [found[segment] for segment in segments]
