"""Timing whole commands, as a user would meet them. Linux only."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

HYBRID_MT = (sys.executable, "-m", "hybrid_mt")


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: float
    cpu_seconds: float


class Conversation(NamedTuple):
    loading_seconds: float
    seconds: float
    peak_megabytes: float
    answers: list[str]


def measure(
    command: Sequence[object], stdin: bytes = b"", *, one_core: bool = False, quiet: bool = False
) -> tuple[Cost, str]:
    """Runs a command to its end, and returns its cost and its standard output."""
    with TemporaryFile() as given, TemporaryFile() as printed, TemporaryFile() as logged:
        given.write(stdin)
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=given,
            stdout=printed,
            stderr=logged if quiet else None,
            preexec_fn=_pin if one_core else None,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            logged.seek(0)
            last_words = logged.read()[-1000:].decode(errors="replace")
            sys.exit(f"{last_words}error: {command[0]} exited with status {process.returncode}")
        printed.seek(0)
        cost = Cost(seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
        return cost, printed.read().decode()


def converse(command: Sequence[object], lines: Sequence[str]) -> Conversation:
    """Gives a decoder one line at a time, on one core. Its answer to a full stop ends loading."""
    pipe, start = subprocess.PIPE, time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)),
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        preexec_fn=_pin,
    ) as process:

        def answer(line: str) -> str:
            assert process.stdin and process.stdout
            print(line, file=process.stdin, flush=True)
            return process.stdout.readline() or sys.exit(f"error: no answer from {command}")

        answer(".")
        loaded = time.perf_counter()
        answers = list(map(answer, lines))
        seconds = time.perf_counter() - loaded
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.kill()
    peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
    return Conversation(loaded - start, seconds, peak, answers)


def _pin() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
