"""A study's results folder: each system's record, and each run's counts and translations."""

import json
import logging
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, PositiveInt, ValidationError

from hybrid_mt.errors import InputError, argument
from hybrid_mt.runtime.claims import claimed
from hybrid_mt.runtime.output import new_file
from hybrid_mt.studies.counts import Counts, read_counts

log = logging.getLogger(__name__)

# Version 1 has no text, no overlap and no fingerprint of the code. It is read as it is.
FORMAT_VERSION = 2

Record = dict[str, Any]

_TASK = "study.task.json"


class _TaskShape(BaseModel):
    version: int
    fingerprint: str
    sentences: PositiveInt


class _RecordShape(BaseModel):
    dev_bleu: dict[int, float | None]


class _TermsShape(BaseModel):
    glossaries: dict[str, Record]


@dataclass(frozen=True)
class Results:
    folder: Path

    def require_own(self, stored_systems: Collection[str]) -> None:
        """Files here are replaced without asking, so the folder must be a study's or be new."""
        if self.folder.is_file():
            raise InputError.at(self.folder, None, "is a file; give a folder name")
        entries = sorted(path.name for path in self.folder.glob("[!.]*"))
        others = [name for name in entries if name.partition(".")[0] not in stored_systems]
        if others and _TASK not in entries:
            cause = f"it holds {others[0]}, and no results of a study"
            raise InputError.at(self.folder, None, f"{cause}; give another {argument('results')}")

    @contextmanager
    def held(self, name: str | None = None) -> Iterator[None]:
        """One process at a time makes a system's files, or with no name the study's own."""
        self.folder.mkdir(parents=True, exist_ok=True)
        claim = self.folder / f".{name or ''}.claimed"
        with ExitStack() as stack:
            try:
                stack.enter_context(claimed(claim, waits=name is None))
            except BlockingIOError:
                log.info("%s: waiting for another run of it", name)
                stack.enter_context(claimed(claim, waits=True))
            yield

    def task(self) -> Record | None:
        """The text's fingerprint and overlap, and each test sentence's domain and similarity."""
        return self._read(_TASK, _TaskShape, "restore it from a copy") or None

    def save_task(self, task: Record) -> None:
        self.write(_TASK, json.dumps(task | {"version": FORMAT_VERSION}) + "\n")

    def record_file(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def record(self, name: str) -> Record:
        """`dev_bleu` holds an entry for each finished run, by its seed."""
        found = self._read(f"{name}.json", _RecordShape, "delete it to run that system again")
        return found or {"dev_bleu": {}}

    def terms(self) -> Record:
        """For each glossary: its terms in the test set, and how many each run uses."""
        found = self._read("study.terms.json", _TermsShape, "delete it, and run the study again")
        return dict(found.get("glossaries", {}))

    def save(self, name: str, record: Record) -> None:
        self.write(f"{name}.json", json.dumps(record, indent=1) + "\n")

    def counts_file(self, name: str, seed: int | str) -> Path:
        return self.folder / f"{name}.{seed}.counts.json.gz"

    def counts(self, name: str, seed: int | str, sentences: int) -> Counts:
        try:
            return read_counts(self.counts_file(name, seed), sentences)
        except InputError as error:
            raise InputError(f"{error}; delete {name}.json to run that system again") from None

    def text(self, name: str, sentences: int) -> list[str] | None:
        """Scores need no text, so a user may have deleted it before passing the results on."""
        path = self.folder / f"{name}.txt"
        if not path.is_file():
            return None
        lines = path.read_bytes().decode(errors="replace").removesuffix("\n").split("\n")
        if len(lines) != sentences:
            log.warning("%s: left out, since it has %d lines for %d", path, len(lines), sentences)
            return None
        return lines

    def save_text(self, name: str, lines: Iterable[str]) -> None:
        self.write(f"{name}.txt", "".join(f"{line}\n" for line in lines))

    def write(self, name: str, text: str) -> None:
        with new_file(self.folder / name, overwrite=True) as staged:
            staged.write_bytes(text.encode())

    def _read(self, name: str, shape: type[BaseModel], advice: str) -> Record:
        path = self.folder / name
        if not path.exists():
            return {}
        try:
            found = dict(json.loads(path.read_bytes()))
            if found.get("version", 1) > FORMAT_VERSION:
                raise InputError.at(path, None, "its format is newer; upgrade hybrid-mt")
            shape.model_validate(found)
        except (ValueError, TypeError, ValidationError) as error:
            line = error.lineno if isinstance(error, json.JSONDecodeError) else None
            raise InputError.at(path, line, f"damaged or cut short; {advice}") from None
        return found
