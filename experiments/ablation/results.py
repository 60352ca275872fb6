"""A study's results folder: each system's record, and the per-sentence counts of each run."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ablation.counts import Counts, read_counts
from hybrid_mt import InputError

FORMAT_VERSION = 1

Record = dict[str, Any]


@dataclass(frozen=True)
class Results:
    folder: Path

    def record(self, name: str) -> Record:
        """`dev_bleu` holds an entry for each finished run, by its seed."""
        return self._read(name) or {"dev_bleu": {}}

    def save(self, name: str, record: Record) -> None:
        self._write(name, json.dumps(record, indent=1))

    def counts_file(self, name: str, seed: int | str) -> Path:
        return self.folder / f"{name}.{seed}.counts.json.gz"

    def runs(self, name: str) -> list[Counts]:
        return [read_counts(self.counts_file(name, seed)) for seed in self.record(name)["dev_bleu"]]

    def task(self) -> Record | None:
        """The text's fingerprint, and each test sentence's domain and similarity."""
        task = self._read("study.task")
        if task and task.get("version") != FORMAT_VERSION:
            raise InputError.at(self.folder, None, "its results are in a newer format")
        return task

    def save_task(self, task: Record) -> None:
        self._write("study.task", json.dumps({"version": FORMAT_VERSION, **task}))

    def _read(self, name: str) -> Record | None:
        path = self.folder / f"{name}.json"
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else None
        except (ValueError, TypeError):
            raise InputError.at(path, None, "damaged; delete it to run that again") from None

    def _write(self, name: str, text: str) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        staged = self.folder / f".{name}.json"
        staged.write_text(text + "\n", encoding="utf-8")
        staged.replace(self.folder / f"{name}.json")
