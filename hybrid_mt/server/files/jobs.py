"""The queue of files to translate, and the results that wait to be fetched."""

import secrets
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import IO, Literal

from hybrid_mt.server.fields import Upload
from hybrid_mt.server.files.filling import Filled, filled
from hybrid_mt.server.refusal import Refusal, as_refusal, overload
from hybrid_mt.server.service import Service
from hybrid_mt.server.translating import Wishes
from hybrid_mt.server.uploads import Document

# Each protocol has these to itself. docs/serving.md states the main ones.
THREADS = 2
MOST_UNFINISHED = 16
MOST_FILES = 100
MOST_BYTES = 500_000_000
KEPT_SECONDS = 3600

_SWEEP_SECONDS = 60


@dataclass(eq=False)
class Job:
    name: str
    file: IO[bytes]  # The upload, then its translation. It has no name, so no crash leaves it.
    size: int
    secret: str = field(default_factory=lambda: secrets.token_hex(48).upper())
    status: Literal["queued", "translating", "done", "error"] = "queued"
    failure: tuple[int, str] = (0, "")  # A status and a cause. An error would hold the document.
    characters: int = 0
    ended_at: float | None = None
    is_fetched: bool = False

    def require_success(self) -> None:
        if self.status == "error":
            raise Refusal(*self.failure)


class Jobs:
    """Its methods use the disk, so they are not for the event loop."""

    def __init__(self, service: Service) -> None:
        self._engines, self._folder = service.engines, service.state.path
        self._jobs: dict[str, Job] = {}
        self._lock, self._closed = threading.RLock(), threading.Event()
        self._threads = ThreadPoolExecutor(THREADS, "file")
        self._sweeper = threading.Thread(target=self._sweep, name="sweeper", daemon=True)
        self._sweeper.start()
        service.on_close.callback(self._close)

    def add(self, upload: Upload, wishes: Wishes) -> tuple[Job, Future[None]]:
        if wishes.source:
            self._engines.require(wishes.source, wishes.target)
        else:
            self._engines.detect("", wishes.target)  # It refuses a target that is not served.
        document = Document.of(upload)
        with self._lock:
            self._make_room(len(document.content))
            file = TemporaryFile(dir=self._folder)  # noqa: SIM115 (`remove` closes it.)
            file.write(document.content)
            job = Job(document.name, file, len(document.content))
            self._jobs[job.secret] = job
        return job, self._threads.submit(self._run, job, document._replace(content=b""), wishes)

    def find(self, secret: str) -> Job:
        with self._lock:
            self._drop_old()
            if job := self._jobs.get(secret):
                return job
        raise _missing()

    def fetch(self, job: Job) -> bytes:
        with self._lock:
            if job.file.closed:
                raise _missing()
            job.is_fetched = True
            job.file.seek(0)
            return job.file.read()

    def remove(self, job: Job) -> None:
        with self._lock:
            self._jobs.pop(job.secret, None)
            job.file.close()

    def _run(self, job: Job, document: Document, wishes: Wishes) -> None:
        job.status = "translating"
        try:
            job.file.seek(0)
            result = filled(self._engines, document._replace(content=job.file.read()), wishes)
            self._keep(job, result)
        except BaseException as error:  # A panic in a Rust library is no Exception.
            refusal = as_refusal(error)
            with self._lock:
                job.failure, job.size = (refusal.status, str(refusal)), 0
                job.status, job.ended_at = "error", time.monotonic()
                job.file.close()

    def _keep(self, job: Job, result: Filled) -> None:
        job.file.seek(0)
        job.file.write(result.content)
        job.file.truncate()
        with self._lock:
            job.name, job.size, job.characters = result.name, len(result.content), result.characters
            job.status, job.ended_at = "done", time.monotonic()

    def _make_room(self, size: int) -> None:
        """A translation that nobody has fetched yet is never dropped for a newer one."""
        self._drop_old()
        jobs = self._jobs.values()
        if sum(own.ended_at is None for own in jobs) >= MOST_UNFINISHED:
            raise overload(f"{MOST_UNFINISHED} files are waiting to be translated")
        while len(jobs) >= MOST_FILES or sum(own.size for own in jobs) + size > MOST_BYTES:
            spare = next((own for own in jobs if own.is_fetched or own.status == "error"), None)
            if not spare:
                raise overload("too many translated files are waiting to be fetched")
            self.remove(spare)

    def _drop_old(self) -> None:
        with self._lock:
            for job in list(self._jobs.values()):
                if job.ended_at is not None and time.monotonic() - job.ended_at > KEPT_SECONDS:
                    self.remove(job)

    def _sweep(self) -> None:
        while not self._closed.wait(_SWEEP_SECONDS):
            self._drop_old()

    def _close(self) -> None:
        self._closed.set()
        self._sweeper.join()
        self._threads.shutdown(cancel_futures=True)
        for job in list(self._jobs.values()):
            self.remove(job)


def _missing() -> Refusal:
    return Refusal(404, f"there is no such file; one is kept for {KEPT_SECONDS // 60} minutes")
