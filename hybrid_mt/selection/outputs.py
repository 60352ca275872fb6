"""The files of one run. They are checked first, and appear only if the whole run succeeds."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from hybrid_mt.corpus.pipes import Staging
from hybrid_mt.corpus.records.output import RecordOutput
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.pools.writing import (
    RecordWriter,
    RejectedWriter,
    check_outputs,
    record_writer,
    rejected_writer,
    require_distinct,
)
from hybrid_mt.runtime.output import open_staged, require_new
from hybrid_mt.selection.pool_stamp import stamp_path


class Streams(NamedTuple):
    kept: RecordWriter | None
    rest: RecordWriter | None
    rejected: RejectedWriter | None
    scores: BinaryIO | None
    stamp: BinaryIO | None  # It says which pool the scores are of.
    report: BinaryIO | None


@dataclass(frozen=True)
class Outputs:
    kept: RecordOutput | None
    rest: RecordOutput | None
    rejected: RecordOutput | None
    scores: StrPath | None
    report: StrPath | None
    overwrite: bool

    def check(self, inputs: Sequence[StrPath]) -> None:
        corpora = [self.kept, self.rest, self.rejected]
        singles = [own for own in (self.scores, self._stamp, self.report) if own is not None]
        require_distinct([*(file for own in corpora if own for file in own.files), *singles])
        check_outputs(corpora, self.overwrite, inputs)
        for path in singles:
            require_new(path, True, inputs)
        if self.scores is not None and Path(self.scores).is_file() and not self.overwrite:
            advice = (
                f"pass {argument('overwrite')} to replace it, "
                f"or read it with {argument('reuse_scores')}"
            )
            raise InputError.at(self.scores, None, f"already exists; {advice}")

    @contextmanager
    def opened(self) -> Iterator[Streams]:
        with Staging(self.overwrite) as staging, ExitStack() as writing:

            def single(path: StrPath | None, overwrite: bool = False) -> BinaryIO | None:
                if path is None:
                    return None
                return writing.enter_context(open_staged(staging.file(path, overwrite)))

            yield Streams(
                writing.enter_context(record_writer(self.kept, staging)),
                writing.enter_context(record_writer(self.rest, staging)),
                writing.enter_context(rejected_writer(self.rejected, staging)),
                single(self.scores),
                single(self._stamp, overwrite=True),  # One without its scores is of no use.
                single(self.report),
            )

    @property
    def _stamp(self) -> Path | None:
        return None if self.scores is None else stamp_path(self.scores)
