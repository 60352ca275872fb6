"""Asking the memory about a line, before either kind of system translates it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from hybrid_mt.decoding.translation import Translation
from hybrid_mt.memory.match import Match
from hybrid_mt.translation.answer import Answer

if TYPE_CHECKING:
    from hybrid_mt.memory.memory import Memory


@dataclass(frozen=True)
class Recall:
    memory: "Memory"
    count: int
    exact_matches: bool
    measure: Literal["bleu", "edits"] = "bleu"

    def matches(self, line: str) -> tuple[Match, ...]:
        return tuple(self.memory.search(line, self.count, measure=self.measure))

    def stored_answer(self, line: str, matches: tuple[Match, ...]) -> Answer | None:
        if not (self.exact_matches and matches and matches[0].exact):
            return None
        return Answer(line, [Translation(matches[0].target, 0.0, {})], "exact", matches)
