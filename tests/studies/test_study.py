"""Tiny studies that train their systems."""

import json
import logging
import shutil

import pytest
import sacrebleu

from hybrid_mt.studies import phrase_based, run, task
from tests.fixtures.pretrained import make_marian

METHODS = """plain = { nnjm = "none", tables = "concatenation", lm = "concatenation" }
joint = { like = "plain", nnjm = "in-domain", nnjm_settings = { embedding = 8, hidden = 16 } }
few = { like = "plain", select = "mml", keep = "10%" }
half = { like = "few", keep = "50%" }
most = { like = "few", keep = "90%" }

[[comparisons]]
title = "All"
baseline = "plain"
systems = ["joint", "few", "half", "most"]
"""
PLAIN = 'plain = { nnjm = "none", tables = "concatenation", lm = "concatenation" }\n'

MANY_DOMAINS = """neural = { kind = "neural" }
oracles = { kind = "oracle" }
dynamic = { like = "neural", memory = true }
plain = { nnjm = "none" }
following = { like = "plain", memory = true }

[neural]
embedding = 16
hidden = 16
vocabulary = 400
batch_subwords = 400
learning_rate = 0.03
warm_up = 5
epochs = 4

[oracle]
epochs = 1

[[comparisons]]
title = "Neural"
baseline = "neural"
systems = ["oracles", "dynamic"]

[[comparisons]]
title = "Phrases"
baseline = "plain"
systems = ["following"]
"""


@pytest.fixture
def tunings(monkeypatch):
    """The dev sources and the drafts of each tuning."""
    seen, tune = [], phrase_based.tune

    def watched(system, dev, drafts, **options):
        lines = dev.with_suffix(".de").read_text().splitlines()
        seen.append((lines, drafts and drafts.read_text().splitlines()))
        tune(system, dev=dev, drafts=drafts, **options)

    monkeypatch.setattr(phrase_based, "tune", watched)
    return seen


def test_a_study_resumes_and_its_scores_are_sacrebleus_on_the_kept_translations(study, tunings):
    study.write(METHODS)
    assert study.run(systems=["plain"], seeds=[2])["not_run"] == ["joint", "few", "half", "most"]
    figures = study.run()
    assert study.run() == study.run(data="absent", systems=[]) == figures and len(tunings) == 6

    systems, references = figures["systems"], study.lines("own/test.en")
    for name, seeds in {"plain": [2, 1], "joint": [1], "few": [1]}.items():
        kept = (study.lines(f"results/{name}.{seed}.translation.txt") for seed in seeds)
        expected = [round(sacrebleu.corpus_bleu(own, [references]).score, 2) for own in kept]
        assert systems[name]["bleu"]["runs"] == expected
    for name, gain in figures["comparisons"][0]["gains"].items():
        difference = systems[name]["bleu"]["mean"] - systems["plain"]["bleu"]["mean"]
        assert gain["bleu"] == pytest.approx(difference, abs=0.02)
    assert systems["joint"]["dev_perplexity"] > 1
    few, half = (systems[name]["selection"]["pairs"] for name in ("few", "half"))
    assert 100 < half <= 150 and abs(few - half / 5) < 1
    assert "The selection curve" in (study.results / "study.report.html").read_text()
    assert not [path for path in study.folder.glob("work/*/phrase-based-*") if path.is_dir()]


def test_a_stream_is_scored_by_domain_and_the_control_apart(study):
    figures = study.write(
        MANY_DOMAINS,
        ('["own/train"]\nout_domain = ', ""),
        ("own/", "*/"),
        (
            "\n[systems]",
            'controls = ["far/test"]\nfirst = { "*/dev" = 3, "*/test" = 8 }\n[systems]',
        ),
    ).run()
    assert figures["test_sentences"] == 16 and not figures["not_run"] and not figures["cautions"]
    assert list(figures["similarity"]) == ["near", "own", "far"]
    neural, phrases = (own["gains"] for own in figures["comparisons"])
    assert neural["oracles"]["by_domain"]["far"]["bleu"] == 0
    assert neural["dynamic"]["bleu"] > 0
    assert phrases["following"]["by_domain"]["own"]["bleu"] > 0
    assert sum(own["sentences"] for own in neural["dynamic"]["by_similarity"]) == 24

    record = json.loads((study.results / "oracles.json").read_text())
    (study.results / "oracles.json").write_text(json.dumps(record | {"generic_model": "other"}))
    (caution,) = study.run(systems=[])["cautions"]
    assert "different generic models: neural, dynamic; oracles" in caution


