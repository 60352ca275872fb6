"""What the pipeline gives for a segment."""

from dataclasses import dataclass

from hybrid_mt.backends.protocol import Action, Candidate, Result
from hybrid_mt.decoding.translation import Translation
from hybrid_mt.memory.match import Match
from hybrid_mt.text.segment import Segment


@dataclass(frozen=True)
class Explanation:
    """A translation, what the memory had to do with it, and what to check in it."""

    source: str
    translation: str
    action: Action
    similarity: float  # Of the best match, from 0 to 1.
    matches: tuple[Match, ...]
    rate: float | None  # For a neural system's best match, if it adapted.
    epochs: int | None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer:
    source: Segment
    result: Result

    @property
    def best(self) -> Candidate:
        return self.result.candidates[0]

    def translations(self) -> list[Translation]:
        return [
            Translation(own.segment.text, own.score, own.features, own.warnings)
            for own in self.result.candidates
        ]

    def explained(self) -> Explanation:
        result = self.result
        return Explanation(
            self.source.text,
            self.best.segment.text,
            result.action,
            similarity_of(result),
            result.matches,
            result.rate,
            result.epochs,
            self.best.warnings,
        )


def similarity_of(result: Result) -> float:
    return result.matches[0].similarity if result.matches else 0.0
