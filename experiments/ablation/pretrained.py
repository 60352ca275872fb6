"""A pretrained model alone, perhaps fine-tuned on the in-domain text. It has one run."""

from pathlib import Path

from ablation.plan import Pretrained
from ablation.results import Record
from ablation.runner import Runner, digest, translated
from hybrid_mt.pretrained import prepare
from hybrid_mt.pretrained.folder import read_description


def run_pretrained(runner: Runner, name: str, system: Pretrained) -> None:
    task = runner.task

    def make(out: Path) -> None:
        prepare(
            system.model,
            *task.languages,
            in_domain=task.in_domain() if system.minutes else (),
            dev=task.dev(),
            minutes=system.minutes,
            threads=runner.threads,
            device=runner.device,
            out=out,
        )

    model = task.once(f"pretrained-{digest([system.model, system.minutes])}", make)
    description = read_description(model)
    facts: Record = {
        "machine": runner.machine(trains_a_network=bool(system.minutes)),
        "made": {"model": description.name, "fine_tuning": description.fine_tuning},
    }
    if description.fine_tuning:
        facts["training_seconds"] = round(description.fine_tuning["minutes"] * 60)
    options = {"threads": runner.threads}
    dev, test = (translated(model, options, runner.sources(own)) for own in ("dev", "test"))
    runner.finish(name, 1, facts, runner.dev_bleu(dev.lines), test)
