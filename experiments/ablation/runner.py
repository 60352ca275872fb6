"""What running a system of any kind needs: translating, timing and recording."""

import hashlib
import json
import platform
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ablation.counts import write_counts
from ablation.plan import Neural, PhraseBased
from ablation.results import Record, Results
from ablation.task import Task
from hybrid_mt import Translator
from hybrid_mt.runtime.torch.startup import Device
from hybrid_mt.text.scoring import corpus_bleu


class Translated(NamedTuple):
    lines: list[str]
    cpu_seconds: float


def translated(system: Path, options: dict[str, Any], lines: Sequence[str]) -> Translated:
    with Translator(system, **options) as translator:
        start = time.process_time()
        return Translated(list(translator.translate_lines(lines)), time.process_time() - start)


def digest(settings: object) -> str:
    text = json.dumps(settings, sort_keys=True, default=repr)
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def how_made(system: Path) -> Record:
    made = json.loads((system / "system.json").read_bytes())["made"]
    return {key: value for key, value in made.items() if key != "corpora"}  # Those are paths.


@dataclass(frozen=True)
class Runner:
    task: Task
    results: Results
    threads: int
    device: Device

    def sources(self, split: str) -> list[str]:
        return [sentence.source for sentence in self.task.sentences(split)]

    def dev_bleu(self, translations: Sequence[str]) -> float:
        references = [sentence.reference for sentence in self.task.sentences("dev")]
        plan = self.task.plan
        return round(corpus_bleu(translations, references, plan.target, plan.lowercase), 2)

    def memory_options(self, system: PhraseBased | Neural) -> dict[str, Any]:
        """Exact matches are off, so that the systems are compared and not the memory."""
        if not system.memory:
            return {}
        given = system.model_dump(include={"matches", "strategy"})
        return {"memory": self.task.memory(), "exact_matches": False, **given}

    def finish(
        self, name: str, seed: int, facts: Record, dev_bleu: float | None, test: Translated
    ) -> None:
        sentences, plan = self.task.sentences("test"), self.task.plan
        references = [sentence.reference for sentence in sentences]
        path = self.results.counts_file(name, seed)
        signatures = write_counts(
            test.lines, references, path, plan.target, lowercase=plan.lowercase
        )
        words = sum(len(sentence.source.split()) for sentence in sentences)
        record = {
            "settings": plan.settings_of(name),
            "signatures": signatures,
            **facts,
        } | self.results.record(name)
        record["dev_bleu"][str(seed)] = dev_bleu
        record.setdefault("words_per_second", {})[str(seed)] = round(words / test.cpu_seconds)
        self.results.save(name, record)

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
