"""What a reviewer is told of a translation: where it came from, and how far to trust it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from hybrid_mt.memory.match import Match

AUTHOR = "hybrid-mt"  # Signs our notes, so that a later filling can replace them.

_LEAST_SHOWN_PERCENT = 50  # A weaker match would only distract.


class OriginNames(NamedTuple):
    in_notes: str
    state_qualifier: str  # XLIFF 1.2's.
    in_trados: str


class Origin(Enum):
    """The least trusted comes first."""

    COPY = OriginNames("copy of the source", "x-source-copy", "source")
    MACHINE = OriginNames("machine translation", "mt-suggestion", "mt")
    ADAPTED = OriginNames("machine translation with the memory", "mt-suggestion", "mt")
    REPLACED = OriginNames("match with numbers or codes replaced", "fuzzy-match", "tm")
    IN_FILE = OriginNames("as the file had it", "x-unchanged", "interactive")
    EDITED = OriginNames("edited but not confirmed", "x-edited", "interactive")
    EXACT = OriginNames("exact match", "exact-match", "tm")
    IN_CONTEXT = OriginNames("exact match in context", "exact-match", "tm")
    CONFIRMED = OriginNames("confirmed", "x-confirmed", "interactive")  # It needs no review.


BY_MACHINE = (Origin.MACHINE, Origin.ADAPTED)
EXACT_MATCHES = (Origin.EXACT, Origin.IN_CONTEXT)
BY_PEOPLE = (*EXACT_MATCHES, Origin.EDITED, Origin.CONFIRMED)


@dataclass(frozen=True)
class Review:
    origin: Origin
    confidence: float  # From 0 to 1.
    warnings: tuple[str, ...] = ()
    match: Match | None = None  # The memory's closest.
    percent: int = 0  # How close that is.
    has_codes: bool = False  # The source has a file's own codes, which a match's text lacks.

    @property
    def shown_match(self) -> Match | None:
        if self.has_codes and self.origin not in BY_MACHINE:
            return None  # A tool would put it in place of the translation, which has the codes.
        return self.match if self.percent >= _LEAST_SHOWN_PERCENT else None

    def note(self) -> str:
        """The confidence comes first, so that sorting the notes as text sorts by it."""
        fields = [f"confidence {self.confidence:.2f}", self.origin.value.in_notes]
        if self.match:
            fields.append(f"match {self.percent}%")
        if self.match and self.origin not in BY_MACHINE:
            fields += _provenance(self.match)
        fields += [f"warning: {warning}" for warning in self.warnings] or ["no warnings"]
        return "; ".join(fields)


def weakest(reviews: Sequence[Review]) -> Review:
    """One review for several texts, such as an entry's plural forms."""
    return replace(
        min(reviews, key=lambda own: (list(Origin).index(own.origin), own.percent)),
        confidence=min(own.confidence for own in reviews),
        warnings=tuple(dict.fromkeys(warning for own in reviews for warning in own.warnings)),
    )


def _provenance(match: Match) -> list[str]:
    about = {
        "from": match.origin or (match.correction and "a correction"),
        "dated": match.date and match.date[:10],
        "context": not match.in_context and match.context,
    }
    return [f"{name} {value}" for name, value in about.items() if value]
