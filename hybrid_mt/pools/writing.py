"""Writing some of a pool's records, whole."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.pipes import Staging
from hybrid_mt.corpus.records.output import RecordOutput
from hybrid_mt.corpus.records.settings import OutFormat
from hybrid_mt.corpus.records.sinks import Added, Sink, writable
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.pools.pool import Part, Pool
from hybrid_mt.pools.usable import unusable


class RecordWriter:
    def __init__(self, sink: Sink) -> None:
        self.sink = sink

    def write(self, part: Part, chosen: NDArray[np.bool_]) -> None:
        """A row that cannot be read is never written."""
        if places := writable(part.batch, chosen):
            self.sink.emit(self.sink.encode(part.batch, places, {}))


class RejectedWriter:
    def __init__(self, sink: Sink, added: Added) -> None:
        self._sink, self._added = sink, added

    def write(self, part: Part, reasons: Sequence[str] | NDArray[np.generic]) -> None:
        """Takes a reason for each row of the part, which is empty for one that is not rejected.

        A row that the pool cannot use is always written, with the pool's own reason.
        """
        records, why = part.batch.whole(), np.array(reasons, object)
        for reason, rows in unusable(part.batch).items():
            why[rows] = reason
        places = np.flatnonzero(why.astype(np.bool_)).tolist()
        if places := [own for own in places if not records.file.is_blank(records.rows, own)]:
            values: Added = {
                "reason": [str(why[place]) for place in places],
                "line": [records.lines[place] for place in places],
                "file": [records.file.name] * len(places),
            }
            added = {name: values[name] for name in self._added}
            self._sink.emit(self._sink.encode(part.batch, places, added))


def pool_output(pool: Pool, name: StrPath, format: OutFormat | None = None) -> RecordOutput:
    """If neither the name nor `format` says otherwise, a pipe or a folder is like the pool."""
    return RecordOutput.named(
        name, pool.sources, pool.languages, format, like_folder=pool.is_folder
    )


def rejected_output(pool: Pool, name: StrPath) -> RecordOutput:
    """Each record gains `reason` and `line`, and `file` if the pool has several."""
    added: Added = {"reason": [""], "line": [0], **({"file": [""]} if pool.sources[1:] else {})}
    return RecordOutput.named(name, pool.sources, pool.languages, added=added)


def check_outputs(
    outputs: Sequence[RecordOutput | None], overwrite: bool, inputs: Sequence[StrPath]
) -> None:
    require_distinct([file for output in filter(None, outputs) for file in output.files])
    for output in filter(None, outputs):
        output.require_new(overwrite, inputs)


def require_distinct(paths: Sequence[StrPath]) -> None:
    places: set[Path] = set()
    for path in paths:
        if Path(path).resolve() in places:
            name = "standard output" if os.fspath(path) == "-" else path
            raise InputError.at(name, None, "is named for two of the outputs")
        places.add(Path(path).resolve())


@contextmanager
def record_writer(output: RecordOutput | None, staging: Staging) -> Iterator[RecordWriter | None]:
    if output is None:
        yield None
        return
    with output.opened(staging) as sink:
        yield RecordWriter(sink)


@contextmanager
def rejected_writer(
    output: RecordOutput | None, staging: Staging
) -> Iterator[RejectedWriter | None]:
    if output is None:
        yield None
        return
    with output.opened(staging) as sink:
        yield RejectedWriter(sink, output.added or {})
