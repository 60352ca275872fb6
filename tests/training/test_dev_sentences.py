"""Dev sentences leave the training text for tuning, and return to the final models."""

import json
import logging
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import hybrid_mt
from hybrid_mt import Translator
from hybrid_mt.training import stages

QUICK = {"nnjm": "none", "tuning_iterations": 1, "threads": 1}
OWN = ("Die Wolke hat die Uhr gesehen.", "The cloud has seen the clock.")
FOREIGN = ("Die Insel hat die Uhr gesehen.", "The island has seen the clock.")
UNSEEN = ("Die Ziege hat die Uhr gesehen.", "The goat has seen the clock.")


def stored(system):
    return json.loads((system / "system.json").read_text())


@pytest.fixture
def corpora(tmp_path, toy_pairs, write_corpus):
    others = toy_pairs(200, 2, {"Maus": "rodent", "Birne": "pear"})
    return {
        "in_domain": write_corpus(tmp_path / "own", [*toy_pairs(300, 1), OWN, OWN]),
        "out_domain": write_corpus(tmp_path / "other", [*others, FOREIGN, (OWN[0], "Other.")]),
        "dev": write_corpus(tmp_path / "dev", [OWN, FOREIGN, UNSEEN]),
    }


@pytest.mark.parametrize("methods", [{}, {"tables": "concatenation", "lm": "concatenation"}])
def test_only_training_pairs_return(corpora, tmp_path, methods, caplog):
    with caplog.at_level(logging.INFO, "hybrid_mt"):
        hybrid_mt.train("de", "en", **corpora, out=tmp_path / "s", **QUICK, **methods)
    assert "Set aside 2 in-domain and 1 out-domain pairs" in caplog.text
    own, foreign, unseen = Translator(tmp_path / "s").translate_lines(
        source for source, _ in (OWN, FOREIGN, UNSEEN)
    )
    assert "cloud" in own and "island" in foreign and "goat" not in unseen


@pytest.mark.parametrize("tables", ["instance-weighting", "interpolation", "repeat"])
def test_the_final_models_are_mixed_and_weighted_as_the_tuned_ones(
    corpora, tmp_path, tables, monkeypatch
):
    options = QUICK | corpora | {"tables": tables, "work_dir": tmp_path / "w"}
    hybrid_mt.train("de", "en", out=tmp_path / "final", **options)
    monkeypatch.setattr(stages, "with_dev_sentences", lambda counts, system, text: system)
    hybrid_mt.train("de", "en", out=tmp_path / "tuned", **options)

    assert stored(tmp_path / "final") == stored(tmp_path / "tuned")
    assert "island" not in Translator(tmp_path / "tuned").translate(FOREIGN[0])
    for name in "table.bin", "LM0.bin", "LM1.bin":
        assert (tmp_path / "final" / name).read_bytes() != (tmp_path / "tuned" / name).read_bytes()
    for stage in "combined-table", "lm-mixture":
        reports = map(Path.read_text, tmp_path.glob(f"w/{stage}-*/report.json"))
        first, second = (np.array(json.loads(own)["weights"]) for own in reports)
        assert first == pytest.approx(second)
    assert len(list(tmp_path.glob("w/table-*/"))) == 3  # The other corpus's is built once.


def test_held_out_sentences_return(tmp_path, write_corpus):
    words = ["".join(letters) for letters in product("bdfgk", "aeiou", "lmnr")]
    pairs = [(f"{word}chen", f"{word}let") for word in words]
    corpus = write_corpus(tmp_path / "c", pairs)
    hybrid_mt.train("de", "en", in_domain=corpus, out=tmp_path / "s", **QUICK)
    made = stored(tmp_path / "s")["made"]
    assert made["pairs"]["dev"] == 10 and made["tuning"]["token_bleu_after"] == 0
    sources, targets = zip(*pairs, strict=True)
    assert tuple(Translator(tmp_path / "s").translate_lines(sources)) == targets


def test_a_dev_set_that_is_the_training_text_gives_way_to_a_sample(corpus, tmp_path, caplog):
    hybrid_mt.train("de", "en", in_domain=corpus, dev=corpus, out=tmp_path / "s", **QUICK)
    assert "holds most of the in-domain text" in caplog.text
    pairs = stored(tmp_path / "s")["made"]["pairs"]
    assert 0 < 5 * pairs["dev"] < pairs["in-domain"]
