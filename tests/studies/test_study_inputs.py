"""A study's file, its corpora and other engines' files. Nothing here is trained."""

import gzip
import re
from pathlib import Path

import pytest
import sacrebleu

from hybrid_mt.studies.corpora import Corpora
from hybrid_mt.studies.fingerprints import folder_digest
from hybrid_mt.studies.plan import Plan

STUDIES = Path(__file__).resolve().parents[2] / "experiments" / "studies"

SYSTEMS = """plain = { nnjm = "none", nnjm_settings = { hidden = 16 } }
half = { like = "plain", select = "mml", keep = "50%" }
engine = { translations = "own/test.en" }

[[comparisons]]
title = "All"
baseline = "plain"
systems = [
    "half",
]
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("seeds = [1]", "seeds = [1", 5, "not TOML"),
        ("seeds =", "seed =", 4, "seed: there is no such key"),
        ("seeds = [1]", "seeds = [-1]", 4, "seeds: Input should be greater"),
        ('test = ["own/test"]', "", 7, "corpora.test: this key is missing"),
        ('["own/dev"]', '"own/dev"', 10, "corpora.dev: Input should be a valid list"),
        ("hidden = 16", "hiden = 16", 14, "nnjm_settings.hiden: there is no such key"),
        ("hidden = 16", "hidden = 0", 14, "hidden must be a whole number"),
        ('like = "plain"', 'like = "later"', 15, "'later' is no earlier system"),
        ('"half",', '"halve",', 21, "comparisons.systems: there is no system 'halve'"),
        ('"50%"', '"half"', 15, "systems.half.keep: .*half"),
        ("half = ", '"../half" = ', 15, "a name may hold only"),
        ('nnjm = "none"', 'nnjm = "nfm"', 14, "systems.plain.nnjm: Input should be"),
        ('"own/test.en"', "3", 16, "systems.engine.translations: Input should be"),
        ("engine = {", 'engine = { kind = "other",', 16, "systems.engine: .*'outside'"),
        ("[systems]", "[neural]\nepoch = 1\n[systems]", 14, "neural.epoch: there is no such"),
        ("own/dev", "own/tune", 10, "corpora.dev: .*own/tune"),
        ('["own/test"]', '["./own/train"]', 8, "in_domain: own/train is in test already"),
        ('"own/test"]', '"own/test", "own/train"]', 8, "own/train is in test already"),
        ('"own/test"]', '"near/test", "near/dev"]', 11, "needs its own folder"),
        ('"own/test"]', '"*/test"]\ncontrols = ["far"]', 12, "'far' is none of far/test"),
        ('"own/test"]', '"*/test"]\ncontrols = ["*"]', 12, "every test set is a control"),
        ('"own/test"]', '"*/test"]', 16, "give a file for each test set"),
        ("own/test.en", "own/dev.en", 16, "dev.en: it has 20 lines, and own/test has 30 pairs"),
        ("own/test.en", "absent.en", 16, "absent.en: no such file"),
        ('"own/test.en"', '{ "own/dev" = "own/dev.en" }', 16, "there is no file for own/test"),
        ('"own/test.en"', '{ own = "own/test.en" }', 16, "own is no test or dev set"),
        ('keep = "50%"', 'drafts = "own/train.en"', 15, "half.drafts: .*it has 60 lines"),
        ('keep = "50%"', 'glossary = "terms.csv"', 15, "half.glossary: .*no such file"),
        ('select = "mml", ', "", 15, "systems.half: `keep` needs a `select` method"),
        ('["*/train"]', "[]", 15, "systems.half: `select` chooses from `out_domain`"),
        ('keep = "50%"', "pretrained_minutes = 5", 15, "minutes` needs `pretrained`"),
    ],
)
def test_a_fault_is_named_with_its_line_before_anything_is_made(study, old, new, line, cause):
    message = study.write(SYSTEMS, (old, new)).error()
    assert re.search(f"toys.toml, line {line}: .*{cause}", message), message
    assert not study.results.exists() and not (study.folder / "work").exists()


@pytest.mark.parametrize(("corpus", "part"), [("own/train", "in_domain"), ("own/dev", "dev")])
def test_an_oracle_without_its_domains_text_is_refused_before_training(study, corpus, part):
    study.write('tuned = { kind = "oracle" }', (corpus, corpus.replace("own", "near")))
    assert f"for own/test needs a corpus of {part} in its folder" in study.error()
    assert not (study.folder / "work").exists()


@pytest.mark.parametrize("line", ['left_out = ["X"]', 'tokenised = ["X"]', 'first = { "X" = 9 }'])
def test_a_pattern_that_matches_no_corpus_gets_a_warning(study, line, caplog):
    for pattern in "far/*", "far":
        assert not caplog.records
        study.write(SYSTEMS, ("\n[systems]", f"{line.replace('X', pattern)}\n[systems]"))
        Corpora(Plan.read(study.file), study.folder)
    assert re.search("line 12: corpora.* 'far' matches no corpus", caplog.text)


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ('["*/*"]', "far/dev far/test far/train near/dev near/test near/train ui/train.tsv"),
        ('["*/train*"]', "far/train near/train ui/train.tsv"),
        ('["./*/train"]', "far/train near/train ui/train.tsv"),
        ('["FOLDER/**r/train"]', "far/train near/train"),
    ],
)
def test_a_star_finds_every_format_and_nothing_that_has_another_use(study, patterns, expected):
    (study.folder / "ui").mkdir()
    (study.folder / "ui/train.tsv").write_text("Ja\tYes\n")
    study.write(SYSTEMS, ('["*/train"]', patterns.replace("FOLDER", str(study.folder))))
    assert Corpora(Plan.read(study.file), study.folder).names["out_domain"] == expected.split()


def leak(study, corpus, into, count):
    """Copies some sources, in capitals, with other punctuation and with another translation."""
    sources = [line.upper().replace(".", "!") for line in study.lines(f"{corpus}.de")[:count]]
    study.save(f"{into}.de", study.lines(f"{into}.de") + sources)
    study.save(f"{into}.en", study.lines(f"{into}.en") + ["Something else."] * count)


@pytest.mark.parametrize(
    ("corpus", "into", "cause"),
    [
        ("own/test", "far/train", "60% of this test set is in the training or dev text"),
        ("own/test", "own/dev", "60% of this test set is in the training or dev text"),
        ("own/dev", "own/train", "90% of this dev set is in the training text"),
    ],
)
def test_a_set_that_is_mostly_seen_is_refused_by_name(two_engines, corpus, into, cause):
    leak(two_engines, corpus, into, 18)
    assert f"{corpus}: {cause}, most of all in {into};" in two_engines.error()


def test_a_smaller_overlap_is_stated(two_engines):
    leak(two_engines, "own/test", "near/train", 6)
    assert two_engines.run()["seen"] == 6
    page = (two_engines.results / "study.report.html").read_text()
    assert "20% of own/test is in the training or dev text" in page


def test_each_test_set_has_its_own_file_in_its_own_order(study):
    """One has a pair with an empty side, one is cut short, and one is as Windows saves it."""
    engine = {own: study.lines(f"{own}/test.en") for own in ("own", "near", "far")}
    expected = {}
    for domain, references in engine.items():
        engine[domain] = [line.replace("has", "had") for line in references]
        rows = {"own": range(1, 30), "near": range(10), "far": range(30)}[domain]
        lines, wanted = ([side[row] for row in rows] for side in (engine[domain], references))
        expected[domain] = round(sacrebleu.corpus_bleu(lines, [wanted]).score, 2)
    study.save("own/test.de", ["", *study.lines("own/test.de")[1:]])
    study.save("own.en", engine["own"])
    study.save("near.en", engine["near"][:10])
    (study.folder / "far.gz").write_bytes(
        gzip.compress("\r\n".join(engine["far"]).encode("utf-8-sig"))
    )
    figures = study.write(
        '[systems.engine.translations]\n"own/test" = "own.en"\n'
        '"near/test" = "near.en"\n"far/test" = "far.gz"',
        ('["own/test"]', '["*/test"]\nfirst = { "near/test" = 10 }'),
    ).run()
    assert figures["systems"]["engine"]["bleu_by_domain"] == expected


def test_any_file_of_the_package_changes_the_codes_fingerprint_but_caches_do_not(tmp_path):
    (tmp_path / "_native.so").write_bytes(b"one")
    before = folder_digest(tmp_path)
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / "__pycache__" / "module.pyc").touch()
    assert folder_digest(tmp_path) == before
    (tmp_path / "_native.so").write_bytes(b"two")
    assert folder_digest(tmp_path) != before


@pytest.mark.parametrize("path", sorted(STUDIES.glob("*.toml")), ids=lambda path: path.stem)
def test_the_projects_own_studies_can_be_read(path):
    assert Plan.read(path).comparisons


def test_the_ted_study_keeps_the_talks_out_of_the_other_text(data):
    corpora = Corpora(Plan.read(STUDIES / "ted.toml"), data)
    others = corpora.names["out_domain"]
    assert len(others) == 18 and not any("ted" in name for name in others)
    tokenised = filter(corpora.is_tokenised, corpora.training)
    assert list(tokenised) == ["ted-tok-lc/train", "wmt-mix-tok/train"]
