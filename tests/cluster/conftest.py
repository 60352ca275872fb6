import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client

import hybrid_mt

PATIENCE_SECONDS = 300
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class Cluster:
    """Real `dask scheduler` and `dask worker` processes, in a working folder of their own."""

    wait_until = staticmethod(wait_until)

    def __init__(self, folder):
        self._folder, self._processes = folder, []
        self.workers, self.killed = {}, []

    def __enter__(self):
        file = self._folder / "scheduler.json"
        # A scheduler needs no hybrid-mt, so this one is denied it.
        self.scheduler = self._dask(
            "sys.modules['hybrid_mt'] = None", "scheduler", "--port", "0", "--scheduler-file", file
        )
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)
        return self

    def __exit__(self, *_):
        try:
            self.client.close()
        finally:
            for process in self._processes:
                process.kill()
                process.wait()

    def add_worker(self):
        options = ("--no-nanny", "--nthreads", "1", "--local-directory", self._folder)
        process = self._dask("pass", "worker", self.address, *options)
        (address,) = wait_until(lambda: self.client.nthreads().keys() - self.workers.keys())
        self.workers[address] = process

    def kill(self, worker):
        self.kill_process(self.workers.pop(worker))
        self.killed.append(worker)
        wait_until(lambda: worker not in self.client.nthreads())

    @staticmethod
    def kill_process(process):
        process.kill()
        assert process.wait() == -signal.SIGKILL, "it had already ended"

    def busy_workers(self):
        return [worker for worker, tasks in self.client.processing().items() if tasks]

    def tasks_done(self):
        """By each living worker."""
        return self.client.run(lambda dask_worker: dask_worker.state.executed_count)

    def _dask(self, prelude, *arguments):
        script = f"import sys; {prelude}; from dask.__main__ import main; main()"
        command = [sys.executable, "-c", script, *arguments, *LOOPBACK]
        environment = os.environ | {"PYTHONPATH": str(Path(hybrid_mt.__file__).parent.parent)}
        with (self._folder / f"{len(self._processes)}.log").open("w") as log:
            process = subprocess.Popen(command, cwd=self._folder, env=environment, stderr=log)
        self._processes.append(process)
        return process


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Tests leave it with two sound workers."""
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        started.add_worker()
        started.add_worker()
        yield started


@pytest.fixture
def empty_cluster(tmp_path):
    with Cluster(tmp_path) as started:
        yield started


@pytest.fixture
def dead_address():
    """A port that is ours, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"
