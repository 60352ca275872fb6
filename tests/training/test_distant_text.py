"""A corpus that is far from the domain gives its words, but not its long phrases."""

import random

import pytest

import hybrid_mt
from hybrid_mt import Translator, _native
from hybrid_mt.lm import export_lm
from hybrid_mt.training import distant_text

NAMED = {"tables": "instance-weighting", "lm": "log-linear"}
FAR = ("Alfa Bravo Delta", "alpha brave dale")
FAR_WORDS = dict(zip(*map(str.split, FAR), strict=True)) | {"Echo": "echoes", "Golf": "gulf"}


@pytest.fixture
def train(tmp_path, toy_pairs, write_corpus):
    choices = random.Random(1)
    lines = [choices.sample(list(FAR_WORDS), choices.randint(1, 4)) for _ in range(200)]
    far = [(" ".join(line), " ".join(map(FAR_WORDS.get, line))) for line in lines]
    corpora = {
        "in_domain": write_corpus(tmp_path / "own", toy_pairs(30, 1)),
        "out_domain": [
            write_corpus(tmp_path / "far", far),
            write_corpus(tmp_path / "near", toy_pairs(300, 2, {"Wolke": "cloud"})),
        ],
        "dev": write_corpus(tmp_path / "dev", toy_pairs(40, 3, {"Wolke": "cloud"})),
    }

    def run(name, **methods):
        options = {"nnjm": "none", "tuning_iterations": 0, "lowercase": True, "clean": False}
        hybrid_mt.train("de", "en", **corpora, **options, **methods, out=tmp_path / name)
        return tmp_path / name

    return run


def phrases_and_ngrams(system):
    """The lengths that the table and the mixture have in the far words, and in the near ones."""
    table = _native.PhraseTable(system / "table.bin")
    export_lm(system / "LM0.bin", system / "mixture.arpa")
    arpa = (system / "mixture.arpa").read_text().splitlines()
    ngrams = [line.split("\t")[1].split() for line in arpa if "\t" in line]
    return [
        (
            max(size for size in (1, 2, 3) if table.translations(source.lower().split()[:size])),
            max(len(ngram) for ngram in ngrams if word in ngram),
        )
        for source, word in [(FAR[0], "alpha"), ("die Wolke hat", "cloud")]
    ]


def test_only_auto_shortens_a_distant_corpus_and_only_with_much_text(train, monkeypatch):
    whole = [(3, 5), (3, 5)]
    assert phrases_and_ngrams(train("little")) == whole
    monkeypatch.setattr(distant_text, "LEAST_WORDS", {"out-domain": 1, "dev": 1})
    assert phrases_and_ngrams(train("named", **NAMED)) == whole
    system = train("auto")
    assert phrases_and_ngrams(system) == [(2, 2), (3, 5)]
    assert set(Translator(system).translate(FAR[0]).split()) == set(FAR[1].split())
