import sys

import held_out_dev
import pytest
from sacrebleu import corpus_bleu

import hybrid_mt

STUDY = """
title = "Halves"
source = "de"
target = "en"

[corpora]
in_domain = ["own/train"]
dev = ["own/dev"]
test = ["own/test"]

[systems]
plain = { nnjm = "none" }
"""


def test_each_sentence_is_scored_once_by_weights_tuned_without_it(new_study, monkeypatch, capsys):
    folder = new_study(STUDY).folder
    sources, references = ((folder / f"own/dev.{own}").read_text() for own in ("de", "en"))
    sources, references = sources.splitlines(), references.splitlines()
    tune, translated = hybrid_mt.tune, held_out_dev.translated
    seen, unseen = [], []

    def watched_tune(system, dev, **options):
        seen.append(dev.with_suffix(".de").read_text().splitlines())
        tune(system, dev=dev, **options)

    def watched_translation(system, options, lines):
        found = translated(system, options, lines)
        unseen.append(list(zip(lines, found.lines, strict=True)))
        return found

    monkeypatch.setattr(hybrid_mt, "tune", watched_tune)
    monkeypatch.setattr(held_out_dev, "translated", watched_translation)
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "argv", ["", "study.toml", "--systems", "plain", "--seeds", "1"])
    held_out_dev.main()

    for tuned_on, scored in zip(seen, unseen, strict=True):
        assert sorted(tuned_on + [source for source, _ in scored]) == sorted(sources)
    assert sorted(seen[0] + seen[1]) == sorted(sources)
    translations = dict(unseen[0] + unseen[1])
    expected = corpus_bleu([translations[source] for source in sources], [references]).score
    assert float(capsys.readouterr().out.split()[1]) == pytest.approx(expected, abs=0.01)
