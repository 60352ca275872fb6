"""Timing whole commands, as a user would meet them."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from tempfile import TemporaryFile
from typing import NamedTuple

HYBRID_MT = (sys.executable, "-m", "hybrid_mt")


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: float


def measure(
    command: Sequence[object], stdin: bytes = b"", *, one_core: bool = False, quiet: bool = False
) -> tuple[Cost, str]:
    """Runs a command to its end, and returns its cost and its standard output. Linux only."""
    with TemporaryFile() as given, TemporaryFile() as printed:
        given.write(stdin)
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=given,
            stdout=printed,
            stderr=subprocess.DEVNULL if quiet else None,
            preexec_fn=_pin if one_core else None,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            sys.exit(f"error: {command[0]} exited with status {process.returncode}")
        printed.seek(0)
        return Cost(seconds, usage.ru_maxrss / 1024), printed.read().decode()


def seconds_to_first_line(command: Sequence[object], line: str) -> float:
    start = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen(list(map(str, command)), stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdin and process.stdout
        print(line, file=process.stdin, flush=True)
        if not process.stdout.readline():
            sys.exit(f"error: {command[0]} gave no line")
        return time.perf_counter() - start


def _pin() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
