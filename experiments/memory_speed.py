"""Milliseconds a sentence on one core, one at a time: each system with the memory and without.

Also shows that a shuffled stream gets the same translations, and that no system's file changes.
Run the multi study first, with the same work folder.
"""

import argparse
import hashlib
import json
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median

from ablation.task import Task
from multi_systems import SYSTEMS, multi_runner, system_of

from hybrid_mt import Memory, Translator

LARGE_MEMORY = 500_000


def timed(works: dict[str, Callable[[str], object]], lines: Sequence[str]) -> dict[str, object]:
    """They take turns on each line, so that a drift of the machine touches all alike."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for line in lines:
        for name, work in works.items():
            start = time.perf_counter()
            work(line)
            times[name].append(1000 * (time.perf_counter() - start))
    return {
        name: {"mean": round(mean(own), 1), "median": round(median(own), 1)}
        for name, own in times.items()
    }


def large_memory(task: Task) -> Path:
    """Every training set whole, until there are enough pairs."""

    def make(out: Path) -> None:
        with Memory.create(staged := out.with_suffix(".part"), *task.languages) as memory:
            for file in sorted(task.data.glob("en-fr/*/train.en.gz")):
                if len(memory) < LARGE_MEMORY:
                    memory.add_corpora(file.with_name("train"))
        staged.rename(out)

    return task.once("large-memory", make)


def checksums(system: Path) -> dict[Path, str]:
    files = filter(Path.is_file, system.rglob("*"))
    return {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def figures(system: Path, memory: Path, lines: Sequence[str]) -> dict[str, object]:
    before, shuffled = checksums(system), random.Random(2).sample(lines, len(lines))
    opened = partial(Translator, system, threads=1)
    with opened() as plain, opened(memory=memory, exact_matches=False) as following:
        # This also brings the models into memory.
        first = dict(zip(shuffled, following.translate_lines(shuffled), strict=True))
        second: dict[str, str] = {}
        works: dict[str, Callable[[str], object]] = {
            "alone": plain.translate,
            "with the memory": lambda line: second.update({line: following.translate(line)}),
        }
        found = timed(works, lines)
        start = time.perf_counter()
        list(plain.translate_lines(lines))
        found["alone, as a list"] = round(1000 * (time.perf_counter() - start) / len(lines), 1)
    return found | {
        "changed by shuffling": sum(first[line] != second[line] for line in lines),
        "files unchanged": checksums(system) == before,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds en-fr")
    parser.add_argument("--work", type=Path, default=Path("build/studies"))
    parser.add_argument("--sentences", type=int, default=300)
    parts = ("search", *SYSTEMS)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    runner = multi_runner(arguments.data, arguments.work)
    task, lines = runner.task, runner.sources("test")[: arguments.sentences]
    results: dict[str, object] = {}
    if "search" in arguments.parts:
        with Memory(large_memory(task)) as memory:
            results |= timed({f"search of {len(memory):,} pairs": memory.search}, lines)
    for name in SYSTEMS:
        if name in arguments.parts:
            results[name] = figures(system_of(runner, name), task.memory(), lines)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
