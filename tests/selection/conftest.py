import random
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import hybrid_mt


def _pairs(topic, count, seed):
    """Chains of common words and a topic's own. The English is the German, spelled backwards."""
    rng = random.Random(f"{topic} {seed}")
    pairs = []
    for _ in range(count):
        words, number = [], rng.randrange(40)
        for _ in range(rng.randint(6, 14)):
            number = (3 * number + int(rng.paretovariate(1))) % 300
            words.append(f"wort{number % 20}" if rng.random() < 0.4 else f"{topic}{number}")
        pairs.append((" ".join(words), " ".join(word[::-1] for word in words)))
    return pairs


def _write(prefix, pairs):
    for language, lines in zip(("de", "en"), zip(*pairs, strict=True), strict=True):
        Path(f"{prefix}.{language}").write_bytes("".join(f"{line}\n" for line in lines).encode())
    return prefix


def _read(prefix):
    sides = (Path(f"{prefix}.{side}").read_bytes().decode().split("\n") for side in ("de", "en"))
    return list(zip(*sides, strict=True))[:-1]


@pytest.fixture(scope="session")
def corpora():
    return SimpleNamespace(pairs=_pairs, write=_write, read=_read)


@pytest.fixture(scope="session")
def task(tmp_path_factory):
    """A medical sample, and a pool in which one pair in five is medical."""
    folder = tmp_path_factory.mktemp("task")
    needles = _pairs("arzt", 200, 1)
    pairs = needles + _pairs("sport", 400, 1) + _pairs("recht", 400, 1)
    random.Random(0).shuffle(pairs)
    sample = _write(folder / "sample", _pairs("arzt", 400, 0))
    pool = _write(folder / "pool", pairs)
    options = ("-s", "de", "-t", "en", "--in-domain", sample)
    return SimpleNamespace(
        sample=sample, pool=pool, pairs=pairs, needles=set(needles), options=options
    )


@pytest.fixture
def select(task, tmp_path):
    """Runs a selection, and gives its result, its pairs and its scores."""

    def run(**options):
        out, scores = tmp_path / "out", tmp_path / "out.scores"
        usual = {"in_domain": task.sample, "pool": task.pool, "out": out, "scores": scores}
        result = hybrid_mt.select_data("de", "en", **(usual | {"overwrite": True} | options))
        return SimpleNamespace(result=result, pairs=_read(out), scores=np.loadtxt(scores, ndmin=1))

    return run
