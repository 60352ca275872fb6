"""Training, from a checkpoint if there is one, to the weights with the best dev BLEU."""

import logging
import math
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count, islice
from typing import Any

import numpy as np
import torch

from hybrid_mt.nmt.batches import Numbers, by_length, in_batches
from hybrid_mt.nmt.course import Course, Validation
from hybrid_mt.nmt.learner import HALVES, Learner, pieces_per_process
from hybrid_mt.nmt.loss import summed_loss
from hybrid_mt.nmt.model import Model
from hybrid_mt.nmt.network import Network
from hybrid_mt.nmt.settings import NmtSettings
from hybrid_mt.nmt.text import EncodedText, Pair
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.torch.checkpoint import Checkpoint
from hybrid_mt.runtime.torch.hardware import enter_device, torch_threads
from hybrid_mt.runtime.torch.team import current_team
from hybrid_mt.text.scoring import corpus_bleu

log = logging.getLogger(__name__)

_DEV_BATCH_SUBWORDS = 1000


def fit(
    model: Model, text: EncodedText, dev: Sequence[Pair], checkpoint: Checkpoint, seed: int
) -> tuple[Model, dict[str, Any]]:
    """The best model, the one given included, and a record of the run. Overwrites `model`."""
    settings, threads = model.description.settings, torch.get_num_threads()
    team, device = current_team(), model.weights["output"].device
    lanes = min(threads, pieces_per_process()) if device.type == "cpu" else 1
    course = Course(settings, len(_epoch(text, settings, [seed, 0])))
    best = {name: tensor.clone() for name, tensor in model.weights.items()}
    workers = ThreadPoolExecutor(lanes, initializer=enter_device, initargs=(device,))
    with torch_threads(threads // lanes), workers:
        learner = Learner(model.weights, settings, workers)
        state = learner.state() | {f"best.{name}": tensor for name, tensor in best.items()}
        rows = team.ask_leader(lambda: checkpoint.restore(state))
        team.copy_from_leader(state.values())
        course.validations = [Validation(int(row[0]), *row[1:]) for row in rows]
        updates, seconds = course.validations[-1][:2] if course.validations else (0, 0.0)
        if updates:
            log.info("Resuming after %s updates", f"{updates:,}")
        began = time.monotonic() - seconds

        def elapsed() -> float:
            return team.ask_leader(lambda: time.monotonic() - began)

        def validate() -> None:
            scores = team.ask_leader(lambda: _dev_scores(model, dev, workers))
            course.validations.append(Validation(updates, elapsed(), *scores))
            if course.best is course.validations[-1]:
                for name, tensor in best.items():
                    tensor.copy_(model.weights[name])
            if team.leads:
                checkpoint.save(state, course.validations)
            _log(course)

        if not course.validations:
            validate()
        epochs = (_epoch(text, settings, [seed, number]) for number in count())
        batches: Iterator[list[Numbers]] = (batch for epoch in epochs for batch in epoch)
        with progress("Training") as report:
            for halves in islice(batches, updates, None):
                shares = course.shares_done(updates, elapsed())
                if (done := max(shares.values())) >= 1:
                    break
                pairs = [text.pairs(rows) for rows in halves]
                learner.update(pairs, course.rate(updates, done), [seed, updates])
                updates += 1
                report(done)
                if updates % settings.validate_every == 0:
                    validate()
        if course.validations[-1].updates != updates:
            validate()
    ended_by = max(shares, key=shares.__getitem__)
    log.info("Training ended (%s); kept the model with dev BLEU %.2f", ended_by, course.best.bleu)
    record = {
        "pairs": len(text.lengths),
        "epochs": round(updates / course.updates_per_epoch, 2),
        "ended_by": ended_by,
        "kept": course.best.updates,
        "validations": [validation._asdict() for validation in course.validations],
    }
    return replace(model, weights=best), record


def _epoch(text: EncodedText, settings: NmtSettings, seed: list[int]) -> list[list[Numbers]]:
    random = np.random.default_rng(seed)
    limits = settings.batch_subwords // HALVES, settings.batch_pairs // HALVES
    halves = list(by_length(text.lengths, *limits, random))
    halves = [halves[number] for number in random.permutation(len(halves))]
    return [halves[start : start + HALVES] for start in range(0, len(halves), HALVES)]


def _dev_scores(model: Model, dev: Sequence[Pair], workers: Executor) -> tuple[float, float]:
    """The loss per subword, and the BLEU of greedy translations."""
    longest = model.description.settings.max_length
    encoded = (model.subwords.encode_pair(*pair) for pair in dev)
    pairs = [(source[:longest], target[:longest]) for source, target in encoded]
    batches = in_batches(pairs, _DEV_BATCH_SUBWORDS)
    loss = sum(workers.map(partial(summed_loss, Network(model.weights)), batches))
    parts = [dev[start::HALVES] for start in range(HALVES)]
    found = workers.map(lambda part: model.translate([source for source, _ in part], 1), parts)
    translations = [translation for part in found for translation in part]
    references = [target for part in parts for _, target in part]
    bleu = corpus_bleu(translations, references, model.description.target)
    return loss / sum(len(target) + 1 for _, target in pairs), bleu


def _log(course: Course) -> None:
    updates, seconds, loss, bleu = course.validations[-1]
    when = f"Epoch {updates / course.updates_per_epoch:.2f}, {seconds / 60:.0f} min"
    log.info("%s: dev perplexity %.2f, BLEU %.2f", when, math.exp(min(loss, 50)), bleu)
