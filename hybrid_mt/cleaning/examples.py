"""A few random pairs for each reason, so that a user can see what cleaning does."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from hybrid_mt.cleaning.reasons import Reason, Reasons
from hybrid_mt.pools.pool import Part

_FOR_EACH_REASON = 5
_SHOWN_IN_TERMINAL = 60


class Example(NamedTuple):
    file: str
    line: int
    sides: tuple[str, ...]


class Examples:
    """It must see every part of the pool."""

    def __init__(self, reasons: Reasons, seed: int) -> None:
        random = np.random.default_rng(seed)
        self._turns: dict[int, tuple[Reason, int]] = {}
        self._found: dict[tuple[Reason, int], Example] = {}
        self._files: set[str] = set()
        for reason in filter(None, Reason):
            rows = np.flatnonzero(reasons == reason)
            chosen = random.choice(rows, min(_FOR_EACH_REASON, len(rows)), replace=False)
            self._turns |= {int(row): (reason, turn) for turn, row in enumerate(chosen)}

    def see(self, part: Part, *_: object) -> None:
        self._files.add(part.batch.whole().file.name)
        for row, turn in self._turns.items():
            if part.rows.start <= row < part.rows.stop:
                records, place = part.batch.whole(), row - part.rows.start
                (sides,) = part.batch.take(np.array([place])).rows()
                self._found[turn] = Example(records.file.name, records.lines[place], sides)

    def by_reason(self) -> dict[str, list[Example]]:
        examples = defaultdict(list)
        for (reason, _), example in sorted(self._found.items()):
            examples[reason.label].append(example)
        return dict(examples)

    def lines(self) -> list[str]:
        """One for each reason, for a terminal."""
        return [
            f"  {reason}, such as {self._place(first)}: " + " → ".join(map(_quoted, first.sides))
            for reason, (first, *_) in self.by_reason().items()
        ]

    def _place(self, example: Example) -> str:
        return f"line {example.line:,}" + f" of {example.file}" * (len(self._files) > 1)


def _quoted(text: str) -> str:
    """`repr` keeps a crawl's control characters from reaching the terminal."""
    return repr(text[:_SHOWN_IN_TERMINAL] + "…" * (len(text) > _SHOWN_IN_TERMINAL))
