"""Progress of long stages: a bar on a terminal, a log line now and then elsewhere.

Both show only while the `hybrid_mt` logger takes INFO records, as it does on the command line.
"""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)

Report = Callable[[float], None]

_SECONDS_BETWEEN_LINES = 15


@contextmanager
def progress(description: str) -> Iterator[Report]:
    """Yields a function that takes the share done, from 0 to 1. Stages must not nest."""
    if log.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        with _bar(description) as report:
            yield report
    else:
        yield _log_lines(description)


@contextmanager
def _bar(description: str) -> Iterator[Report]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description), total=1.0)
        yield lambda share: bar.update(task, completed=share)


def _log_lines(description: str) -> Report:
    last_line = time.monotonic()

    def report(share: float) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            log.info("%s: %.0f%%", description, 100 * share)

    return report
