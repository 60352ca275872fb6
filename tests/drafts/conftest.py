import random

import pytest

import hybrid_mt
from tests.fixtures.toy_french import sentence


def write_pairs(prefix, pairs):
    for language, lines in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
        prefix.with_suffix(f".{language}").write_text("".join(f"{line}\n" for line in lines))
    return prefix


@pytest.fixture(scope="session", name="write_pairs")
def _write_pairs():
    return write_pairs


@pytest.fixture(scope="session")
def french_corpus(tmp_path_factory):
    rng = random.Random(0)
    pairs = [sentence(rng) for _ in range(300)]
    return write_pairs(tmp_path_factory.mktemp("corpus") / "train", pairs)


@pytest.fixture(scope="session")
def hybrid(tmp_path_factory, french_corpus, tiny_checkpoint):
    """Its pretrained model writes nonsense."""
    out = tmp_path_factory.mktemp("hybrid") / "system"
    options = {"nnjm": "none", "tuning_iterations": 2, "pretrained": tiny_checkpoint}
    hybrid_mt.train("en", "fr", in_domain=french_corpus, out=out, **options)
    return out
