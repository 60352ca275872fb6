"""What every benchmark is given: the text, the peers, and a way to take turns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any, Literal

from xopen import xopen

from benchmarks.processes import Cost

Figures = dict[str, Any]


class NotGivenError(Exception):
    """Names the option that a benchmark needs."""


@dataclass(frozen=True)
class Bench:
    data: Path
    folder: Path
    pairs: int | None  # The most to take from any corpus.
    repeats: int
    moses_root: Path | None
    earlier: Path | None
    opusfilter: Path | None
    devices: list[Literal["cpu", "cuda"]] | None

    @property
    def texts(self) -> Path:
        return self.folder / "text"

    def corpus(self, name: str) -> Path:
        """A plain copy of one such as de-en/ted/dev, so that no program's time includes gzip's."""
        prefix = self.texts / name
        prefix.parent.mkdir(parents=True, exist_ok=True)
        for language in name.split("/")[0].split("-"):
            with xopen(self.data / f"{name}.{language}.gz", "rb") as lines:
                Path(f"{prefix}.{language}").write_bytes(b"".join(islice(lines, self.pairs)))
        return prefix

    def lines(self, name: str, language: str) -> list[str]:
        text = Path(f"{self.corpus(name)}.{language}").read_bytes().decode()
        return text.removesuffix("\n").split("\n")

    def training_corpora(self, *, but: str) -> list[Path]:
        """The German-English ones, without the domains whose names start with `but`."""
        domains = sorted(path.parent.name for path in self.data.glob("de-en/*/train.de.gz"))
        return [self.corpus(f"de-en/{own}/train") for own in domains if not own.startswith(but)]

    def in_turn(self, runs: Mapping[str, Callable[[], Cost]]) -> dict[str, Figures]:
        """Round by round, so that a drift in the machine's speed falls on all alike."""
        rounds = [{name: run() for name, run in runs.items()} for _ in range(self.repeats)]
        return {name: _summary([costs[name] for costs in rounds]) for name in runs}


def _summary(costs: list[Cost]) -> Figures:
    return {
        "cpu_seconds": round(median(cost.cpu_seconds for cost in costs), 2),
        "cpu_seconds_of_each_run": [round(cost.cpu_seconds, 2) for cost in costs],
        "peak_megabytes": round(max(cost.peak_megabytes for cost in costs)),
    }
