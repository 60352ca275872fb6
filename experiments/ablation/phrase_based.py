"""A phrase-based system: trained once, then tuned and tested with each seed."""

import json
import logging
import shutil
import time
from pathlib import Path

import hybrid_mt
from ablation.plan import PhraseBased
from ablation.results import Record
from ablation.runner import Runner, digest, how_made, translated
from hybrid_mt import InputError

log = logging.getLogger(__name__)

_FACTS = "facts.json"


def run_phrase_based(runner: Runner, name: str, system: PhraseBased, seeds: list[int]) -> None:
    options = {"threads": runner.threads} | runner.memory_options(system)
    for seed in seeds:
        tuned = tuned_system(runner, name, system, seed)
        dev, test = (translated(tuned, options, runner.sources(own)) for own in ("dev", "test"))
        facts = json.loads(tuned.with_suffix(f".{_FACTS}").read_bytes())
        runner.finish(name, seed, facts, runner.dev_bleu(dev.lines), test)
        # With a memory, the systems that follow it and those that do not share a tuning.
        if not runner.task.plan.has_memory:
            shutil.rmtree(tuned)


def tuned_system(runner: Runner, name: str, system: PhraseBased, seed: int) -> Path:
    task, plan = runner.task, runner.task.plan

    def make(out: Path) -> None:
        untuned = out.with_suffix(".untuned")
        facts = train_untuned(runner, system, untuned)
        _check_defaults(runner, name, facts["made"]["methods"])
        start = time.monotonic()
        hybrid_mt.tune(
            untuned,
            dev=task.dev(),
            memory=task.memory() if plan.has_memory else None,
            iterations=plan.tuning_iterations,
            seed=seed,
            threads=runner.threads,
            out=untuned,
            overwrite=True,
        )
        facts["training_seconds"] = round(facts["training_seconds"] + time.monotonic() - start)
        out.with_suffix(f".{_FACTS}").write_text(json.dumps(facts))
        untuned.rename(out)

    key = [system.training_options(), plan.tuning_iterations, None if plan.has_memory else name]
    return task.once(f"phrase-based-{digest(key)}-{seed}", make)


def _check_defaults(runner: Runner, name: str, methods: dict[str, str]) -> None:
    """What `auto` stands for may have changed since the stored runs."""
    plan = runner.task.plan
    for other in sorted(plan.systems, key=lambda own: own != name):
        stored = runner.results.record(other).get("made", {}).get("methods", {})
        for part, before in stored.items():
            given = {plan.settings_of(own).get(part, "auto") for own in (name, other)}
            if given == {"auto"} and before != methods[part]:
                path = runner.results.folder / f"{other}.json"
                cause = f"its default {part} was {before}, and is {methods[part]} now"
                if other == name:
                    raise InputError.at(path, None, f"{cause}; delete it to run that again")
                log.warning("%s: %s; delete it to compare like with like", path, cause)


def train_untuned(runner: Runner, system: PhraseBased, out: Path) -> Record:
    task = runner.task
    summary = hybrid_mt.train(
        *task.languages,
        in_domain=task.in_domain(),
        out_domain=task.out_domain(),
        dev=task.dev(),
        tokenised=task.tokenised(),
        lowercase=task.plan.lowercase,
        tuning_iterations=0,
        work_dir=task.work / "stages",
        threads=runner.threads,
        device=runner.device,
        out=out,
        overwrite=True,
        **system.training_options(),
    )
    made = how_made(out)
    facts: Record = {"training_seconds": summary.seconds}
    if "nnjm" in made and "out_domain_report" not in made["nnjm"]:
        facts["dev_perplexity"] = round(made["nnjm"]["report"]["known_word_perplexity"], 2)
    return facts | {"machine": runner.machine(trains_a_network="nnjm" in made), "made": made}
