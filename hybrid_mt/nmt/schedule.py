"""How hard to adapt on a match, by its similarity (Farajian et al. 2017)."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from hybrid_mt.errors import InputError, StrPath, require_within
from hybrid_mt.memory.match import Match
from hybrid_mt.nmt.folder import SCHEDULE
from hybrid_mt.nmt.settings import Strategy
from hybrid_mt.runtime.manifest import checksummed_json, read_manifest

BINS = 10
FORMAT_VERSION = 3
# Li et al. (2016) adapt on the best pair if it is this close by edit distance, and else on many.
LI_THRESHOLD, LI_MATCHES = 0.4, 128

_FORMAT = "hybrid-mt adaptation schedule"
_CHECKSUM_SINCE = 3


class Lesson(NamedTuple):
    """Each epoch is one step on all the matches together."""

    matches: Sequence[Match]
    rate: float
    epochs: int


def bin_of(similarity: float) -> int:
    return min(BINS - 1, int(BINS * similarity))


def proportional_epochs(most: int) -> tuple[int, ...]:
    return tuple(max(1, round(most * number / (BINS - 1))) for number in range(BINS))


@dataclass(frozen=True)
class Schedule:
    rates: tuple[float, ...] = tuple(0.01 * 50 ** (number / (BINS - 1)) for number in range(BINS))
    epochs: tuple[int, ...] = proportional_epochs(9)
    fixed_rate: float = 0.1
    li_rate: float = 0.1  # For the step on many pairs. The one on a close pair has the fixed rate.
    scales_digest: str | None = None  # Of the scales that the rates suit. None for plain steps.

    def __post_init__(self) -> None:
        if len(self.rates) != BINS or len(self.epochs) != BINS:
            raise InputError(f"a schedule has {BINS} rates and {BINS} numbers of epochs")
        if not all(0 <= rate < math.inf for rate in (*self.rates, self.fixed_rate, self.li_rate)):
            raise InputError("a rate must be a finite number, 0 or above")
        for epochs in self.epochs:
            require_within("the number of epochs", epochs, 1, 100)

    @classmethod
    def of(cls, system: StrPath) -> Self:
        """The system's own, or the default if it has not been calibrated."""
        path = Path(system, SCHEDULE)
        if not path.exists():
            return cls()
        with read_manifest(path, _FORMAT, FORMAT_VERSION, checksum_since=_CHECKSUM_SINCE) as stored:
            rates, epochs = tuple(map(float, stored["rates"])), tuple(stored["epochs"])
            digest = stored["scales_digest"] if stored["version"] > 1 else None
            return cls(rates, epochs, float(stored["fixed_rate"]), float(stored["li_rate"]), digest)

    def as_json(self, made: dict[str, Any]) -> str:
        fields = {"format": _FORMAT, "version": FORMAT_VERSION, **asdict(self), "made": made}
        return checksummed_json(fields)

    def lessons(self, strategy: Strategy, matches: Sequence[Match]) -> list[Lesson]:
        """Best match first. One that would change nothing is left out."""
        if strategy != "li":
            lessons = [self._lesson(strategy, match) for match in matches]
        elif matches and matches[0].similarity > LI_THRESHOLD:
            lessons = [Lesson(matches[:1], self.fixed_rate, 1)]
        else:
            lessons = [Lesson(matches, self.li_rate, 1)]
        return [lesson for lesson in lessons if lesson.rate and lesson.matches]

    def _lesson(self, strategy: Strategy, match: Match) -> Lesson:
        number = bin_of(match.similarity)
        rate = self.fixed_rate if strategy == "fixed" else self.rates[number]
        return Lesson([match], rate, self.epochs[number] if strategy == "dynamic" else 1)
