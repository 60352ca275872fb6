"""Timing whole commands on one core, as a user would meet them."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

HYBRID_MT = (sys.executable, "-m", "hybrid_mt")
LINES_PER_TURN = 50


class Cost(NamedTuple):
    peak_megabytes: float
    cpu_seconds: float


def measure(command: Sequence[object]) -> Cost:
    """Runs a command to its end. What it prints is shown only if it fails."""
    with TemporaryFile() as printed:
        words = list(map(str, command))
        process = subprocess.Popen(words, stdout=printed, stderr=printed, preexec_fn=_pin)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            printed.seek(0)
            last_words = printed.read()[-1000:].decode(errors="replace")
            sys.exit(f"{last_words}error: {command[0]} exited with status {process.returncode}")
        return Cost(usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def converse(
    commands: Mapping[str, Sequence[object]], lines: Sequence[str]
) -> dict[str, tuple[dict[str, float], list[str]]]:
    """Each decoder's costs and answers. They take turns, so that a drift falls on all alike."""
    with ExitStack() as stack:
        runs = {name: stack.enter_context(closing(_Decoder(own))) for name, own in commands.items()}
        answers: dict[str, list[str]] = {name: [] for name in runs}
        for start in range(0, len(lines), LINES_PER_TURN):
            for name, run in runs.items():
                answers[name] += map(run.answer, lines[start : start + LINES_PER_TURN])
        return {name: (run.costs(), answers[name]) for name, run in runs.items()}


def peak_megabytes(process_id: int) -> int:
    status = Path(f"/proc/{process_id}/status").read_text()
    return round(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024)


class _Decoder:
    """A program that answers one line at a time."""

    def __init__(self, command: Sequence[object]) -> None:
        self._process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            preexec_fn=_pin,
        )
        self.answer(".")
        self._loading = self._cpu_seconds_so_far()

    def costs(self) -> dict[str, float]:
        return {
            "loading_cpu_seconds": round(self._loading, 2),
            "cpu_seconds": round(self._cpu_seconds_so_far() - self._loading, 2),
            "peak_megabytes": peak_megabytes(self._process.pid),
        }

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _cpu_seconds_so_far(self) -> float:
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def answer(self, line: str) -> str:
        process = self._process
        assert process.stdin and process.stdout
        print(line, file=process.stdin, flush=True)
        return process.stdout.readline() or sys.exit(f"error: no answer from {process.args!r}")


def _pin() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
