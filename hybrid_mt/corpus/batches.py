"""A corpus in batches of pairs, for work that must not touch each line in Python."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hybrid_mt._native import Lines
from hybrid_mt.corpus.formats import corpus_files, read_corpus, single_side_file
from hybrid_mt.corpus.segments import sentence_blocks
from hybrid_mt.errors import InputError, StrPath

_BATCH_LINES = 4096
_BATCH_BYTES = 1 << 19  # Of one side. A batch ends with the block that reaches either limit.


@dataclass(frozen=True)
class Batch:
    """The same lines of one or two languages."""

    sides: tuple[Lines, ...]

    @classmethod
    def join(cls, batches: Iterable[Self], side_count: int) -> Self:
        sides = tuple(Lines() for _ in range(side_count))
        for batch in batches:
            for whole, part in zip(sides, batch.sides, strict=True):
                whole.extend(part)
        return cls(sides)

    def __len__(self) -> int:
        return len(self.sides[0])

    def take(self, rows: NDArray[np.int64]) -> Self:
        return type(self)(tuple(side.take(rows) for side in self.sides))

    def where(self, chosen: NDArray[np.bool_]) -> Self:
        return self if chosen.all() else self.take(np.flatnonzero(chosen))

    def only(self, sides: Sequence[int]) -> Self:
        return type(self)(tuple(self.sides[side] for side in sides))

    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*(side.strings() for side in self.sides), strict=True)


def files_of(corpus: StrPath, languages: Sequence[str]) -> list[Path]:
    if len(languages) == 1:
        return [single_side_file(corpus, languages[0])]
    return corpus_files(corpus, *languages)


def read_batches(corpus: StrPath, languages: Sequence[str], encoding: str) -> Iterator[Batch]:
    """Every line of plain files, empty ones included, or the pairs of a file with both sides."""
    files = files_of(corpus, languages)
    if len(files) == len(languages):
        yield from _in_step(files, encoding)
        return
    pairs = read_corpus(corpus, *languages, encoding=encoding)
    while some := list(islice(pairs, _BATCH_LINES)):
        yield Batch(tuple(Lines("\n".join(side) + "\n") for side in zip(*some, strict=True)))


def _in_step(files: Sequence[Path], encoding: str) -> Iterator[Batch]:
    streams = [sentence_blocks(path, encoding) for path in files]
    waiting = [Lines() for _ in files]
    done = 0
    while True:
        for lines, blocks in zip(waiting, streams, strict=True):
            while len(lines) < _BATCH_LINES and lines.byte_count < _BATCH_BYTES:
                if (block := next(blocks, None)) is None:
                    break
                lines.extend(Lines(block))
        if (size := min(map(len, waiting))) == 0:
            break
        yield Batch(tuple(lines.slice(0, size) for lines in waiting))
        waiting = [lines.slice(size, len(lines)) for lines in waiting]
        done += size
    if any(waiting):
        counts = {
            str(path): done + len(lines) + sum(len(Lines(block)) for block in blocks)
            for path, lines, blocks in zip(files, waiting, streams, strict=True)
        }
        raise InputError.unequal_lines(counts)
