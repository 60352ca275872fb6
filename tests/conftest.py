import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = [
    f"tests.fixtures.{name}"
    for name in (
        "damage",
        "backends",
        "joint_models",
        "memories",
        "pretrained",
        "servers",
        "toy_french",
        "toy_ini",
        "toy_system",
    )
]

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    skips = "Skip the tests on real corpora and on the output of Moses."
    parser.addoption("--without-references", action="store_true", help=skips)


def _reference_folder(name, config):
    if config.getoption("--without-references"):
        pytest.skip("--without-references")
    folder = Path(os.environ.get("HYBRID_MT_SHARED", ROOT.parent / "shared")) / name
    if not folder.is_dir():
        pytest.skip(f"the reference folder {name} is absent; set HYBRID_MT_SHARED")
    return folder


@pytest.fixture(scope="session")
def golden(pytestconfig):
    """Real Moses output for a small de-en system."""
    return _reference_folder("golden/moses", pytestconfig)


@pytest.fixture(scope="session")
def data(pytestconfig):
    """Real corpora, as <pair>/<domain>/<split>.<language>.gz."""
    return _reference_folder("data", pytestconfig)


@pytest.fixture(scope="session")
def cli():
    """Runs the command as a user would, and returns the finished process."""

    def run(*arguments, stdin="", check=True):
        done = subprocess.run(
            [sys.executable, "-m", "hybrid_mt", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=ROOT,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def cli_error(cli):
    """Runs a command that must fail with one error line, and returns that line."""

    def run(*arguments, stdin=""):
        done = cli(*arguments, stdin=stdin, check=False)
        errors = [line for line in done.stderr.splitlines() if line.startswith("error: ")]
        assert done.returncode == 1 and len(errors) == 1, done.stderr
        return errors[0]

    return run
