"""The stages of `train` that add a pretrained model to a system."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from hybrid_mt.decoding.folder import System
from hybrid_mt.pretrained.checkpoint import Checkpoint
from hybrid_mt.pretrained.converting import convert
from hybrid_mt.pretrained.fetching import fetch
from hybrid_mt.pretrained.fine_tuning import fine_tune
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.dev_text import (
    examples_of,
    parted,
    tokenising_of,
    training_pairs,
    written_pairs,
)
from hybrid_mt.training.draft_tuning import tuned_for_drafts
from hybrid_mt.training.plan import TrainingPlan
from hybrid_mt.training.preparation import Prepared
from hybrid_mt.training.reading import Pair
from hybrid_mt.training.rehearsal import Rehearsal
from hybrid_mt.training.tuning_stage import dev_pairs


def with_pretrained(
    context: RunContext,
    plan: TrainingPlan,
    system: System,
    checkpoint: Checkpoint,
    text: Prepared,
) -> System:
    dev, is_held_out = dev_pairs(text), text.is_dev_held_out
    minutes, iterations = plan.pretrained_minutes, plan.tuning_iterations
    with tokenising_of(system) as how:
        own = plan.corpora["in-domain"] if minutes or is_held_out else ()
        pairs, held_out = parted(training_pairs(own, plan.reading, how), dev, how)
        dev = (
            held_out if is_held_out else list(written_pairs(plan.corpora["dev"], plan.reading, how))
        )
        system = replace(system, pretrained=_converted(context, checkpoint, minutes, pairs, dev))
        record = {"name": checkpoint.name, "minutes": minutes}
        system = replace(system, made=system.made | {"pretrained": record})
        if not (dev and iterations):
            return system
        rehearsal = Rehearsal(examples_of(dev), how, context.threads, "pretrained")
        return tuned_for_drafts(system, rehearsal, plan.memory, iterations, context.seed)


def _converted(
    context: RunContext,
    checkpoint: Checkpoint,
    minutes: float,
    pairs: Sequence[Pair],
    dev: Sequence[Pair],
) -> Path:
    """The converted model's folder. With `minutes`, it is first fine-tuned on the raw `pairs`."""
    work = context.work
    if minutes:
        key = [checkpoint.digest, pairs, dev, context.seed]
        state = work.place("fine-tuning", key).with_suffix(".state")
        tune = partial(
            fine_tune,
            checkpoint,
            pairs,
            dev,
            minutes=minutes,
            state=state,
            seed=context.seed,
            threads=context.threads,
            device=context.device,
        )
        folder = work.stage("fine-tuned", f"Fine-tuning {checkpoint.name}", [key, minutes], tune)
        state.unlink(missing_ok=True)
        checkpoint = fetch(folder, checkpoint.source, checkpoint.target)
    title, key = f"Converting {checkpoint.name}", [checkpoint.digest, checkpoint.name]
    return work.stage("pretrained", title, key, partial(convert, checkpoint))
