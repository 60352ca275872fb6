"""The neural systems. All come from one generic model, and have one run."""

import json
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from hybrid_mt import nmt
from hybrid_mt.runtime.work import file_digest
from hybrid_mt.studies.fingerprints import digest
from hybrid_mt.studies.plan import Neural
from hybrid_mt.studies.results import Record
from hybrid_mt.studies.runner import Runner, Translated, how_made, translated
from hybrid_mt.studies.task import Sentence, sources
from hybrid_mt.studies.workers import in_processes


def generic_model(runner: Runner) -> Path:
    task = runner.task

    def train(out: Path) -> None:
        out.with_suffix(".machine").write_text(runner.machine(trains_a_network=True))
        nmt.train(
            *task.plan.languages,
            corpus=[*task.in_domain(), *task.out_domain()],
            dev=task.dev_corpus(task.dev),
            settings=task.plan.neural_settings(),
            threads=runner.threads,
            device=runner.device,
            out=out,
        )

    return task.once(f"neural-{digest(task.plan.neural)}", train)


def run_neural(runner: Runner, name: str, system: Neural) -> None:
    task, model, options = runner.task, generic_model(runner), runner.translating_options(name)
    facts: Record = {"machine": runner.machine(trains_a_network=False)}
    if system.memory:
        facts["schedule"] = _schedule(runner, model)
        dev = None  # The schedule holds what calibrating found on the dev set.
    else:
        made = how_made(model)
        kept = next(own for own in made["validations"] if own["updates"] == made["kept"])
        facts = {
            "machine": model.with_suffix(".machine").read_text(),
            "training_seconds": round(made["validations"][-1]["seconds"]),
            "dev_perplexity": round(math.exp(kept["loss"]), 2),
            "made": made,
        }
        dev = _in_shares(model, options, sources(task.dev)).lines
    test = _in_shares(model, options, sources(task.test))
    runner.finish(name, 1, facts | _origin(model), dev, test)


def run_oracle(runner: Runner, name: str) -> None:
    """Each domain has its own fine-tuned model. Controls keep the generic one."""
    task, generic = runner.task, generic_model(runner)
    tuned = sorted({sentence.domain for sentence in task.test} - set(task.corpora.controls))
    made = in_processes(runner.threads, partial(_fine_tuned, runner, generic), tuned)
    models = dict(zip(tuned, made, strict=True))

    def by_domain(sentences: Sequence[Sentence]) -> Translated:
        labels = sorted({sentence.domain for sentence in sentences})
        lines = [[own.source for own in sentences if own.domain == label] for label in labels]
        chosen, options = (
            [models.get(own, generic) for own in labels],
            [{"threads": 1}] * len(labels),
        )
        parts = in_processes(runner.threads, translated, chosen, options, lines)
        found = {label: iter(part.lines) for label, part in zip(labels, parts, strict=True)}
        return Translated([next(found[own.domain]) for own in sentences], _seconds(parts))

    dev, test = by_domain(task.dev), by_domain(task.test)
    courses = {domain: how_made(model) for domain, model in models.items()}
    facts = {
        "machine": runner.machine(trains_a_network=True),
        "training_seconds": round(
            sum(own["validations"][-1]["seconds"] for own in courses.values())
        ),
        "made": {
            domain: {key: own[key] for key in ("pairs", "epochs", "ended_by", "kept")}
            | {"dev_bleu": [round(validation["bleu"], 1) for validation in own["validations"]]}
            for domain, own in courses.items()
        },
    }
    runner.finish(name, 1, facts | _origin(generic), dev.lines, test)


def _fine_tuned(runner: Runner, generic: Path, domain: str) -> Path:
    task = runner.task

    def tune(out: Path) -> None:
        nmt.fine_tune(
            generic,
            corpus=task.in_domain(domain),
            dev=task.dev_corpus([own for own in task.dev if own.domain == domain]),
            settings=task.plan.oracle_settings(),
            threads=1,
            device=runner.device,
            out=out,
        )

    return task.once(f"{generic.name}-{digest([domain, task.plan.oracle])}", tune)


def _schedule(runner: Runner, model: Path) -> Record:
    task = runner.task
    li = any(getattr(own, "strategy", None) == "li" for own in task.plan.systems.values())

    def calibrate(done: Path) -> None:
        memory, dev = task.memory(), task.dev_corpus(task.dev)
        nmt.calibrate(model, memory=memory, dev=dev, li=li, threads=runner.threads, overwrite=True)
        done.touch()

    task.once(f"{model.name}-schedule{'-for-li' * li}", calibrate)
    return dict(json.loads((model / "schedule.json").read_bytes()))


def _origin(generic: Path) -> Record:
    """Training stops by the clock, so the same settings may give another model."""
    return {"generic_model": digest(file_digest(generic / "model.safetensors"))}


def _in_shares(model: Path, options: dict[str, Any], lines: Sequence[str]) -> Translated:
    """Each share has a process. Threads would wait for each other between torch's operations."""
    count = options["threads"]
    shares = [lines[start::count] for start in range(count)]
    parts = in_processes(count, partial(translated, model, options | {"threads": 1}), shares)
    found = [parts[row % count].lines[row // count] for row in range(len(lines))]
    return Translated(found, _seconds(parts))


def _seconds(parts: Sequence[Translated]) -> float:
    return sum(part.cpu_seconds or 0 for part in parts)
