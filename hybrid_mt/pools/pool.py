"""The pool, which is streamed once for each step and never held."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch, batch_of, files_of, open_corpus
from hybrid_mt.corpus.lines import display_name
from hybrid_mt.corpus.records.settings import FOUND_COLUMNS, ColumnChoice
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.pools.bad_rows import BadRows
from hybrid_mt.pools.usable import TooFewLinesError, usable
from hybrid_mt.pools.words import splitter
from hybrid_mt.runtime.progress import progress

MAX_LINES = 1 << 32  # A ranking keeps the row in 32 bits.

_KEY_SHARDS = 32


class Part(NamedTuple):
    rows: slice  # Within the whole pool.
    batch: Batch  # As `Pool.parts` gives it, it has its whole records.
    corpus: int


class Pool:
    """Several corpora, one after the other. `survey` must come first, and fills the attributes."""

    def __init__(
        self,
        corpora: Sequence[StrPath],
        languages: Sequence[str],
        encoding: str,
        columns: ColumnChoice = FOUND_COLUMNS,
    ) -> None:
        """A pipe must have gone through `Spools`."""
        self.names = list(map(display_name, corpora))
        self.languages = languages
        self.files = [path for corpus in corpora for path in files_of(corpus, languages)]
        for path in self.files:
            if not path.is_file():
                raise InputError.at(path, None, "the pool is read twice, so it must be a real file")
        self._stamps = list(map(_stamp, self.files))
        self._corpora = [open_corpus(corpus, languages, encoding, columns) for corpus in corpora]
        self.sources = [source for own in self._corpora for source in own]
        folders = [
            Path(corpus)
            for corpus, own in zip(corpora, self._corpora, strict=True)
            if Path(corpus).is_dir() and own[0].format != "text"
        ]
        self.is_folder = len(folders) == len(corpora)
        self.inputs = self.files + folders  # No output may replace these.
        self.checksums = [0] * len(languages)  # Of each side's text, whatever its format.
        self.sizes: list[int] = []  # Of each corpus.
        self.usable = np.zeros(0, np.bool_)
        self.skipped: Counter[str] = Counter()

    def __len__(self) -> int:
        return sum(self.sizes)

    @property
    def unit(self) -> str:
        return "pairs" if len(self.languages) == 2 else "lines"

    def survey(self) -> None:
        """Checks and counts every line, unless that is done."""
        for _ in () if self.sizes else self.surveying():
            pass

    def surveying(self) -> Iterator[Batch]:
        """Gives the usable pairs. The first such pass is the survey."""
        if self.sizes:
            for rows, batch, _ in self.parts("Sampling the pool"):
                yield Batch(batch.sides).where(self.usable[rows])
            return
        marks = bytearray()
        with progress("Reading the pool", known_length=False) as report:
            for corpus, name in enumerate(self.names):
                start = len(marks)
                for batch in self._checked(corpus):
                    good = usable(batch, self.skipped)
                    yield Batch(batch.sides).where(good)
                    marks += good.tobytes()
                    report(len(marks))
                    if len(marks) > MAX_LINES:
                        raise InputError.at(name, None, f"a pool may have {MAX_LINES:,} lines")
                self.sizes.append(len(marks) - start)
        self.usable = np.frombuffer(marks, np.bool_)
        if not self.usable.any():
            raise TooFewLinesError(self.names, f"the pool has no usable {self.unit}")

    def parts(self, activity: str) -> Iterator[Part]:
        done = 0
        with progress(activity) as report:
            for corpus, sources in enumerate(self._corpora):
                for batch in (batch_of(own) for source in sources for own in source.chunks()):
                    if done + len(batch) > len(self):
                        self._require_unchanged()
                    yield Part(slice(done, done + len(batch)), batch, corpus)
                    done += len(batch)
                    report(done / len(self))
        self._require_unchanged()

    def duplicates(self) -> NDArray[np.bool_]:
        """Marks each usable pair that repeats an earlier one exactly."""
        keys = np.empty(len(self), np.uint64)
        for rows, batch, _ in self.parts("Finding duplicates"):
            keys[rows] = _native.exact_fingerprints(batch.sides)
        repeated = self.usable.copy()
        shards = keys.view(np.uint8)[::8] % _KEY_SHARDS  # Sorting all at once would treble memory.
        for shard in range(_KEY_SHARDS):
            members = np.flatnonzero(shards == shard)
            repeated[members[np.unique(keys[members], return_index=True)[1]]] = False
        return repeated

    def _checked(self, corpus: int) -> Iterator[Batch]:
        for source in self._corpora[corpus]:
            bad_rows = BadRows(source)
            for batch in map(batch_of, source.chunks()):
                bad_rows.see(batch.whole())
                for side, lines in enumerate(batch.sides):
                    self.checksums[side] = zlib.crc32(bytes(lines), self.checksums[side])
                yield batch
            bad_rows.report()

    def _require_unchanged(self) -> None:
        for path, stamp in zip(self.files, self._stamps, strict=True):
            if _stamp(path) != stamp:
                raise InputError.at(path, None, "the file changed while it was being read")


def lots(batch: Batch, seed: int) -> NDArray[np.float64]:
    """A number from 0 to 1 for each pair: random, but the same for all that have its words."""
    return splitter().fingerprints(batch.sides, seed) / 2.0**64


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
