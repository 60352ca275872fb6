"""Long work in a second thread, beside the caller's own."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import TypeVar

from hybrid_mt.runtime.progress import unseen_progress

Result = TypeVar("Result")


class _AbandonedError(Exception):
    pass


@contextmanager
def in_background(work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """The block ends when `work` does. If the block fails, `work` stops at its next progress."""
    abandoned = Event()

    def check(_: float) -> None:
        if abandoned.is_set():
            raise _AbandonedError

    def run() -> Result:
        with unseen_progress(check):
            return work()

    with ThreadPoolExecutor(1) as thread:
        try:
            running = thread.submit(run)
            yield running
            running.result()
        finally:
            abandoned.set()
