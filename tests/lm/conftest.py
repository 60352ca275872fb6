import random

import pytest

from hybrid_mt.corpus.lines import read_lines


@pytest.fixture(scope="session")
def read_arpa():
    """Reads a tab-separated ARPA file as {words: (probability, back-off)}."""

    def read(path):
        rows = (line.split("\t") for line in read_lines(path) if "\t" in line)
        return {tuple(row[1].split(" ")): (float(row[0]), float([*row, 0][2])) for row in rows}

    return read


@pytest.fixture(scope="session")
def back_off():
    """The definition of a back-off model, on what `read_arpa` gives."""

    def score(ngrams, words):
        if words in ngrams:
            return ngrams[words][0]
        return ngrams.get(words[:-1], (0, 0))[1] + score(ngrams, words[1:])

    return score


@pytest.fixture(scope="session")
def zipf_text():
    def text(sentences, seed=0):
        generator = random.Random(seed)
        lengths = (generator.randrange(12) for _ in range(sentences))
        lines = ([f"w{int(generator.paretovariate(0.7))}" for _ in range(n)] for n in lengths)
        return "".join(" ".join(words) + "\n" for words in lines)

    return text
