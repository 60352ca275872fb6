import pytest

import hybrid_mt
from hybrid_mt import Translator, _native
from hybrid_mt.training import pruning_stage

RARE = ("Die Insel hat die Ziege gesehen.", "The island has seen the goat.")
NAMED = {"tables": "instance-weighting", "lm": "log-linear"}


@pytest.mark.parametrize("returning", [False, True])
def test_only_auto_is_pruned_and_only_for_a_large_domain(
    tmp_path, toy_pairs, write_corpus, monkeypatch, returning
):
    options = {
        "in_domain": write_corpus(tmp_path / "own", toy_pairs(300, 1)),
        "out_domain": write_corpus(tmp_path / "other", [*toy_pairs(50, 2), RARE]),
        "dev": write_corpus(tmp_path / "dev", [RARE if returning else ("Die Uhr.", "The clock.")]),
        "work_dir": tmp_path / "work",
    }

    def sizes(name, **methods):
        out = tmp_path / name
        hybrid_mt.train("de", "en", out=out, nnjm="none", tuning_iterations=0, **options, **methods)
        models = (_native.NgramModel(out / f"LM{number}.bin") for number in range(2))
        return [len(_native.PhraseTable(out / "table.bin"))] + [
            sum(model.ngrams().counts) for model in models
        ]

    whole = sizes("small")
    monkeypatch.setattr(pruning_stage, "LEAST_IN_DOMAIN_WORDS", 1000)
    assert sizes("named", **NAMED) == whole
    assert all(left < own for left, own in zip(sizes("large"), whole, strict=True))
    assert "island" in Translator(tmp_path / "large").translate(RARE[0])
