"""The pipeline on the workers of a Dask cluster, each of which opens the system itself."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hybrid_mt.backends.protocol import Call
from hybrid_mt.backends.table import backend_of
from hybrid_mt.errors import InputError
from hybrid_mt.runtime.streaming import Arrivals, groups_of
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.pipeline import Description, Pipeline

if TYPE_CHECKING:
    from hybrid_mt.runtime.cluster.workers import Workers

_SEGMENTS_PER_TASK = 32  # Enough to dwarf the cost of a task.


class Remote:
    def __init__(self, workers: "Workers", system: Path, options: Mapping[str, Any]) -> None:
        self._workers = workers
        files = backend_of(system).files(system)
        named = [file.absolute() for file in files]
        workers.load(partial(_open, system.absolute(), named, options), files)
        self.description = workers.call(_describe, None)

    def check(self, call: Call) -> None:
        """The workers do that, with each task."""

    def together(self, call: Call, segments: Sequence[Segment]) -> list[Answer]:
        return self._workers.call(partial(_together, call), segments)

    def answers(self, segments: Iterable[Segment], call: Call) -> Iterator[Answer]:
        size = self.description.batch_size
        if self.description.prefers_lists and isinstance(segments, Sequence):
            # The same groups as at home, since a line's batch decides how its sums are rounded.
            groups = self._workers.map(partial(_together, call), groups_of(segments, size))
            yield from chain.from_iterable(groups)
            return
        with closing(Arrivals(segments, _SEGMENTS_PER_TASK)) as arrivals:
            groups = self._workers.map(partial(_each, call), arrivals, arrivals.has_next)
            yield from chain.from_iterable(groups)

    def close(self) -> None:
        """The workers drop the system when the connection ends."""


# The rest runs on the workers, where each task has one thread.


def _open(system: Path, files: list[Path], options: Mapping[str, Any]) -> Pipeline:
    backend = backend_of(system)
    if backend.files(system) != files:
        cause = "its paths lead to other files there; make them absolute, or relative to its folder"
        raise InputError.at(system, None, cause)
    return Pipeline(backend(system, 1, **options), 1)


def _describe(pipeline: Pipeline, _: None) -> Description:
    return pipeline.description


def _together(call: Call, pipeline: Pipeline, segments: Sequence[Segment]) -> list[Answer]:
    pipeline.check(call)
    return pipeline.together(call, segments)


def _each(call: Call, pipeline: Pipeline, segments: list[Segment]) -> list[Answer]:
    return [answer for segment in segments for answer in _together(call, pipeline, [segment])]
