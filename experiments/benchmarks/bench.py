"""What every study is given, and how it reports a comparison."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

from processes import HYBRID_MT, Cost, measure
from ted_task import TedTask

Figures = dict[str, Any]
Result = TypeVar("Result")


class NotGivenError(Exception):
    """Names the option that a study needs."""


@dataclass(frozen=True)
class Bench:
    data: Path
    folder: Path
    paths: dict[str, Path]
    repeats: int

    @property
    def task(self) -> TedTask:
        return TedTask(self.data / "de-en")

    def given(self, name: str) -> Path:
        if name not in self.paths:
            raise NotGivenError(f"--{name.replace('_', '-')}")
        return self.paths[name]

    def in_turn(self, runs: Mapping[str, Callable[[], Result]]) -> dict[str, list[Result]]:
        """Round by round, so that a drift in the machine's speed falls on all alike."""
        rounds = [{name: run() for name, run in runs.items()} for _ in range(self.repeats)]
        return {name: [results[name] for results in rounds] for name in runs}


def ours(*arguments: object, threads: int = 1) -> Cost:
    command = [*HYBRID_MT, *arguments, "--threads", threads, "--overwrite"]
    return measure(command, one_core=threads == 1, quiet=True)[0]


def shell(script: str, *arguments: object) -> Cost:
    """On one core. The script finds its arguments in $1, $2 and so on."""
    command = ["bash", "-e", "-o", "pipefail", "-c", script, "peer", *arguments]
    return measure(command, one_core=True, quiet=True)[0]


def seconds_of(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def spread(values: Sequence[float]) -> Figures:
    figures = {"median": median(values), "least": min(values), "most": max(values)}
    return {name: float(f"{value:.4g}") for name, value in figures.items()} | {"runs": len(values)}


def ratio(above: Sequence[float], below: Sequence[float]) -> Figures:
    return spread([one / other for one, other in zip(above, below, strict=True)])


def compared(
    costs: Mapping[str, list[Cost]], slower: str = "peer", faster: str = "ours"
) -> Figures:
    seconds = {name: [cost.seconds for cost in costs[name]] for name in (slower, faster)}
    return {"ratio": ratio(seconds[slower], seconds[faster])} | {
        name: {
            "seconds": spread(seconds[name]),
            "cpu_seconds": spread([cost.cpu_seconds for cost in costs[name]]),
            "peak_megabytes": round(max(cost.peak_megabytes for cost in costs[name])),
        }
        for name in seconds
    }
