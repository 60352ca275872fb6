"""Giving every worker the same models, and then a stream of tasks."""

import asyncio
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import cloudpickle
from distributed import Client, KilledWorker, get_worker
from distributed.client import ClosedClientError

from hybrid_mt import __version__
from hybrid_mt.errors import InputError
from hybrid_mt.runtime.cluster import plugins
from hybrid_mt.runtime.cluster.connection import require_same_platform
from hybrid_mt.runtime.cluster.job import Job, Opener

Item = TypeVar("Item")
Result = TypeVar("Result")
Reply = Future[tuple[str | None, bytes]]  # What `plugins.Host.run` gives.

FIRST_WORKER_SECONDS = 10
REPLACEMENT_SECONDS = 30

_SILENCE_SECONDS = 60  # Of the scheduler.
_POLL_SECONDS = 0.25
_TASKS_AHEAD_PER_THREAD = 4
_BROADCAST_ATTEMPTS = 3

cloudpickle.register_pickle_by_value(plugins)


class Workers:
    """Dask runs a dead worker's tasks again elsewhere. Threads may share this."""

    def __init__(self, client: Client, address: str) -> None:
        self._client, self._address = client, address
        self._loop = client.loop.asyncio_loop  # type: ignore[union-attr]
        self._name = f"hybrid-mt-{uuid4().hex}"
        self._task_numbers = count()
        self._threads: dict[str, int] = {}  # Of each worker.
        self._counted_at = 0.0
        with self._explaining_failures():
            self._await_a_worker(FIRST_WORKER_SECONDS, "has no workers")
            require_same_platform(client)
            client.register_plugin(plugins.Sweeper(client.id, self._name))
        self.load(object)  # Nothing yet, but it has each worker check its release.

    def load(self, opener: Opener, files: Iterable[Path] = ()) -> None:
        """Has every worker, present or to come, open its own models, which read `files`."""
        host = plugins.Host(__version__, cloudpickle.dumps(Job(opener, files)))
        with self._explaining_failures():
            self._send(host)
        # Trying each worker now finds a faulty one before there is any output.
        self.call_each(_nothing, None)

    def call_each(self, function: Callable[[Any, Item], Result], item: Item) -> list[Result | None]:
        """On every worker that is present. One that leaves meanwhile gives None."""
        with self._explaining_failures():
            replies = {own: self._submit(function, item, own) for own in self._count_threads()}
            return [self._result(reply, worker) for worker, reply in replies.items()]

    def call(
        self, function: Callable[[Any, Item], Result], item: Item, worker: str | None = None
    ) -> Result:
        """On that `worker` if it is still there, and otherwise on any."""
        with self._explaining_failures():
            result: Result = self._result(self._submit(function, item, worker, is_bound=False))
            return result

    def map(
        self,
        function: Callable[[Any, Item], Result],
        items: Iterable[Item],
        has_next: Callable[[], bool] = lambda: True,
    ) -> Iterator[Result]:
        """`function(models, item)` for each item in order, reading only a little ahead.

        While `has_next` says that the next item would be a wait, results are given instead.
        """
        pending: deque[Reply] = deque()

        def oldest() -> Result:
            with self._explaining_failures():
                result: Result = self._result(pending.popleft())
                return result

        remaining = iter(items)
        while True:
            while pending and (len(pending) >= self._window() or not has_next()):
                yield oldest()
            try:
                item = next(remaining)
            except (
                Exception
            ) as stop:  # An error is raised in its turn, after the results before it.
                while pending:
                    yield oldest()
                if isinstance(stop, StopIteration):
                    return
                raise
            with self._explaining_failures():
                pending.append(self._submit(function, item))

    def _send(self, host: plugins.Host) -> None:
        for _ in range(_BROADCAST_ATTEMPTS - 1):
            with suppress(OSError):  # It fails if any worker dies meanwhile.
                self._client.register_plugin(host, self._name)
                return
        self._client.register_plugin(host, self._name)

    def _submit(
        self,
        function: Callable[[Any, Item], object],
        item: Item,
        worker: str | None = None,
        is_bound: bool = True,
    ) -> Reply:
        # As bytes, so that neither the scheduler nor an unchecked worker unpickles our classes.
        task = self._client.submit(
            lambda name, call: get_worker().plugins[name].run(call),  # type: ignore[attr-defined]
            self._name,
            cloudpickle.dumps((function, item)),
            key=(self._name, next(self._task_numbers)),
            workers=worker,
            allow_other_workers=bool(worker) and not is_bound,
        )
        # A timeout on Dask's own future would abort the transfer, so a slow one would never end.
        fetching = self._client.gather(task, asynchronous=True)
        return asyncio.run_coroutine_threadsafe(fetching, self._loop)

    def _result(self, reply: Reply, worker: str | None = None) -> Any:
        """None if the task was for one `worker`, and that has left."""
        while not wait([reply], _POLL_SECONDS).done and not reply.cancelled():
            self._await_a_worker(REPLACEMENT_SECONDS, "has lost all its workers")
            if worker and worker not in self._threads:
                return None
        fault, result = reply.result()
        if fault:
            raise InputError(fault)
        return pickle.loads(result)

    def _window(self) -> int:
        if time.monotonic() - self._counted_at > _POLL_SECONDS:
            with self._explaining_failures():
                self._count_threads()
        return _TASKS_AHEAD_PER_THREAD * sum(self._threads.values())

    def _count_threads(self) -> dict[str, int]:
        self._threads = self._client.nthreads(callback_timeout=_SILENCE_SECONDS)
        self._counted_at = time.monotonic()
        return self._threads

    def _await_a_worker(self, seconds: float, fault: str) -> None:
        for _ in range(round(seconds / _POLL_SECONDS)):
            if self._count_threads():
                return
            time.sleep(_POLL_SECONDS)
        advice = f"none joined in {seconds} s; start one with `dask worker {self._address}`"
        raise InputError(f"the scheduler at {self._address} {fault}, and {advice}")

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            deaths = f"{error.allowed_failures + 1} workers died on the same task"
            advice = f"see the log of {error.last_worker.address}, and its --memory-limit"
            raise InputError(f"{deaths}; {advice}") from error
        except (OSError, CancelledError, ClosedClientError) as error:
            raise InputError(f"lost the connection to the scheduler at {self._address}") from error


def _nothing(models: object, item: None) -> None:
    pass
