"""Running whatever a study's results folder lacks."""

import logging
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context

from ablation.neural import run_neural, run_oracle
from ablation.phrase_based import run_phrase_based
from ablation.plan import Neural, PhraseBased, Pretrained
from ablation.pretrained import run_pretrained
from ablation.results import Record
from ablation.runner import Runner
from ablation.task import Task
from hybrid_mt import InputError, Memory


def run_missing(runner: Runner, names: Sequence[str], seeds: Sequence[int], jobs: int) -> None:
    work = [(name, own) for name in names if (own := _missing_seeds(runner, name, seeds))]
    runner = for_own_text(runner)
    if jobs == 1:
        for job in work:
            _run(runner, job)
    else:
        with ProcessPoolExecutor(jobs, get_context("spawn")) as workers:
            list(workers.map(partial(_run, runner), work))


def for_own_text(runner: Runner) -> Runner:
    """Refuses results that came from other text. Each text has its own work folder."""
    controls = runner.task.controls()
    fingerprint, stored = runner.task.fingerprint(), runner.results.task()
    if stored and (stored["fingerprint"], stored.get("controls", [])) != (fingerprint, controls):
        cause = "holds results on other text or controls; choose another folder with --results"
        raise InputError.at(runner.results.folder, None, cause)
    task = replace(runner.task, work=runner.task.work / fingerprint)
    if not stored or (task.plan.has_memory and "similarity" not in stored):
        runner.results.save_task({"fingerprint": fingerprint, **_described(task)})
    return replace(runner, task=task)


def _missing_seeds(runner: Runner, name: str, seeds: Sequence[int]) -> list[int]:
    plan = runner.task.plan
    kind, record = plan.system(name).kind, runner.results.record(name)
    if kind == "stored":
        return []
    if record["dev_bleu"] and record.get("settings") != plan.settings_of(name):
        cause = "came from other settings; delete it, or give the system another name"
        raise InputError.at(runner.results.folder / f"{name}.json", None, cause)
    wanted = seeds if kind == "phrase-based" else [1]
    return [seed for seed in wanted if str(seed) not in record["dev_bleu"]]


def _run(runner: Runner, work: tuple[str, list[int]]) -> None:
    name, seeds = work
    layout = f"%(asctime)s {name}: %(message)s"
    logging.basicConfig(level=logging.INFO, format=layout, datefmt="%X", force=True)
    match system := runner.task.plan.system(name):
        case PhraseBased():
            run_phrase_based(runner, name, system, seeds)
        case Neural():
            run_neural(runner, name, system)
        case Pretrained():
            run_pretrained(runner, name, system)
        case _:
            run_oracle(runner, name)


def _described(task: Task) -> Record:
    test = task.sentences("test")
    described: Record = {"sentences": len(test)}
    if len({sentence.domain for sentence in test}) > 1:
        described |= {"controls": task.controls(), "domain": [own.domain for own in test]}
    if task.plan.has_memory:
        with Memory(task.memory()) as memory:
            found = (memory.search(sentence.source) for sentence in test)
            described["similarity"] = [round(own[0].similarity, 3) if own else 0 for own in found]
    return described
