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


class Conversation:
    """A decoder that is given one line at a time, on one core."""

    def __init__(self, command: Sequence[object]) -> None:
        start = time.perf_counter()
        self._process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            preexec_fn=_pin,
        )
        self._answer(".")
        self.loading_seconds = time.perf_counter() - start
        self.seconds: list[float] = []  # For each call of `ask`.
        self.cpu_seconds: list[float] = []
        self.answers: list[str] = []

    def ask(self, lines: Sequence[str]) -> None:
        start, used = time.perf_counter(), self._cpu_seconds_so_far()
        self.answers += map(self._answer, lines)
        self.seconds.append(time.perf_counter() - start)
        self.cpu_seconds.append(self._cpu_seconds_so_far() - used)

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _cpu_seconds_so_far(self) -> float:
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def _answer(self, line: str) -> str:
        process = self._process
        assert process.stdin and process.stdout
        print(line, file=process.stdin, flush=True)
        return process.stdout.readline() or sys.exit(f"error: no answer from {process.args!r}")


def _pin() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
