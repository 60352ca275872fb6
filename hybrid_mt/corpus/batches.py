"""A corpus in batches of pairs, for work that must not touch each line in Python."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hybrid_mt._native import Lines
from hybrid_mt.corpus.formats import corpus_files, read_corpus, record_paths, single_side_file
from hybrid_mt.corpus.records.fields import Record
from hybrid_mt.corpus.records.file import RecordFile, Records
from hybrid_mt.corpus.records.opening import record_files, strictly
from hybrid_mt.corpus.records.settings import FOUND_COLUMNS, ColumnChoice
from hybrid_mt.corpus.segments import sentence_blocks
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.streaming import batches_of

_BATCH_LINES = 4096
_BATCH_BYTES = 1 << 19  # Of one side. A batch ends with the block that reaches either limit.


@dataclass(frozen=True)
class Batch:
    """The same lines of one or two languages."""

    sides: tuple[Lines, ...]
    # Only a batch that is as it was read has these.
    records: Records | None = field(default=None, compare=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (self.sides,)  # A cluster's workers need only the text.

    def whole(self) -> Records:
        assert self.records
        return self.records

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


class TextCorpus(RecordFile):
    """Plain files, or a format of pairs alone such as TMX. Its records are just their texts."""

    format = "text"

    def __init__(self, corpus: StrPath, languages: Sequence[str], encoding: str) -> None:
        super().__init__(corpus)
        self._languages, self._encoding = languages, encoding
        self._files = files_of(corpus, languages)
        self.fields = tuple((language,) for language in languages)
        self.skipped: Counter[str] = Counter()  # The entries of the last pass that were no pairs.

    def chunks(self) -> Iterator[Records]:
        first = 1
        for batch in self._batches():
            lines = range(first, first + len(batch))
            yield Records(self, batch.sides, lines, _Decoded(batch.sides), {})
            first += len(batch)

    def dicts(self, rows: tuple[Lines, ...], places: Sequence[int]) -> list[Record]:
        texts = Batch(rows).take(np.array(places, np.int64)).rows()
        return [dict(zip(self._languages, own, strict=True)) for own in texts]

    def _batches(self) -> Iterator[Batch]:
        if len(self._files) == len(self._languages):
            yield from _in_step(self._files, self._encoding)
            return
        source, target = self._languages
        self.skipped = Counter()
        pairs = read_corpus(
            self.path, source, target, encoding=self._encoding, skipped=self.skipped
        )
        for some in batches_of(pairs, _BATCH_LINES):
            yield Batch(tuple(map(_as_lines, zip(*some, strict=True))))


class _Decoded(Sequence[Sequence[str]]):
    """The texts of each side, decoded only if somebody asks."""

    def __init__(self, sides: tuple[Lines, ...]) -> None:
        self._sides = sides

    def __len__(self) -> int:
        return len(self._sides)

    def __getitem__(self, side: Any) -> Any:
        return self._strings[side]

    @cached_property
    def _strings(self) -> list[list[str]]:
        return [side.strings() for side in self._sides]


def files_of(corpus: StrPath, languages: Sequence[str]) -> list[Path]:
    if len(languages) == 2:
        return corpus_files(corpus, *languages)
    records = record_paths(corpus, languages, with_tables=True)
    return [single_side_file(corpus, languages[0])] if records is None else records


def open_corpus(
    corpus: StrPath, languages: Sequence[str], encoding: str, columns: ColumnChoice = FOUND_COLUMNS
) -> list[RecordFile]:
    files_of(corpus, languages)  # It says why a corpus is not there.
    files = record_files(corpus, languages, encoding, columns)
    return files or [TextCorpus(corpus, languages, encoding)]


def batch_of(records: Records) -> Batch:
    is_text = isinstance(records.file, TextCorpus)
    return Batch(records.rows if is_text else tuple(map(_as_lines, records.texts)), records)


def read_batches(
    corpus: StrPath, languages: Sequence[str], encoding: str, columns: ColumnChoice = FOUND_COLUMNS
) -> Iterator[Batch]:
    """Every line or record, empty ones included. A bad row is an error."""
    for file in open_corpus(corpus, languages, encoding, columns):
        yield from map(batch_of, strictly(file))


def _as_lines(texts: Sequence[str]) -> Lines:
    """A line break inside a text becomes a space."""
    joined = "\n".join(texts)
    if joined.count("\n") >= len(texts):
        joined = "\n".join(text.replace("\r\n", " ").replace("\n", " ") for text in texts)
    return Lines(joined + "\n")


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
