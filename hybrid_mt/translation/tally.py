"""Counting a run's warnings, for its last line."""

from collections import Counter
from collections.abc import Sequence


class WarningTally:
    def __init__(self) -> None:
        self._kinds = Counter[str]()
        self.total = self.warned = 0

    def add(self, warnings: Sequence[str]) -> None:
        self._kinds.update({warning.partition(":")[0] for warning in warnings})
        self.total += 1
        self.warned += bool(warnings)

    def summary(self, units: str) -> str:
        """Such as "Warnings on 3 of 20 lines (unknown word 2, odd length 1)"."""
        kinds = sorted(self._kinds.items(), key=lambda kind: (-kind[1], kind[0]))
        listed = ", ".join(f"{kind} {count:,}" for kind, count in kinds)
        return f"Warnings on {self.warned:,} of {self.total:,} {units}" + (
            listed and f" ({listed})"
        )
