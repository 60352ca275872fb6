"""Training a checkpoint further on a domain's text, for a given time."""

import hashlib
import json
import math
import random
import shutil
from collections.abc import Sequence
from pathlib import Path

from hybrid_mt.errors import InputError
from hybrid_mt.pretrained.checkpoint import RECORD, WEIGHTS, Checkpoint
from hybrid_mt.pretrained.examples import LONGEST, Example, Pair, encoded
from hybrid_mt.pretrained.fetching import fetch, small_files
from hybrid_mt.runtime.torch.startup import Device, running_torch

_STATE_FORMAT = "hybrid-mt fine-tuning state 1"
_MOST_PAIRS, _MOST_DEV_PAIRS = 300_000, 1000
_MOST_HELD_OUT = 200


def check_minutes(minutes: float) -> None:
    if not 0 <= minutes < math.inf:
        raise InputError(f"the minutes of fine-tuning must be 0 or more, not {minutes}")


def fine_tune(
    checkpoint: Checkpoint,
    pairs: Sequence[Pair],
    dev: Sequence[Pair],
    folder: Path,
    *,
    minutes: float,
    state: Path,
    seed: int = 1,
    threads: int | None = None,
    device: Device = "auto",
) -> Checkpoint:
    """Fills an empty folder, which `fetch` can read again. With no dev pairs, it holds some out.

    A run resumes from the file `state`, even with other minutes. The caller deletes that file.
    """
    check_minutes(minutes)
    training, validation = _examples(checkpoint, pairs, dev, seed)
    key = [checkpoint.digest, seed, training, validation]
    recipe = hashlib.sha256(json.dumps(key).encode()).hexdigest()
    with running_torch(device, threads) as where:
        from hybrid_mt.pretrained.loop import fit
        from hybrid_mt.pretrained.network import load_network, save_weights
        from hybrid_mt.runtime.torch.checkpoint import Checkpoint as State

        network = load_network(checkpoint).to(where)
        stored = State(state, _STATE_FORMAT, recipe)
        record = fit(network, checkpoint, training, validation, minutes * 60, stored, seed)
        save_weights(network, folder / WEIGHTS[0])
        del network
    for path in small_files(checkpoint.folder, checkpoint.family):
        shutil.copyfile(path, folder / path.name)
    record = {"name": checkpoint.name, "pairs": len(training), "seed": seed, **record}
    (folder / RECORD).write_text(json.dumps(record, indent=2), encoding="utf-8")
    return fetch(folder, checkpoint.source, checkpoint.target)


def _examples(
    checkpoint: Checkpoint, pairs: Sequence[Pair], dev: Sequence[Pair], seed: int
) -> tuple[list[Example], list[Example]]:
    def sample(own: list[Pair], most: int) -> list[Example]:
        return encoded(random.Random(seed).sample(own, min(len(own), most)), checkpoint.subwords)

    # Pairs that it has learned from would hide that it overfits.
    distinct = dict.fromkeys(pairs)
    unseen = [own for own in dict.fromkeys(dev) if own not in distinct]
    training, validation = sample(list(distinct), _MOST_PAIRS), sample(unseen, _MOST_DEV_PAIRS)
    if not validation:
        count = min(_MOST_HELD_OUT, math.ceil(len(training) / 10))
        training, validation = training[count:], training[:count]
    if not training:
        needs = f"at least two in-domain pairs of up to {LONGEST} subwords a side"
        raise InputError(f"fine-tuning needs {needs}")
    return training, validation
