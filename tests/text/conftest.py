import gzip
from functools import cache

import pytest

from hybrid_mt.text import TextProcessor, TextSettings


@pytest.fixture(scope="session")
def processor():
    """Makes shared processors that have learned no casing."""
    made = []

    @cache
    def make(language="en", target=False, **settings):
        made.append(TextProcessor.create(language, TextSettings(**settings), target=target))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture(scope="session")
def sample(data):
    """The first lines of each raw dev set in a language."""

    def lines(language, count):
        paths = [p for p in data.glob(f"*/*/dev.{language}.gz") if "-tok" not in p.parent.name]
        texts = (gzip.decompress(path.read_bytes()).decode() for path in sorted(paths))
        return [line for text in texts for line in text.split("\n")[:count]]

    return lines
