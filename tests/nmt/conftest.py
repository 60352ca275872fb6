import pytest

from hybrid_mt import Memory, nmt

TINY = nmt.NmtSettings(
    embedding=32,
    hidden=32,
    vocabulary=500,
    batch_subwords=400,
    learning_rate=0.02,
    warm_up=10,
    dropout=0.05,
    validate_every=100,
    epochs=14,
)


@pytest.fixture(scope="session")
def tiny():
    return TINY


@pytest.fixture(scope="session")
def dev(tmp_path_factory, toy_pairs, write_corpus):
    return write_corpus(tmp_path_factory.mktemp("dev") / "dev", toy_pairs(30, 1))


@pytest.fixture(scope="session")
def neural(tmp_path_factory, corpus, dev):
    out = tmp_path_factory.mktemp("neural") / "system"
    nmt.train("de", "en", corpus=corpus, dev=dev, out=out, settings=TINY, threads=1)
    return out


@pytest.fixture(scope="session")
def jargon(toy_pairs):
    """Pairs from a field where three nouns have other translations."""
    nouns = {"Katze": "lamp", "Uhr": "fork", "Tür": "cup"}
    return lambda count, seed: toy_pairs(count, seed, nouns)


@pytest.fixture(scope="session")
def memory(tmp_path_factory, jargon, write_corpus):
    folder = tmp_path_factory.mktemp("memory")
    Memory.create(folder / "m", "de", "en", write_corpus(folder / "pairs", jargon(150, 2))).close()
    return folder / "m"
