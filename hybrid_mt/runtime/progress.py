"""Progress of long stages: a bar on a terminal, a log line now and then elsewhere.

Both show only while the `hybrid_mt` logger takes INFO records, as it does on the command line.
"""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger(__name__)

Report = Callable[[float], None]

_SECONDS_BETWEEN_LINES = 15
_LINES_DONE = "{:,.0f} lines"
_unseen: ContextVar[Report | None] = ContextVar("unseen", default=None)


@contextmanager
def progress(description: str, *, known_length: bool = True) -> Iterator[Report]:
    """Yields a function that takes the share done, from 0 to 1. Stages must not nest.

    A stage of unknown length reports the number of lines done instead.
    """
    if report := _unseen.get():
        yield report
    elif log.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        with _bar(description, known_length) as report:
            yield report
    else:
        yield _log_lines(description, "{:.0%}" if known_length else _LINES_DONE)


@contextmanager
def unseen_progress(report: Report) -> Iterator[None]:
    """Sends this thread's progress to `report` alone, since a terminal has room for one bar."""
    before = _unseen.set(report)
    try:
        yield
    finally:
        _unseen.reset(before)


@contextmanager
def _bar(description: str, known_length: bool) -> Iterator[Report]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        title = escape(description)
        task = bar.add_task(title, total=1.0 if known_length else None)
        if known_length:
            yield lambda share: bar.update(task, completed=share)
        else:
            yield lambda done: bar.update(task, description=f"{title}: {_LINES_DONE.format(done)}")


def _log_lines(description: str, form: str) -> Report:
    last_line = time.monotonic()

    def report(done: float) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            log.info("%s: %s", description, form.format(done))

    return report