def test_glossaries_and_drafts_change_the_translations_and_share_the_training(study, tunings):
    study.save("terms.tsv", ["de\ten", "Katze\tlamp", "Uhr\tfork"])
    study.write(
        PLAIN
        + """terms = { like = "plain", glossary = "terms.tsv" }
drafted = { like = "plain", drafts = "own/test.en" }
tuned = { like = "plain", drafts = { "own/test" = "own/test.en", "own/dev" = "own/dev.en" } }
""",
        ('in_domain = ["own/train"]\nout_domain = ["*/train"]', 'in_domain = ["near/train"]'),
    )
    figures = study.run()
    assert [drafts for _, drafts in tunings] == [None, study.lines("own/dev.en")]
    assert len(list(study.folder.glob("work/*/stages/text-*/"))) == 1
    systems = figures["systems"]
    for name in "terms", "drafted", "tuned":
        assert systems[name]["bleu"]["mean"] > systems["plain"]["bleu"]["mean"]
    assert systems["drafted"]["dev_bleu"] is None and systems["tuned"]["dev_bleu"]

    sources, used = " ".join(study.lines("own/test.de")), figures["glossaries"]["terms.tsv"]
    assert used["terms"] == sources.count("Katze") + sources.count("Uhr")
    assert (used["reference"], used["systems"]["plain"], used["systems"]["terms"]) == (100, 0, 100)
    study.save("terms.tsv", ["de\ten", "Katze\tkitten"])
    assert "terms.json: came from other contents of terms.tsv" in study.error()
    assert study.run(systems=[], data="absent") == figures


def test_no_dev_sentence_is_scored_by_weights_that_were_tuned_on_it(study, tunings, monkeypatch):
    translated, scored = phrase_based.translated, []

    def watched(system, options, lines, drafts):
        found = translated(system, options, lines, drafts)
        scored.append(dict(zip(lines, found.lines, strict=True)))
        return found

    monkeypatch.setattr(phrase_based, "translated", watched)
    figures = study.write(PLAIN, ("seeds =", "held_out_dev = true\nseeds =")).run()
    sources = study.lines("own/dev.de")
    for (tuned_on, _), unseen in zip(tunings[:2], scored[:2], strict=True):
        assert sorted([*tuned_on, *unseen]) == sorted(sources)
    lines = [(scored[0] | scored[1])[source] for source in sources]
    expected = sacrebleu.corpus_bleu(lines, [study.lines("own/dev.en")]).score
    assert figures["systems"]["plain"]["dev_bleu"]["mean"] == pytest.approx(expected, abs=0.01)


def test_dev_sentences_that_the_training_text_holds_are_not_tuned_on(study, tunings):
    unseen = study.lines("own/dev.de")
    for language in "de", "en":
        seen = study.lines(f"near/train.{language}")[:2]
        study.save(f"own/dev.{language}", seen + study.lines(f"own/dev.{language}"))
    assert study.write(PLAIN).run()["dev_left_out"] == 2
    assert tunings == [(unseen, None)]


def test_other_code_is_noticed_and_neither_its_runs_nor_its_models_are_built_on(
    study, monkeypatch, caplog
):
    study.write(PLAIN + 'later = { like = "plain" }').run(systems=["plain"])
    before = study.stored()
    for module in run, task:
        monkeypatch.setattr(module, "code_fingerprint", lambda: "9.0+abc")
    assert "plain.json: came from other code than this (9.0+abc)" in study.error(seeds=[1, 2])

    caplog.set_level(logging.WARNING)
    (caution,) = study.run()["cautions"]
    assert "made plain; hybrid-mt 9.0+abc made later" in caution
    assert "made the stored runs of plain" in caplog.text and "are not used" in caplog.text
    assert len(list(study.folder.glob("work/*/stages"))) == 2
    after = study.stored()
    assert all(after[name] == before[name] for name in before if name.startswith("plain."))
    for name in "study.report.html", "study.summary.md":
        assert caution in after[name].decode()


def test_a_pretrained_model_runs_alone_and_drafts(study):
    make_marian(study.folder / "tiny", "de", "en")
    study.write(
        PLAIN
        + """alone = { kind = "pretrained", model = "tiny" }
tuned = { like = "alone", minutes = 0.002 }
hybrid = { like = "plain", pretrained = "tiny" }
undrafted = { like = "hybrid", drafts = false }
""",
        ("\n[systems]", 'first = { "*/dev" = 4, "*/test" = 4 }\n[systems]'),
    ).run()
    made = {
        name: json.loads((study.results / f"{name}.json").read_text())["made"]
        for name in ("alone", "tuned", "hybrid")
    }
    assert made["alone"]["fine_tuning"] is None and made["tuned"]["fine_tuning"]["updates"] > 0
    assert made["hybrid"]["pretrained"]["name"].endswith("tiny")
    plain, undrafted = (f"results/{name}.1.translation.txt" for name in ("plain", "undrafted"))
    assert study.lines(plain) == study.lines(undrafted)
    shutil.copy(study.file, study.folder / "tiny" / "README.md")
    assert "alone.json: came from other contents of tiny" in study.error()
