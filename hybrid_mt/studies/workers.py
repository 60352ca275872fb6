"""Spreading calls over processes, whose log records come back to this one."""

import logging
import multiprocessing
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from logging.handlers import QueueHandler, QueueListener
from typing import Any, TypeVar

from hybrid_mt.errors import InputError

Result = TypeVar("Result")


def in_processes(count: int, call: Callable[..., Result], *columns: Iterable[Any]) -> list[Result]:
    """As `map`. With a count of 1, no process is started."""
    if count == 1:
        return list(map(call, *columns))
    context = multiprocessing.get_context("spawn")
    records, earlier = context.Queue(), set(multiprocessing.active_children())
    level = logging.getLogger("hybrid_mt").getEffectiveLevel()
    listener = QueueListener(records, _AsOwn())
    listener.start()
    with ProcessPoolExecutor(count, context, _log_to, (records, level)) as workers:
        try:
            results = list(workers.map(call, *columns))
        except BrokenProcessPool:
            raise InputError("a worker process died, perhaps for lack of memory") from None
        except BaseException:
            # The others may have hours to go, and their finished stages are kept.
            for worker in set(multiprocessing.active_children()) - earlier:
                worker.kill()
            raise
    listener.stop()  # Not after a kill, which may have left the queue locked.
    return results


class _AsOwn(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        logging.getLogger(record.name).handle(record)


def _log_to(records: "multiprocessing.Queue[logging.LogRecord]", level: int) -> None:
    log = logging.getLogger("hybrid_mt")
    log.setLevel(level)
    log.handlers, log.propagate = [QueueHandler(records)], False
    # Several progress bars cannot share a terminal.
    logging.getLogger("hybrid_mt.runtime.progress").setLevel(logging.WARNING)
