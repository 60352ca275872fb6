"""`study`: running whatever a results folder lacks, and reporting on all of it."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

from hybrid_mt.errors import (
    MOST_SEED,
    InputError,
    StrPath,
    argument,
    require_choice,
    require_within,
)
from hybrid_mt.memory.memory import Memory
from hybrid_mt.runtime.resources import thread_count
from hybrid_mt.runtime.torch.startup import Device
from hybrid_mt.studies.checks import require_trainable
from hybrid_mt.studies.corpora import Corpora
from hybrid_mt.studies.fingerprints import code_fingerprint
from hybrid_mt.studies.inputs import Inputs
from hybrid_mt.studies.neural import run_neural, run_oracle
from hybrid_mt.studies.phrase_based import run_phrase_based
from hybrid_mt.studies.plan import Neural, Outside, PhraseBased, Plan, Pretrained
from hybrid_mt.studies.pretrained import run_pretrained
from hybrid_mt.studies.report.writing import write_report
from hybrid_mt.studies.results import Results
from hybrid_mt.studies.runner import Runner, Translated
from hybrid_mt.studies.task import Task, lines_for, references, sources
from hybrid_mt.studies.terms import count_terms, glossaries_of
from hybrid_mt.studies.workers import in_processes

log = logging.getLogger(__name__)


def study(
    file: StrPath,
    *,
    data: StrPath = ".",
    results: StrPath | None = None,
    work: StrPath | None = None,
    systems: str | Sequence[str] | None = None,
    seeds: Sequence[int] | None = None,
    jobs: int = 1,
    threads: int | None = None,
    device: Device = "auto",
) -> dict[str, Any]:
    """Runs the systems of a study's TOML `file` that have no results yet, and writes its report.

    Returns the figures that study.report.json holds, and under "report" the path of the page.

    Paths in the file start from `data`. For NAME.toml, the folders `results` and `work` are by
    default NAME.results and NAME.work in the current one. With `systems`, only those are run. With
    an empty list, none is, and the report needs no data.

    Several `jobs`, and a neural system's `threads`, are new processes. A script that uses them
    must make this call under `if __name__ == "__main__":`.
    """
    require_within("the number of jobs", jobs, 1, 1024)
    require_choice("device", device, get_args(Device))
    for seed in seeds or ():
        require_within("a seed", seed, 0, MOST_SEED)
    threads = max(1, thread_count(None) // jobs) if threads is None else thread_count(threads)
    plan = Plan.read(Path(file))
    stored = Results(Path(results or f"{Path(file).stem}.results"))
    stored.require_own([name for name, own in plan.systems.items() if own.kind == "stored"])
    names = plan.systems if systems is None else [systems] if isinstance(systems, str) else systems
    if names:
        folder = Path(work or f"{Path(file).stem}.work")
        if folder.is_file():
            raise InputError.at(folder, None, "is a file; the work folder needs another name")
        corpora = Corpora(plan, Path(data), skipped=[stored.folder, folder])
        for name in names:
            require_trainable(plan, corpora, name)
        inputs = {name: Inputs.read(plan, corpora, name) for name in names}
        glossaries = glossaries_of(plan, corpora.folder)
        task, seeds = Task.read(plan, corpora, folder), list(dict.fromkeys(seeds or plan.seeds))
        _run_missing(Runner(task, stored, inputs, seeds, code_fingerprint(), threads, device), jobs)
        with stored.held():
            count_terms(glossaries, task, stored)
    return write_report(plan, stored)


def _run_missing(runner: Runner, jobs: int) -> None:
    task = runner.task
    _warn_of_other_work(task)
    with runner.results.held():
        _require_same_text(task, runner.results)
        names = [name for name in runner.inputs if runner.missing_seeds(name)]
        _describe(task, runner.results)
    _warn_of_other_runs(runner)
    places = [f"{number} of {len(names)}" for number in range(1, len(names) + 1)]
    in_processes(max(1, min(jobs, len(names))), partial(_run, runner), names, places)


def _run(runner: Runner, name: str, place: str) -> None:
    task, system = runner.task, runner.task.plan.system(name)
    with runner.results.held(name):
        # Another run may have done some of them meanwhile.
        if seeds := runner.missing_seeds(name):
            log.info("%s: starting, as system %s", name, place)
        try:
            for seed in seeds:
                match system:
                    case PhraseBased():
                        run_phrase_based(runner, name, system, seed)
                    case Neural():
                        run_neural(runner, name, system)
                    case Pretrained():
                        run_pretrained(runner, name, system)
                    case Outside():
                        texts = runner.inputs[name].texts
                        test = Translated(lines_for(task.test, texts) or [], None)
                        runner.finish(name, seed, {}, lines_for(task.dev, texts), test)
                    case _:
                        run_oracle(runner, name)
        except InputError as error:
            # The arguments that it names are keys of the file, and not options of the command.
            raise task.plan.fault(("systems", name), str(error)) from None


def _require_same_text(task: Task, results: Results) -> None:
    own = task.fingerprint, task.corpora.controls
    if (stored := results.task()) and (stored["fingerprint"], stored.get("controls", [])) != own:
        cause = f"holds results on other text or controls; give another {argument('results')}"
        raise InputError.at(results.folder, None, cause)


def _describe(task: Task, results: Results) -> None:
    """Stores all that a report needs to know about the text."""
    described = results.task() or {"fingerprint": task.fingerprint, "sentences": len(task.test)}
    if len(task.corpora.names["test"]) > 1:
        described["controls"] = task.corpora.controls
        described["domain"] = [sentence.domain for sentence in task.test]
    described["languages"] = task.plan.languages
    described["overlap"] = task.overlap.test
    described["dev_left_out"] = sum(map(sum, task.overlap.seen_dev.values()))
    if task.plan.has_memory and "similarity" not in described:
        log.info("Finding each test sentence's best match in the training text")
        with Memory(task.memory()) as memory:
            found = map(memory.search, sources(task.test))
            described["similarity"] = [round(own[0].similarity, 3) if own else 0 for own in found]
    results.save_task(described)
    results.save_text("study.source", sources(task.test))
    results.save_text("study.reference", references(task.test))


def _warn_of_other_runs(runner: Runner) -> None:
    records = {name: runner.results.record(name) for name in runner.task.plan.own_systems()}
    finished = {name: own for name, own in records.items() if own["dev_bleu"]}
    if others := [name for name, own in finished.items() if own.get("code") != runner.code]:
        log.warning(
            "other code than this (%s) made the stored runs of %s; they are kept as they are, so "
            "use a new results folder to run them again",
            runner.code,
            ", ".join(others),
        )


def _warn_of_other_work(task: Task) -> None:
    if not task.work.exists():
        for folder in sorted(task.work.parent.glob(f"{task.fingerprint}*")):
            log.warning("%s: other code made these models, so they are not used", folder)
