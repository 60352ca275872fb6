"""The neural systems. All come from one generic model, and have one run."""

import json
import math
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from ablation.plan import Neural
from ablation.results import Record
from ablation.runner import Runner, Translated, digest, how_made, translated
from hybrid_mt import nmt
from hybrid_mt.nmt.schedule import FORMAT_VERSION


def generic_model(runner: Runner) -> Path:
    task = runner.task

    def train(out: Path) -> None:
        out.with_suffix(".machine").write_text(runner.machine(trains_a_network=True))
        nmt.train(
            *task.languages,
            corpus=[*task.in_domain(), *task.out_domain()],
            dev=task.dev(),
            settings=task.plan.neural_settings(),
            threads=runner.threads,
            device=runner.device,
            out=out,
        )

    return task.once(f"neural-{digest(task.plan.neural)}", train)


def run_neural(runner: Runner, name: str, system: Neural) -> None:
    model = generic_model(runner)
    facts: Record = {"machine": runner.machine(trains_a_network=False)}
    if system.memory:
        facts["schedule"] = _schedule(runner, model)
        dev_bleu = None  # The schedule holds what calibrating found on the dev set.
    else:
        made = how_made(model)
        kept = next(own for own in made["validations"] if own["updates"] == made["kept"])
        facts = {
            "machine": model.with_suffix(".machine").read_text(),
            "training_seconds": round(made["validations"][-1]["seconds"]),
            "dev_perplexity": round(math.exp(kept["loss"]), 2),
            "made": made,
        }
        dev_bleu = runner.dev_bleu(_in_processes(runner, model, {}, runner.sources("dev")).lines)
    test = _in_processes(runner, model, runner.memory_options(system), runner.sources("test"))
    runner.finish(name, 1, facts, dev_bleu, test)


def run_oracle(runner: Runner, name: str) -> None:
    """Each domain has its own fine-tuned model. Controls keep the generic one."""
    task, generic = runner.task, generic_model(runner)
    tuned = sorted({sentence.domain for sentence in task.sentences("test")} - set(task.controls()))
    with _processes(runner) as workers:
        made = workers.map(partial(_fine_tuned, runner, generic), tuned)
        models = dict(zip(tuned, made, strict=True))

        def by_domain(split: str) -> Translated:
            sentences = task.sentences(split)
            labels = sorted({sentence.domain for sentence in sentences})
            lines = [[own.source for own in sentences if own.domain == label] for label in labels]
            chosen = [models.get(label, generic) for label in labels]
            parts = list(workers.map(translated, chosen, [{"threads": 1}] * len(labels), lines))
            found = {label: iter(part.lines) for label, part in zip(labels, parts, strict=True)}
            seconds = sum(part.cpu_seconds for part in parts)
            return Translated([next(found[own.domain]) for own in sentences], seconds)

        dev, test = by_domain("dev"), by_domain("test")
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
    runner.finish(name, 1, facts, runner.dev_bleu(dev.lines), test)


def _fine_tuned(runner: Runner, generic: Path, domain: str) -> Path:
    task = runner.task

    def tune(out: Path) -> None:
        corpus, dev, settings = (
            task.in_domain(domain),
            task.dev(domain),
            task.plan.oracle_settings(),
        )
        nmt.fine_tune(
            generic,
            corpus=corpus,
            dev=dev,
            settings=settings,
            threads=1,
            device=runner.device,
            out=out,
        )

    return task.once(f"{generic.name}-{digest([domain, task.plan.oracle])}", tune)


def _schedule(runner: Runner, model: Path) -> Record:
    task = runner.task
    li = any(getattr(own, "strategy", None) == "li" for own in task.plan.systems.values())

    def calibrate(done: Path) -> None:
        memory, dev = task.memory(), task.dev()
        nmt.calibrate(model, memory=memory, dev=dev, li=li, threads=runner.threads, overwrite=True)
        done.touch()

    task.once(f"{model.name}-schedule-{FORMAT_VERSION}{'-for-li' * li}", calibrate)
    return dict(json.loads((model / "schedule.json").read_bytes()))


def _in_processes(
    runner: Runner, model: Path, options: dict[str, Any], lines: Sequence[str]
) -> Translated:
    """Threads would wait for each other between torch's small operations."""
    count = runner.threads
    with _processes(runner) as workers:
        shares = [lines[start::count] for start in range(count)]
        parts = list(workers.map(partial(translated, model, options | {"threads": 1}), shares))
    found = [parts[row % count].lines[row // count] for row in range(len(lines))]
    return Translated(found, sum(part.cpu_seconds for part in parts))


def _processes(runner: Runner) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(runner.threads, get_context("spawn"))
