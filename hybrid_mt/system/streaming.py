"""Work on a stream with several threads, without waiting for more of it to arrive."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, Queue
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_AHEAD_PER_THREAD = 32


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like `map`. Each result is given as soon as it and those before it are ready.

    `Executor.map` would read all the input first, and so never answer a pipe that stays open.
    """
    if threads == 1:
        yield from map(function, items)
        return
    pending: Queue[Future[Result] | None] = Queue(threads * _ITEMS_AHEAD_PER_THREAD)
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
    try:
        while (future := pending.get()) is not None:
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)
        with suppress(Empty):  # Frees the feeder, which stops when the pool refuses its next item.
            while True:
                pending.get_nowait()
