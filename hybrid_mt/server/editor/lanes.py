"""A few threads with a short queue, so that one sort of work cannot hold up another."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from hybrid_mt.server.refusal import overload

T = TypeVar("T")


class Lane:
    def __init__(self, work: str, threads: int, most: int) -> None:
        self._work, self._room = work, threading.Semaphore(most)
        self._threads = ThreadPoolExecutor(threads, "editor")

    async def run(self, job: Callable[[], T]) -> T:
        if not self._room.acquire(blocking=False):
            raise overload(f"too many {self._work} are waiting")
        future = self._threads.submit(job)
        future.add_done_callback(lambda _: self._room.release())
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
