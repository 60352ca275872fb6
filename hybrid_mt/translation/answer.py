"""What either kind of system gives for a line."""

from dataclasses import dataclass
from typing import Literal

from hybrid_mt.decoding.translation import Translation
from hybrid_mt.memory.match import Match

Action = Literal["exact", "adapted", "generic", "fallback"]


@dataclass(frozen=True)
class Explanation:
    """A translation, and what the memory had to do with it."""

    source: str
    translation: str
    action: Action
    similarity: float  # Of the best match, from 0 to 1.
    matches: tuple[Match, ...]
    rate: float | None  # For a neural system's best match, if it adapted.
    epochs: int | None


@dataclass(frozen=True)
class Answer:
    source: str
    translations: list[Translation]  # Best first.
    action: Action = "generic"
    matches: tuple[Match, ...] = ()
    rate: float | None = None
    epochs: int | None = None

    @property
    def text(self) -> str:
        return self.translations[0].text

    def explained(self) -> Explanation:
        similarity = self.matches[0].similarity if self.matches else 0.0
        return Explanation(
            self.source, self.text, self.action, similarity, self.matches, self.rate, self.epochs
        )
