from threading import Event

import pytest

from hybrid_mt import InputError
from hybrid_mt.runtime.background import in_background
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.work import WorkFolder


def test_the_work_runs_beside_the_block():
    asked = Event()
    with in_background(lambda: asked.wait(30)) as running:
        asked.set()
    assert running.result() is True


def test_its_error_is_the_blocks():
    def fail():
        raise InputError("no room")

    with pytest.raises(InputError, match="no room"), in_background(fail):
        pass


def test_an_interrupted_block_stops_the_work():
    started, steps = Event(), []

    def work():
        with progress("Working") as report:
            started.set()
            for step in range(3000):
                Event().wait(0.01)
                steps.append(step)
                report(0.5)

    with pytest.raises(KeyboardInterrupt), in_background(work) as running:
        started.wait(30)
        raise KeyboardInterrupt
    assert running.done() and len(steps) < 3000


def test_a_stage_that_both_threads_ask_for_is_made_and_timed_once(tmp_path):
    work, started, made = WorkFolder(tmp_path), Event(), []

    def make(folder):
        made.append(folder)
        started.set()
        Event().wait(0.2)

    with in_background(lambda: work.stage("shared", "Sharing", 1, make)):
        started.wait(30)
        folder = work.stage("shared", "Sharing", 1, make)
    assert len(made) == 1 and work.seconds == float(folder.with_suffix(".seconds").read_text())
