import json
import subprocess
import sys
from pathlib import Path

import pytest

EXPERIMENTS = Path(__file__).resolve().parents[2] / "experiments"
sys.path.insert(0, str(EXPERIMENTS))  # As running one of its scripts does.


class Study:
    def __init__(self, folder, text):
        self.folder, self.results = folder, folder / "results"
        self.file = folder / "study.toml"
        self.file.write_text(text, encoding="utf-8")

    def run(self, *arguments):
        command = [sys.executable, EXPERIMENTS / "study.py", self.file, "--results", self.results]
        command += ["--threads=1", "--device=cpu", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def report(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return json.loads((self.results / "study.report.json").read_text())

    def error(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 1
        return done.stderr.splitlines()[-1]


@pytest.fixture(scope="session")
def experiments():
    return EXPERIMENTS


@pytest.fixture(scope="session")
def new_study(tmp_path_factory, toy_pairs, write_corpus):
    """Three domains. In `own`, two nouns have other translations than in `near` and `far`."""

    def make(text):
        folder = tmp_path_factory.mktemp("study")
        own = {"Katze": "lamp", "Uhr": "fork", "Tür": "door"}
        for number, domain in enumerate(["own", "near", "far"]):
            (folder / domain).mkdir()
            sizes = {"train": 60 if domain == "own" else 300, "dev": 20, "test": 30}
            for seed, (split, size) in enumerate(sizes.items(), 3 * number):
                pairs = toy_pairs(size, seed, own) if domain == "own" else toy_pairs(size, seed)
                write_corpus(folder / domain / split, pairs)
        return Study(folder, text)

    return make
