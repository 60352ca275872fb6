import subprocess
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent.parent
STORED = TESTS / "stored"


def run(scenario, *arguments):
    command = [sys.executable, "-m", "tests.forking.scenarios", scenario, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=TESTS.parent)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr


def test_a_fork_waits_for_the_work_in_flight():
    run("holding_a_lock")


@pytest.mark.parametrize("system", ["version-1", "neural-version-1"])
def test_a_child_translates_searches_adds_and_closes(system, tmp_path):
    run("translating_with_a_memory", STORED / system, tmp_path)


def test_a_child_runs_a_pretrained_model(tiny_converted):
    run("translating_with_a_pretrained_model", tiny_converted)


def test_both_processes_finish_a_reading_of_the_memory(tmp_path):
    run("iterating_over_a_memory", tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_child_does_not_keep_the_index_locked(tmp_path):
    run("reloading_the_index", tmp_path)


def test_each_process_has_its_own_perl():
    run("tokenising_with_perl")


def test_each_process_has_its_own_moses(tmp_path):
    decoder = tmp_path / "moses"
    decoder.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{TESTS}/moses/stand_in.py" "$@"\n')
    decoder.chmod(0o755)
    run("translating_with_moses", STORED / "version-1", decoder)


def test_a_stream_begun_by_the_parent_is_refused():
    run("continuing_a_stream")
