"""Milliseconds a sentence on one core, one at a time: each system with the memory and without."""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median

from multi_task import LANGUAGES, MultiTask

from hybrid_mt import Memory, Translator

LARGE_MEMORY = 500_000


def milliseconds(work: Callable[[str], object], lines: Sequence[str]) -> dict[str, float]:
    times = []
    for line in lines:
        start = time.perf_counter()
        work(line)
        times.append(1000 * (time.perf_counter() - start))
    return {"mean": round(mean(times), 1), "median": round(median(times), 1)}


def large_memory(task: MultiTask) -> Memory:
    """Every training set whole, until there are enough pairs."""
    path = task.folder / "large-memory"
    memory = Memory(path) if path.exists() else Memory.create(path, *LANGUAGES)
    for file in sorted(task.data.glob("*/train.en.gz")):
        if len(memory) < LARGE_MEMORY:
            memory.add_corpora(file.with_name("train"))
    return memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds en-fr")
    parser.add_argument("folder", type=Path, help="of retrieve_and_adapt.py")
    parser.add_argument("--sentences", type=int, default=300)
    arguments = parser.parse_args()
    task = MultiTask(arguments.data / "en-fr", arguments.folder)
    lines = [sentence.source for sentence in task.stream("test")[: arguments.sentences]]
    with large_memory(task) as memory:
        results = {f"search of {len(memory):,} pairs": milliseconds(memory.search, lines)}
    for name in "hybrid", "nmt":
        if (task.folder / name).exists():
            opened = partial(Translator, task.folder / name, threads=1)
            with opened() as plain, opened(memory=task.memory(), exact_matches=False) as following:
                start = time.perf_counter()
                list(plain.translate_lines(lines))  # Also brings the models into memory.
                together = 1000 * (time.perf_counter() - start) / len(lines)
                results[f"{name}, as a list"] = {"mean": round(together, 1)}
                results[name] = milliseconds(plain.translate, lines)
                results[f"{name} with the memory"] = milliseconds(following.translate, lines)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
