"""What a file's format needs from a translator."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hybrid_mt.documents.review import Review
from hybrid_mt.text.segment import Segment


class Draft(NamedTuple):
    segment: Segment
    review: Review


@dataclass
class Done:
    """What has been translated so far. The files of a folder share it."""

    drafts: dict[Segment, Draft] = field(default_factory=dict)
    repeats: int = 0


@dataclass(frozen=True)
class Filler:
    languages: tuple[str, str]
    translate: Callable[[Sequence[Segment]], Iterable[Draft]]
    has_memory: bool = False  # One that gives exact matches.
    encoding: str = "utf-8"  # The user's, for a text file that declares none.
    is_running_text: bool = False
    reopens: bool = False  # It also gets the entries whose translation awaits review.
    done: Done = field(default_factory=Done)

    def translated(self, segments: Sequence[Segment]) -> list[Draft]:
        """A segment that is repeated is translated once, unless a memory may tell them apart."""
        if not self.has_memory:
            segments = [Segment(own.parts) for own in segments]
        if self.is_running_text:
            segments = [replace(own, is_running_text=True) for own in segments]
        known = self.done.drafts
        new = [own for own in dict.fromkeys(segments) if own not in known]
        known.update(zip(new, self.translate(new), strict=True))
        self.done.repeats += len(segments) - len(new)
        return [known[segment] for segment in segments]
