"""Work on a stream with several threads, without waiting for more of it to arrive."""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice, repeat
from queue import Empty, Queue
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

AHEAD = 32
_GROUPS_AHEAD = 32
_LAST_GROUPS = 16  # Each has at least this share of a full one.


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int, ahead: int = AHEAD
) -> Iterator[Result]:
    """Like `map`. Each result is given as soon as it and those before it are ready.

    `Executor.map` would read all the input first, and so never answer a pipe that stays open.
    This takes about `ahead` items for each thread before their turn.
    """
    if threads == 1:
        yield from map(function, items)
        return
    pending: Queue[Future[Result] | None] = Queue(threads * ahead)
    pool = ThreadPoolExecutor(threads)

    def feed() -> None:
        try:
            for item in items:
                pending.put(pool.submit(function, item))
            pending.put(None)
        except BaseException as error:  # Raised in its turn, after the results before it.
            failed: Future[Result] = Future()
            failed.set_exception(error)
            pending.put(failed)

    threading.Thread(target=feed, daemon=True).start()
    owner = os.getpid()  # A forked child has none of the threads, and may find their locks held.
    try:
        while (future := pending.get()) is not None:
            yield future.result()
            if os.getpid() != owner:
                raise RuntimeError(
                    "a forked process cannot continue a stream that its parent began"
                )
    finally:
        if os.getpid() == owner:
            pool.shutdown(cancel_futures=True)
            with suppress(Empty):  # Frees the feeder, which stops when the pool refuses an item.
                while True:
                    pending.get_nowait()


def groups_of(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[at : at + size] for at in range(0, len(items), size))


def batches_of(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Each waits until it is full, or the stream ends."""
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch


class Arrivals(Generic[Item]):
    """A stream in groups of at most `size` items. A group never waits to fill up."""

    def __init__(self, items: Iterable[Item], size: int) -> None:
        self._size = size
        self._waiting: deque[Item] = deque()
        self._end: BaseException | None = None  # Raised in its turn, after the items before it.
        self._changed = threading.Condition()
        threading.Thread(target=self._feed, args=[items], daemon=True).start()

    def __iter__(self) -> Iterator[list[Item]]:
        return self._groups(lambda: self._size)

    def for_slow_work(self, threads: int) -> Iterator[list[Item]]:
        """One item comes first, for a prompt answer. The last groups are small, for all threads."""
        limits = chain([1], repeat(self._size))

        def size() -> int:
            share = math.ceil(len(self._waiting) / threads)
            return min(next(limits), max(share, self._size // _LAST_GROUPS))

        return self._groups(size)

    def has_next(self) -> bool:
        """Whether the next group, or the end, would come without a wait."""
        return bool(self._waiting or self._end)

    def close(self) -> None:
        self._finish(StopIteration())

    def _groups(self, size: Callable[[], int]) -> Iterator[list[Item]]:
        while group := self._take(size):
            yield group
        if self._end and not isinstance(self._end, StopIteration):
            raise self._end

    def _take(self, size: Callable[[], int]) -> list[Item]:
        with self._changed:
            self._changed.wait_for(self.has_next)
            self._changed.notify()
            return [self._waiting.popleft() for _ in range(min(size(), len(self._waiting)))]

    def _feed(self, items: Iterable[Item]) -> None:
        room = self._size * _GROUPS_AHEAD
        try:
            for item in items:
                with self._changed:
                    self._changed.wait_for(lambda: len(self._waiting) < room or self._end)
                    if self._end:
                        return
                    self._waiting.append(item)
                    self._changed.notify()
        except BaseException as error:
            self._finish(error)
        else:
            self.close()

    def _finish(self, end: BaseException) -> None:
        with self._changed:
            self._end = self._end or end
            self._changed.notify()
