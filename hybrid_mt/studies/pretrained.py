"""A pretrained model alone, perhaps fine-tuned on the in-domain text. It has one run."""

from pathlib import Path

from hybrid_mt.pretrained import prepare
from hybrid_mt.pretrained.folder import read_description
from hybrid_mt.studies.fingerprints import digest
from hybrid_mt.studies.plan import Pretrained
from hybrid_mt.studies.results import Record
from hybrid_mt.studies.runner import Runner, translated
from hybrid_mt.studies.task import sources


def run_pretrained(runner: Runner, name: str, system: Pretrained) -> None:
    task, inputs = runner.task, runner.inputs[name]

    def make(out: Path) -> None:
        prepare(
            inputs.model or system.model,
            *task.plan.languages,
            in_domain=task.in_domain() if system.minutes else (),
            dev=task.dev_corpus(task.dev),
            minutes=system.minutes,
            threads=runner.threads,
            device=runner.device,
            out=out,
        )

    key = [system.model, inputs.digests.get(system.model), system.minutes]
    model = task.once(f"pretrained-{digest(key)}", make)
    description = read_description(model)
    facts: Record = {
        "machine": runner.machine(trains_a_network=bool(system.minutes)),
        "made": {"model": description.name, "fine_tuning": description.fine_tuning},
    }
    if description.fine_tuning:
        facts["training_seconds"] = round(description.fine_tuning["minutes"] * 60)
    options = runner.translating_options(name)
    dev, test = (translated(model, options, sources(own)) for own in (task.dev, task.test))
    runner.finish(name, 1, facts, dev.lines, test)
