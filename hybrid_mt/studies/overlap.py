"""Finding the test and dev sentences that a system would have seen already."""

import logging
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.cleaning.pairs import Pairs
from hybrid_mt.errors import InputError
from hybrid_mt.runtime.streaming import batches_of
from hybrid_mt.studies.corpora import Corpora, Pair

log = logging.getLogger(__name__)

# Test sets of software messages share up to 7% with their training text by nature.
NOTABLE_SHARE = 0.1
_MOST_SHARE = 0.5
_BATCH_PAIRS = 20_000

Rows = NDArray[np.bool_]


class Overlap(NamedTuple):
    test: dict[str, dict[str, int]]  # For each test set: its sentences, and how many are seen.
    seen_dev: dict[str, list[bool]]  # For each dev set: which pairs the training text holds.


def checked_overlap(corpora: Corpora) -> Overlap:
    """Refuses a test or dev set that is mostly seen.

    As in cleaning, one side is enough, and case, accents and punctuation do not matter. Near
    copies do not count here, since what a memory gains from them is a thing to study.
    """
    tests, devs = corpora.names["test"], corpora.names["dev"]
    keys = {}
    for name in *tests, *devs:
        if not (pairs := list(corpora.pairs(name))):
            raise InputError.at(corpora.folder / name, None, "it holds no sentence pairs")
        keys[name] = _keys(pairs)
    copies: dict[str, dict[str, Rows]] = {name: {} for name in keys}
    for other in *corpora.training, *devs:
        for batch in batches_of(corpora.pairs(other), _BATCH_PAIRS):
            theirs = _keys(batch)
            for name in tests if other in devs else keys:
                found = np.isin(keys[name][0], theirs[0]) | np.isin(keys[name][1], theirs[1])
                copies[name][other] = found | copies[name].get(other, False)

    seen = {}
    for name, by_corpus in copies.items():
        seen[name] = np.any([np.zeros(len(keys[name][0]), bool), *by_corpus.values()], axis=0)
        if (share := seen[name].mean()) <= NOTABLE_SHARE:
            continue
        part, where = ("test", "training or dev") if name in tests else ("dev", "training")
        most = max(by_corpus, key=lambda other: by_corpus[other].sum())
        cause = f"{share:.0%} of this {part} set is in the {where} text, most of all in {most}"
        if share > _MOST_SHARE:
            advice = (
                f"take it out with `hybrid-mt corpus clean --exclude`, or choose another {part}"
            )
            raise InputError.at(corpora.folder / name, None, f"{cause}; {advice} set")
        log.warning("%s: %s", corpora.folder / name, cause)
    return Overlap(
        {name: {"sentences": len(seen[name]), "seen": int(seen[name].sum())} for name in tests},
        {name: seen[name].tolist() for name in devs},
    )


def _keys(pairs: list[Pair]) -> tuple[NDArray[np.uint64], ...]:
    return Pairs.of(*zip(*pairs, strict=True)).side_keys
