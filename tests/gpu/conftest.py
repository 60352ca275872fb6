import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from hybrid_mt.runtime.torch.checkpoint import Checkpoint

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session", autouse=True)
def gpu():
    if not torch.cuda.is_available():
        pytest.skip("torch finds no CUDA device")


@pytest.fixture(scope="session")
def gpu_allocations():
    """How many there have been, which shows whether a call used the GPU."""
    return lambda: torch.cuda.memory_stats().get("allocation.all.allocated", 0)


@pytest.fixture(scope="session")
def python():
    """Runs it with more environment variables, and returns the finished process."""

    def run(*arguments, stdin="", cwd=ROOT, **variables):
        path = os.pathsep.join([str(ROOT), *sys.path])
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            input=stdin,
            env=os.environ | {"PYTHONPATH": path} | variables,
            cwd=cwd,
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run


@pytest.fixture(scope="session")
def translated_without_a_gpu(python):
    def run(system, lines):
        command = "-m", "hybrid_mt", "translate", system
        done = python(*command, stdin="\n".join(lines), CUDA_VISIBLE_DEVICES="")
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run


@pytest.fixture
def stopped(monkeypatch):
    """Does the work as far as its second checkpoint."""

    def run(work):
        save = Checkpoint.save

        def save_and_stop(self, state, rows):
            save(self, state, rows)
            if len(rows) == 2:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Checkpoint, "save", save_and_stop)
            work()

    return run
