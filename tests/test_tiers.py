"""`make quick` runs what quick.txt lists, and loads no other test file.

Each folder has at least one line there, and no line takes more than a few seconds. A new test file
stays out of the tier until it is listed, so the tier does not grow unnoticed.
"""

from pathlib import Path

TESTS = Path(__file__).parent
# These need a GPU, or start many processes.
NEVER_QUICK = {"cluster", "forking", "gpu"}


def test_the_quick_tier_has_something_of_each_folder():
    lines = (TESTS / "quick.txt").read_text().splitlines()
    listed = {line.split("/")[1] for line in lines}
    folders = {path.parent.name for path in TESTS.glob("*/test_*.py")}
    assert folders - listed == NEVER_QUICK


def test_each_line_names_what_exists():
    for line in (TESTS / "quick.txt").read_text().splitlines():
        path, _, name = line.partition("::")
        assert f"def {name}" in (TESTS.parent / path).read_text(encoding="utf-8"), line
