"""A killed run or a failed write leaves the earlier output, and a rerun gives the usual result."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from hybrid_mt import Memory

KILLS = int(os.environ.get("HYBRID_MT_KILLS", "2"))
COMMANDS = {
    "train": "train --in-domain {} --nnjm none --tuning-iterations 1 --overwrite --out out/system",
    "select-data": "select-data --in-domain {} --pool {} --keep 90 --overwrite --out out/best.tmx",
    "memory add": "memory add out/memory {}",
}
# An unhandled alarm ends a process as abruptly as SIGKILL. This one is set only once the command
# touches its output, and is called off when it ends, so a kill that lands is one that matters.
ALARMED = r"""
import re, signal, sys, time
from hybrid_mt.cli import main

delay, started = float(sys.argv.pop(1)), []

def watch(event, given):
    if not started and event in ("os.mkdir", "sqlite3.connect"):
        if re.search(r"\bout\b", str(given[0])):
            started.append(time.monotonic())
            signal.setitimer(signal.ITIMER_REAL, delay)

sys.addaudithook(watch)
try:
    main()
finally:
    signal.alarm(0)
    print(time.monotonic() - started[0])
"""


def contents(folder):
    if (folder / "memory").exists():
        with Memory(folder / "memory") as memory:
            return list(memory), [memory.search(source) for source, _ in list(memory)[::100]]
    visible = (path for path in folder.glob("[!.]*") if not path.name.endswith("work"))
    files = (file for path in visible for file in (path, *path.rglob("*")) if file.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.mark.parametrize("name", COMMANDS)
def test_interruptions(name, tmp_path, toy_pairs, write_corpus):
    corpora = [write_corpus(tmp_path / f"text{seed}", toy_pairs(1500, seed)) for seed in (1, 2)]

    def run(folder, corpus=corpora[1], kill_after=0, **options):
        words = COMMANDS[name].format(corpus, corpus).split()
        command = [sys.executable, "-c", ALARMED, str(kill_after), *words, "-s", "de", "-t", "en"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)

    def copy_of_earlier(label):
        return shutil.copytree(tmp_path / "earlier", tmp_path / label)

    def killed(label, delay):
        """A run that was quicker than its kill is tried again with an earlier one."""
        for attempt in range(8):
            folder = copy_of_earlier(f"{label}-{attempt}")
            done = run(folder, kill_after=delay / 2**attempt)
            if done.returncode == -signal.SIGALRM:
                return folder
            assert done.returncode == 0, done.stderr
        pytest.fail("no kill landed")

    (tmp_path / "earlier").mkdir()
    run(tmp_path / "earlier", corpora[0], check=True)
    seconds = float(run(copy_of_earlier("unbroken"), check=True).stdout.split()[-1])
    before, after = (contents(tmp_path / label / "out") for label in ("earlier", "unbroken"))
    assert before != after

    chance = random.Random(1)
    for number in range(KILLS):
        folder = killed(f"killed{number}", chance.uniform(0.1, 1) * seconds)
        assert contents(folder / "out") in (before, after)
        run(folder, check=True)
        assert contents(folder / "out") == after

    folder = copy_of_earlier("full")
    failed = run(folder, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999)))
    assert failed.returncode == 1 and "Traceback" not in failed.stderr, failed.stderr
    assert "File too large" in failed.stderr or "disk I/O error" in failed.stderr, failed.stderr
    assert contents(folder / "out") == before
    run(folder, check=True)
    assert contents(folder / "out") == after
