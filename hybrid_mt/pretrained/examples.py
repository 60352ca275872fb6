"""Pairs of sentences as batches of a network's ids."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from hybrid_mt.pretrained.subwords import Subwords

Pair = tuple[str, str]

LONGEST = 256  # In subwords.


class Example(NamedTuple):
    source: list[int]
    target: list[int]


def encoded(pairs: Sequence[Pair], subwords: Subwords) -> list[Example]:
    """A pair with a blank side, or one that is too long, is left out."""
    examples = []
    for source, target in pairs:
        read, written = subwords.source.split(source), subwords.target.split(target)
        example = Example(
            [subwords.source.ids[own] for own in subwords.framed_source(read)],
            [subwords.target.ids[own] for own in subwords.framed_target(written)],
        )
        if read and written and max(map(len, example)) <= LONGEST:
            examples.append(example)
    return examples


def batches_of(examples: Sequence[Example], size: int) -> list[list[Example]]:
    """Each holds pairs of similar length, and about `size` subwords with its padding."""
    batches: list[list[Example]] = [[]]
    source = target = 0
    # Rounding leaves many pairs to be ordered by their other side.
    for own in sorted(examples, key=lambda own: (len(own.target) // 4, len(own.source))):
        source, target = max(source, len(own.source)), max(target, len(own.target))
        if batches[-1] and (source + target) * (len(batches[-1]) + 1) > size:
            batches.append([])
            source, target = map(len, own)
        batches[-1].append(own)
    return batches


def shuffled(batches: list[list[Example]], seed: int, epoch: int = 0) -> list[list[Example]]:
    return random.Random(f"{seed} {epoch}").sample(batches, len(batches))
