import subprocess
import sys
from pathlib import Path

RUNNER = Path(__file__).resolve().parents[2] / "experiments" / "benchmark.py"


def test_a_wrong_folder_is_not_taken_for_the_earlier_release(tmp_path):
    command = [sys.executable, RUNNER, tmp_path, tmp_path / "out", "--earlier", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and "is no checkout of hybrid-mt" in done.stderr
