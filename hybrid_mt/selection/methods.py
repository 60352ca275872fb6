"""The table of methods."""

import os
from collections.abc import Callable
from typing import NamedTuple

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.selection.classifier import LogisticClassifier
from hybrid_mt.selection.combined import Combined
from hybrid_mt.selection.cross_entropy import CrossEntropyDifference
from hybrid_mt.selection.method import Method
from hybrid_mt.selection.settings import MethodName


class Entry(NamedTuple):
    learn: Callable[[Batch, int, int], Method]  # From the domain, the seed and the threads.
    side_counts: tuple[int, ...]  # How many sides it can score.
    takes_models: bool = False


def _joint_difference(domain: Batch, seed: int, threads: int) -> Method:
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # As joint-model training would set it.
    from hybrid_mt.selection.joint import JointDifference

    return JointDifference(domain, seed, threads)


METHODS: dict[MethodName, Entry] = {
    "combined": Entry(Combined, (1, 2)),
    "mml": Entry(CrossEntropyDifference, (2,), takes_models=True),
    "moore-lewis": Entry(CrossEntropyDifference, (1,), takes_models=True),
    "nnjm": Entry(_joint_difference, (2,)),
    "classifier": Entry(LogisticClassifier, (1, 2)),
}
