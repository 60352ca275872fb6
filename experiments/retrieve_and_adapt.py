"""The multi task: both kinds of system, with and without the memory, exact matches turned off.

Each finished system's record and per-sentence test counts go to results/multi, and what is there
is not run again. The neural systems must come from one generic model. Prints the tables.
"""

import argparse
import json
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from metric_counts import write_counts
from multi_tables import print_tables
from multi_task import DOMAINS, LANGUAGES, RESULTS, MultiTask

import hybrid_mt
from hybrid_mt import Memory, Translator, nmt
from hybrid_mt.nnjm import JointModelSettings

STRATEGIES = ("dynamic", "fixed", "dynamic-rate", "li")
SYSTEMS = ("hybrid", "hybrid-memory", "nmt", *(f"nmt-{name}" for name in STRATEGIES), "nmt-oracle")


def translated(system: Path, options: dict[str, Any], lines: Sequence[str]) -> list[str]:
    with Translator(system, threads=1, **options) as translator:
        return list(translator.translate_lines(lines))


class Study:
    def __init__(self, task: MultiTask, minutes: float, threads: int) -> None:
        self._task, self._minutes, self._threads = task, minutes, threads
        self._test = task.stream("test")

    def run(self, name: str) -> None:
        kind, _, variant = name.partition("-")
        system = self._hybrid() if kind == "hybrid" else self._generic()
        record = json.loads((system / "system.json").read_text())["made"]
        del record["corpora"]  # Paths, which differ between machines.
        options = {"memory": self._task.memory(), "exact_matches": False} if variant else {}
        if variant == "oracle":
            translations, record = self._by_oracles(system)
        else:
            if variant in STRATEGIES:
                record, options["strategy"] = self._schedule(system), variant
            translations = self._in_processes(system, options)
        references = [sentence.reference for sentence in self._test]
        write_counts(translations, references, RESULTS / f"{name}.counts.json.gz", cased=True)
        (RESULTS / f"{name}.json").write_text(json.dumps(record, indent=2) + "\n")

    def describe_stream(self) -> None:
        with Memory(self._task.memory()) as memory:
            found = [memory.search(sentence.source) for sentence in self._test]
        stream = {
            "domain": [sentence.domain for sentence in self._test],
            "similarity": [round(own[0].similarity, 3) if own else 0 for own in found],
        }
        (RESULTS / "stream.json").write_text(json.dumps(stream) + "\n")

    def _hybrid(self) -> Path:
        train = partial(
            hybrid_mt.train,
            *LANGUAGES,
            in_domain=self._task.pool(),
            dev=self._task.dev(),
            memory=self._task.memory(),
            nnjm_settings=JointModelSettings(epochs=1),
            work_dir=self._task.folder / "work",
        )
        return self._made("hybrid", train)

    def _generic(self) -> Path:
        settings, task = nmt.NmtSettings(minutes=self._minutes), self._task
        train = partial(
            nmt.train, *LANGUAGES, corpus=task.pool(), dev=task.dev(), settings=settings
        )
        return self._made("nmt", train)

    def _schedule(self, system: Path) -> dict[str, Any]:
        if not (system / "schedule.json").exists():
            memory, dev = self._task.memory(), self._task.dev()
            nmt.calibrate(system, memory=memory, dev=dev, li=True, threads=self._threads)
        return dict(json.loads((system / "schedule.json").read_text()))

    def _by_oracles(self, generic: Path) -> tuple[list[str], dict[str, Any]]:
        """The control keeps the generic model."""
        settings = nmt.NmtSettings().for_fine_tuning()
        found, records = translated(generic, {}, [own.source for own in self._test]), {}
        for domain in DOMAINS:
            corpus, dev = self._task.data / domain / "train", self._task.dev(domain)
            tune = partial(nmt.fine_tune, generic, corpus=corpus, dev=dev, settings=settings)
            oracle = self._made(f"nmt-{domain}", tune)
            made = json.loads((oracle / "system.json").read_text())["made"]
            records[domain] = {key: made[key] for key in ("pairs", "epochs", "kept", "validations")}
            rows = [row for row, own in enumerate(self._test) if own.domain == domain]
            lines = [self._test[row].source for row in rows]
            for row, text in zip(rows, translated(oracle, {}, lines), strict=True):
                found[row] = text
        return found, records

    def _in_processes(self, system: Path, options: dict[str, Any]) -> list[str]:
        lines, count = [sentence.source for sentence in self._test], self._threads
        with ProcessPoolExecutor(count, get_context("spawn")) as workers:
            shares = [lines[start::count] for start in range(count)]
            parts = list(workers.map(partial(translated, system, options), shares))
        return [parts[row % count][row // count] for row in range(len(lines))]

    def _made(self, name: str, make: Callable[..., None]) -> Path:
        if not (out := self._task.folder / name).exists():
            make(out=out, threads=self._threads)
        return out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds en-fr")
    parser.add_argument("folder", type=Path, help="where the systems go")
    parser.add_argument("--systems", nargs="*", choices=SYSTEMS, default=SYSTEMS, metavar="NAME")
    parser.add_argument("--minutes", type=float, default=100, help="for the generic model")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    RESULTS.mkdir(parents=True, exist_ok=True)
    task = MultiTask(arguments.data / "en-fr", arguments.folder)
    study = Study(task, arguments.minutes, arguments.threads)
    if not (RESULTS / "stream.json").exists():
        study.describe_stream()
    for name in arguments.systems:
        if not (RESULTS / f"{name}.json").exists():
            study.run(name)
    print_tables(SYSTEMS)


if __name__ == "__main__":
    main()
