"""The pipeline on the workers of a Dask cluster, each of which opens the system itself."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4
from weakref import WeakKeyDictionary

from hybrid_mt.backends.protocol import Call
from hybrid_mt.backends.table import backend_of
from hybrid_mt.errors import InputError
from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.memory.memory import Memory
from hybrid_mt.runtime.streaming import Arrivals, groups_of
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.pipeline import Description, Pipeline
from hybrid_mt.translation.remote_memory import ADVICE, Memories, Wanted

if TYPE_CHECKING:
    from hybrid_mt.runtime.cluster.workers import Workers

_SEGMENTS_PER_TASK = 32  # Enough to dwarf the cost of a task.
_MOST_CARRIED_TERMS = 1000  # A larger glossary is sent once, and not with each task.
_KEPT_GLOSSARIES = 8
_ATTEMPTS = 8


class _Task(NamedTuple):
    call: Call  # Without its memory, and maybe without its glossary.
    memory: Wanted | None
    glossary: str | None  # The name under which workers keep it.
    batches: Sequence[Sequence[Segment]]


class _Unready(NamedTuple):
    """A worker's reply if it lacks the task's glossary, or finds its memory in another state."""

    task: _Task
    worker: str
    lacks_glossary: bool


class Remote:
    def __init__(self, workers: "Workers", system: Path, options: Mapping[str, Any]) -> None:
        self._workers = workers
        self._memories = WeakKeyDictionary[Memory, Wanted]()
        self._glossaries = WeakKeyDictionary[Glossary, str]()
        files = backend_of(system).files(system)
        named = [file.absolute() for file in files]
        workers.load(partial(_Host, system.absolute(), named, options), files)
        self.description = workers.call(_Host.describe, None)

    def check(self, call: Call) -> None:
        """Has each worker open a new memory or glossary. They check the rest with each task."""
        memory, glossary, is_new = call.memory, call.glossary, False
        if memory is not None and memory not in self._memories:
            if self.description.languages:
                memory.require_languages(*self.description.languages)
            self._memories[memory], is_new = Wanted.of(memory), True
        if glossary and len(glossary) > _MOST_CARRIED_TERMS and glossary not in self._glossaries:
            self._glossaries[glossary], is_new = uuid4().hex, True
        if is_new:
            for reply in self._workers.call_each(_Host.run, self._task(call, [], True)):
                self._settled(call, reply or [])

    def together(self, call: Call, segments: Sequence[Segment]) -> list[Answer]:
        return list(self._run(call, [[segments]]))

    def answers(self, segments: Iterable[Segment], call: Call) -> Iterator[Answer]:
        size = self.description.batch_size
        is_batched = self.description.prefers_lists and call.memory is None
        if is_batched and isinstance(segments, Sequence):
            # The same groups as at home, since a line's batch decides how its sums are rounded.
            yield from self._run(call, ([group] for group in groups_of(segments, size)))
            return
        size = size if self.description.needs_batches else 1
        with closing(Arrivals(segments, _SEGMENTS_PER_TASK)) as arrivals:
            work = (groups_of(group, size) for group in arrivals)
            yield from self._run(call, map(list, work), arrivals.has_next)

    def close(self) -> None:
        """The workers drop the system when the connection ends."""

    def _run(
        self,
        call: Call,
        work: Iterable[Sequence[Sequence[Segment]]],
        has_next: Callable[[], bool] = lambda: True,
    ) -> Iterator[Answer]:
        replies = self._workers.map(_Host.run, (self._task(call, own) for own in work), has_next)
        return chain.from_iterable(self._settled(call, reply) for reply in replies)

    def _task(
        self, call: Call, batches: Sequence[Sequence[Segment]], carries_glossary: bool = False
    ) -> _Task:
        wanted = None
        if call.memory is not None:
            wanted = self._memories[call.memory]._replace(state=call.memory.state)
        name = self._glossaries.get(call.glossary) if call.glossary else None
        glossary = call.glossary if carries_glossary or not name else None
        return _Task(replace(call, memory=None, glossary=glossary), wanted, name, batches)

    def _settled(self, call: Call, reply: list[Answer] | _Unready) -> list[Answer]:
        """Sends a task again if its worker came late, or if the memory changed while it waited."""
        attempts = 0
        while isinstance(reply, _Unready):
            task, wanted = self._task(call, reply.task.batches, True), reply.task.memory
            if wanted and not reply.lacks_glossary:
                if task.memory == wanted:
                    cause = f"its memory at {wanted.path} differs from the one here; {ADVICE}"
                    raise InputError(f"worker {reply.worker}: {cause}")
                if (attempts := attempts + 1) == _ATTEMPTS:
                    cause = "it changes faster than the workers can open it; pause the writing"
                    raise InputError.at(wanted.path, None, cause)
            reply = self._workers.call(_Host.run, task, reply.worker)
        return reply


class _Host:
    """What a worker holds for one translator. Each task has one thread."""

    def __init__(self, system: Path, files: list[Path], options: Mapping[str, Any]) -> None:
        from distributed import get_worker

        backend = backend_of(system)
        if backend.files(system) != files:
            advice = "make them absolute, or relative to its folder"
            raise InputError.at(system, None, f"its paths lead to other files there; {advice}")
        self._pipeline = Pipeline(backend(system, 1, **options), 1)
        self._address = get_worker().address
        self._memories = Memories(get_worker().local_directory)
        self._glossaries: dict[str, Glossary] = {}
        self._keeping = threading.Lock()

    def describe(self, _: None) -> Description:
        return self._pipeline.description

    def run(self, task: _Task) -> list[Answer] | _Unready:
        glossary, memory = task.call.glossary, None
        if task.glossary and not (glossary := self._kept(task.glossary, glossary)):
            return _Unready(task, self._address, True)
        if task.memory and (memory := self._memories.find(task.memory)) is None:
            return _Unready(task._replace(call=Call()), self._address, False)
        call = replace(task.call, memory=memory, glossary=glossary)
        self._pipeline.check(call)
        return [own for batch in task.batches for own in self._pipeline.together(call, batch)]

    def close(self) -> None:
        self._memories.close()
        self._pipeline.close()

    def _kept(self, name: str, given: Glossary | None) -> Glossary | None:
        with self._keeping:
            if glossary := self._glossaries.pop(name, given):
                self._glossaries[name] = glossary
            if len(self._glossaries) > _KEPT_GLOSSARIES:
                del self._glossaries[next(iter(self._glossaries))]
            return glossary
