"""What running a system of any kind needs: translating, timing and recording."""

import json
import logging
import platform
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from hybrid_mt.errors import InputError, argument
from hybrid_mt.runtime.torch.startup import Device
from hybrid_mt.studies.counts import score, write_counts
from hybrid_mt.studies.inputs import Inputs
from hybrid_mt.studies.plan import Neural, PhraseBased
from hybrid_mt.studies.results import Record, Results
from hybrid_mt.studies.task import Task, references, sources
from hybrid_mt.text.scoring import corpus_bleu
from hybrid_mt.translation.translator import Translator

log = logging.getLogger(__name__)


class Translated(NamedTuple):
    lines: list[str]
    cpu_seconds: float | None  # None for another engine's.


def translated(
    system: Path, options: dict[str, Any], lines: Sequence[str], drafts: Sequence[str] | None = None
) -> Translated:
    with Translator(system, **options) as translator:
        start = time.process_time()
        found = list(translator.translate_lines(lines, drafts=drafts))
        return Translated(found, time.process_time() - start)


def how_made(system: Path) -> Record:
    made = json.loads((system / "system.json").read_bytes())["made"]
    return {key: value for key, value in made.items() if key != "corpora"}  # Those are paths.


@dataclass(frozen=True)
class Runner:
    task: Task
    results: Results
    inputs: dict[str, Inputs]  # Of the systems that were asked for.
    seeds: list[int]
    code: str
    threads: int
    device: Device

    def missing_seeds(self, name: str) -> list[int]:
        """Refuses stored runs that the file no longer describes, or that new ones cannot join."""
        plan, record = self.task.plan, self.results.record(name)
        kind = plan.system(name).kind
        if kind == "stored":
            return []
        wanted = self.seeds if kind == "phrase-based" else [1]
        missing = [seed for seed in wanted if str(seed) not in record["dev_bleu"]]
        if not record["dev_bleu"]:
            return missing
        before, now = record.get("inputs", {}), self.inputs[name].digests
        if record.get("settings") != plan.settings_of(name):
            cause = "came from other settings"
        elif changed := [file for file in before if before[file] != now.get(file)]:
            cause = f"came from other contents of {changed[0]}"
        elif missing and record.get("code") != self.code:
            cause = f"came from other code than this ({self.code}), so no run can be added to it"
        else:
            return missing
        advice = f"rename the system, give another {argument('results')}, or delete this file"
        raise InputError.at(self.results.record_file(name), None, f"{cause}; {advice}")

    def translating_options(self, name: str) -> dict[str, Any]:
        system = self.task.plan.system(name)
        options: dict[str, Any] = {"threads": self.threads, "glossary": self.inputs[name].glossary}
        if isinstance(system, PhraseBased):
            options["drafts"] = system.drafts is True
        if isinstance(system, PhraseBased | Neural) and system.memory:
            # Exact matches are off, so that the systems are compared and not the memory.
            options |= {"memory": self.task.memory(), "exact_matches": False}
            options |= system.model_dump(include={"matches", "strategy"})
        return options

    def finish(
        self, name: str, seed: int, facts: Record, dev: Sequence[str] | None, test: Translated
    ) -> None:
        """Takes the dev and test translations. A run counts once its record is saved."""
        task, plan, results = self.task, self.task.plan, self.results
        results.save_text(f"{name}.{seed}.translation", test.lines)
        signatures = write_counts(
            test.lines,
            references(task.test),
            results.counts_file(name, seed),
            plan.target,
            lowercase=plan.lowercase,
        )
        record = {
            "settings": plan.settings_of(name),
            "inputs": self.inputs[name].digests,
            "code": self.code,
            "signatures": signatures,
            **facts,
        } | results.record(name)
        dev_bleu = None
        if dev is not None:
            dev_bleu = round(corpus_bleu(dev, references(task.dev), plan.target, plan.lowercase), 2)
        record["dev_bleu"][str(seed)] = dev_bleu
        if test.cpu_seconds:
            words = sum(len(source.split()) for source in sources(task.test))
            record.setdefault("words_per_second", {})[str(seed)] = round(words / test.cpu_seconds)
        results.save(name, record)
        counted = [own.domain not in task.corpora.controls for own in task.test]
        bleu = score("bleu", results.counts(name, seed, len(task.test))["bleu"][counted])
        on_dev = "" if dev_bleu is None else f", and {dev_bleu:.2f} on the dev set"
        log.info("%s: run %d scores %.2f BLEU%s", name, seed, bleu, on_dev)

    def machine(self, *, trains_a_network: bool) -> str:
        cpu_info = Path("/proc/cpuinfo")
        named = re.search(r"model name\s*: (.*)", cpu_info.read_text() if cpu_info.exists() else "")
        machine = f"{named[1] if named else platform.machine()}, {self.threads} thread"
        machine += "s" * (self.threads > 1)
        if trains_a_network and self.device == "cuda":
            import torch

            if torch.cuda.is_available():
                return f"{machine}, {torch.cuda.get_device_name()}"
        return machine
