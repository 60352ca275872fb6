"""The course of fine-tuning: its rate, its validations, its end, and the weights that it keeps."""

import logging
import math
import time
from collections.abc import Sequence
from itertools import count, islice
from typing import Any, NamedTuple

import torch
from torch import Tensor

from hybrid_mt.pretrained.checkpoint import Checkpoint
from hybrid_mt.pretrained.examples import Example, batches_of, shuffled
from hybrid_mt.pretrained.learner import Learner
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.torch.checkpoint import Checkpoint as State

log = logging.getLogger(__name__)

_BATCH_SUBWORDS = {"cpu": 768, "cuda": 4096}  # Of both sides.
_MOST_EPOCHS = 10
_PATIENT_EPOCHS = 2
_WARM_UP = 20  # Updates.
_LEAST_VALIDATIONS, _LONGEST_INTERVAL = 8, 300.0  # The interval is in seconds.
_VALIDATING_SHARE = 0.05  # Of the time.
_SHARES = (0.5, 0.6, 0.7, 0.85)  # Of the change to the weights.
_KEPT_GAIN = 0.9


class _Validation(NamedTuple):
    updates: int
    seconds: float
    loss: float
    batches: int  # How many of the dev set's there is time for.
    batch_size: int  # A run keeps it on another device, since the other counts depend on it.


def fit(
    network: Any,
    checkpoint: Checkpoint,
    training: Sequence[Example],
    validation: Sequence[Example],
    seconds: float,
    stored: State,
    seed: int,
) -> dict[str, Any]:
    """Leaves the weights to keep in the network, and returns a record of the run."""
    learner = Learner(network, checkpoint, training)
    original = {name: own.detach().to("cpu", copy=True) for name, own in learner.weights.items()}
    best = {name: own.clone() for name, own in original.items()}
    state = learner.state() | {f"best.{name}": own for name, own in best.items()}
    interval = min(seconds / _LEAST_VALIDATIONS, _LONGEST_INTERVAL)

    size = _BATCH_SUBWORDS[network.device.type]
    history = [_restored(row, size) for row in stored.restore(state)]
    if history:
        size = history[0].batch_size
        log.info("Resuming after %.1f minutes of fine-tuning", history[-1].seconds / 60)
    batches, dev = batches_of(training, size), shuffled(batches_of(validation, size), seed)
    began = time.monotonic() - (history[-1].seconds if history else 0)
    if not history:
        loss, used = learner.loss(dev, interval * _VALIDATING_SHARE)
        history.append(_Validation(0, time.monotonic() - began, loss, used, size))
        log.info("Before fine-tuning: dev perplexity %.2f", _perplexity(loss))
    dev, updates = dev[: history[0].batches], history[-1].updates

    def validate() -> None:
        loss, used = learner.loss(dev)
        history.append(_Validation(updates, time.monotonic() - began, loss, used, size))
        if _lowest(history) is history[-1]:
            for name, own in best.items():
                own.copy_(learner.weights[name].detach())
        stored.save(state, history)
        when = f"Epoch {updates / len(batches):.2f}, {history[-1].seconds / 60:.1f} min"
        log.info("%s: dev perplexity %.2f", when, _perplexity(loss))

    # The last validations count as part of the time.
    seconds -= min(history[0].seconds * (1 + len(_SHARES)), seconds / 10)
    most = _MOST_EPOCHS * len(batches)
    stream = (own for epoch in count() for own in shuffled(batches, seed, epoch))
    with progress("Fine-tuning") as report, torch.random.fork_rng(_gpus(network)):
        for batch in islice(stream, updates, None):
            elapsed = time.monotonic() - began
            stale = history[-1].updates - _lowest(history).updates
            if elapsed >= seconds or updates >= most or stale >= _PATIENT_EPOCHS * len(batches):
                break
            report(done := max(elapsed / seconds, updates / most))
            warmth = min(1, (updates + 1) / min(_WARM_UP, len(batches)))
            torch.manual_seed(seed * 1_000_003 + updates)
            # Dropout is slow on a CPU, and of no use while every pair is new.
            learner.update(batch, warmth * (1 - done), dropout=updates >= len(batches))
            updates += 1
            if updates % len(batches) == 0 or elapsed - history[-1].seconds >= interval:
                validate()
    if updates != history[-1].updates:
        validate()

    share, loss = _blend(learner, original, best, dev, history)
    if share:
        log.info("Kept %.0f%% of the change: dev perplexity %.2f", share * 100, _perplexity(loss))
    else:
        log.warning("fine-tuning did not help on the dev text, so the model stays as it was")
    return {
        "minutes": round((time.monotonic() - began) / 60, 2),
        "epochs": round(updates / len(batches), 2),
        "updates": updates,
        "kept_updates": _lowest(history).updates,
        "kept_share": share,
        "dev_loss_before": round(history[0].loss, 4),
        "dev_loss": round(loss, 4),
    }


def _restored(row: Sequence[float], size: int) -> _Validation:
    """An older state lacks the size of its batches."""
    updates, seconds, loss, batches, size_then, *_ = *row, size
    return _Validation(int(updates), seconds, loss, int(batches), int(size_then))


def _blend(
    learner: Learner,
    original: dict[str, Tensor],
    best: dict[str, Tensor],
    dev: Sequence[Sequence[Example]],
    history: list[_Validation],
) -> tuple[float, float]:
    """Keeps the least share of the change that gives most of its gain, so as to forget less."""

    def take(share: float) -> None:
        for name, own in learner.weights.items():
            own.detach().copy_(original[name].lerp(best[name], share))

    first, lowest = history[0], _lowest(history)
    if lowest is first:
        take(0)
        return 0, first.loss
    for share in _SHARES:
        take(share)
        loss, _ = learner.loss(dev)
        if first.loss - loss >= _KEPT_GAIN * (first.loss - lowest.loss):
            return share, loss
    take(1)
    return 1, lowest.loss


def _lowest(history: list[_Validation]) -> _Validation:
    return min(history, key=lambda own: own.loss)


def _perplexity(loss: float) -> float:
    return math.exp(min(loss, 50))


def _gpus(network: Any) -> list[torch.device]:
    return [network.device] if network.device.type == "cuda" else []
