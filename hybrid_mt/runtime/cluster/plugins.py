"""The code that lives in Dask's processes for the length of one run.

It is sent by value and imports no hybrid_mt of its own accord. So the scheduler needs none, and a
worker with none, or with another release, can say so.
"""

import asyncio
import pickle
import threading
from contextlib import suppress
from typing import Any

from distributed import Scheduler, SchedulerPlugin, Worker, WorkerPlugin


class Host(WorkerPlugin):
    """Holds a run's models. The scheduler gives one to every worker, whenever it joins."""

    def __init__(self, version: str, pickled_job: bytes) -> None:
        self._version, self._pickled_job = version, pickled_job

    def setup(self, worker: Worker) -> None:
        """Loading waits for the first task: here it would stop the worker's heartbeat."""
        self._address = worker.address
        self._loading = threading.Lock()
        self._models: Any = None

    def teardown(self, worker: Worker) -> None:
        if hasattr(self._models, "close"):
            self._models.close()

    def run(self, pickled_call: bytes) -> tuple[str | None, bytes]:
        """The cause of a failure that the user can mend, or else the pickled result."""
        try:
            return None, self._run(pickled_call)
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        except MemoryError:
            cause = "out of memory"
        except (ImportError, _RefusalError) as error:
            cause = str(error)
        return f"worker {self._address}: {cause}", b""

    def _run(self, pickled_call: bytes) -> bytes:
        self._require_release()
        from hybrid_mt.errors import InputError

        try:
            with self._loading:
                if self._models is None:
                    self._models = pickle.loads(self._pickled_job).load()
            function, item = pickle.loads(pickled_call)
            return pickle.dumps(function(self._models, item))
        except InputError as error:
            raise _RefusalError(error.marked) from None

    def _require_release(self) -> None:
        advice = f"install hybrid-mt {self._version} there, and restart the worker"
        try:
            from hybrid_mt import __version__
        except ImportError:
            raise _RefusalError(f"hybrid-mt is not installed; {advice}") from None
        if __version__ != self._version:
            raise _RefusalError(f"it runs hybrid-mt {__version__}; {advice}")


class _RefusalError(Exception):
    """Stands for InputError, which a worker may be unable to import."""


class Sweeper(SchedulerPlugin):
    """Removes a run's hosts when its client leaves, even one that was killed."""

    def __init__(self, client: str, name: str) -> None:
        self._client, self.name = client, name

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._client:
            self._sweeping = asyncio.create_task(self._sweep(scheduler))

    async def _sweep(self, scheduler: Scheduler) -> None:
        with suppress(ValueError, OSError):  # No host was sent yet, or a worker has just died.
            await scheduler.unregister_worker_plugin(None, self.name)
        scheduler.remove_plugin(self.name)
