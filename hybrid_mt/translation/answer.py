"""What the pipeline gives for a segment."""

from dataclasses import dataclass, replace

from hybrid_mt.backends.protocol import Action, Candidate, Result
from hybrid_mt.confidence.model import lowered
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
    confidence: float | None = None  # From 0 to 1. A moses.ini gives none.
    draft: str | None = None  # The best that the search was given.


@dataclass(frozen=True)
class Answer:
    source: Segment
    result: Result
    has_confidence: bool = False

    @property
    def best(self) -> Candidate:
        return self.result.candidates[0]

    def translations(self) -> list[Translation]:
        return [
            Translation(own.segment.text, own.score, own.features, own.warnings, self._shown(own))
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
            self._shown(self.best),
            result.draft,
        )

    def _shown(self, candidate: Candidate) -> float | None:
        return round(candidate.confidence, 3) if self.has_confidence else None


def answered(source: Segment, result: Result, with_confidence: bool) -> Answer:
    """The result has all its warnings by now, so they can lower its confidence."""
    if with_confidence and any(own.warnings for own in result.candidates):
        candidates = [
            replace(own, confidence=lowered(own.confidence, own.warnings))
            for own in result.candidates
        ]
        result = replace(result, candidates=candidates)
    return Answer(source, result, with_confidence)


def similarity_of(result: Result) -> float:
    return result.matches[0].similarity if result.matches else 0.0
