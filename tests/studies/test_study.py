"""Tiny studies, run as a user runs them."""

import re

import pytest
from ablation.plan import Plan
from ablation.results import Results
from ablation.task import Task

from hybrid_mt import InputError

ONE_DOMAIN = """
title = "<script>alert(1)</script> $x^$"
source = "de"
target = "en"
seeds = [1, 2]
tuning_iterations = 1

[corpora]
in_domain = ["own/train"]
out_domain = ["*/train"]
dev = ["own/dev"]
test = ["own/test"]

[systems]
plain = { nnjm = "none", tables = "concatenation", lm = "concatenation" }
joint = { nnjm = "fine-tune", nnjm_settings = { embedding = 8, hidden = 16, epochs = 1 } }
few = { like = "plain", select = "mml", keep = "5%" }
half = { like = "few", keep = "50%" }
auto = { like = "few", keep = "auto" }

[[comparisons]]
title = "All"
baseline = "plain"
systems = ["joint", "few", "half", "auto"]
"""

MANY_DOMAINS = """
title = "Many"
source = "de"
target = "en"
seeds = [1]
tuning_iterations = 1

[corpora]
in_domain = ["*/train"]
dev = ["*/dev"]
test = ["*/test"]
controls = ["far/test"]
first = { "*/dev" = 3, "*/test" = 8 }

[neural]
embedding = 16
hidden = 16
vocabulary = 400
batch_subwords = 400
learning_rate = 0.03
warm_up = 5
epochs = 3

[oracle]
epochs = 2

[systems]
neural = { kind = "neural" }
oracles = { kind = "oracle" }
dynamic = { like = "neural", memory = true }
plain = { nnjm = "none" }
following = { like = "plain", memory = true }

[[comparisons]]
title = "Neural"
baseline = "neural"
systems = ["oracles", "dynamic"]

[[comparisons]]
title = "Phrases"
baseline = "plain"
systems = ["following"]
"""


@pytest.fixture(scope="module")
def finished(new_study):
    study = new_study(ONE_DOMAIN)
    first = study.report("--seeds", "2", "--systems", "plain")
    assert first["not_run"] == ["joint", "few", "half", "auto"]
    study.summary = study.report()
    return study


def test_each_system_has_a_run_for_each_seed_and_a_gain_that_fits_them(finished):
    systems, (comparison,) = finished.summary["systems"], finished.summary["comparisons"]
    assert [len(own["bleu"]["runs"]) for own in systems.values()] == [2] * 5
    for name, gain in comparison["gains"].items():
        difference = systems[name]["bleu"]["mean"] - systems["plain"]["bleu"]["mean"]
        assert gain["bleu"] == pytest.approx(difference, abs=0.02)
    assert systems["joint"]["dev_perplexity"] > 1
    few, half = (systems[name]["selection"]["pairs"] for name in ("few", "half"))
    assert 250 < half <= 300 and abs(few - half / 10) < 1  # Copies of the dev set are left out.


def test_the_page_needs_no_other_file_and_keeps_text_as_text(finished):
    page = (finished.results / "study.report.html").read_text()
    assert "<script>" not in page and "&lt;script&gt;alert(1)" in page
    sources = re.findall(r'src="([^,]*)', page)
    assert sources == ["data:image/svg+xml;base64"] * 2
    assert "tok:13a" in page


def test_a_rerun_does_nothing_again_and_a_report_needs_no_data(finished):
    done = finished.run()
    assert done.returncode == 0 and not done.stderr
    assert finished.report("--data", "absent", "--systems") == finished.summary


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"5%"', '"6%"', "few.json: came from other settings"),
        ("own/test", "near/test", "holds results on other text"),
        ('["*/train"]', '["near/train"]', "holds results on other text"),
    ],
)
def test_results_from_other_text_or_settings_are_refused_and_kept(finished, old, new, cause):
    before = {path: path.read_bytes() for path in finished.results.iterdir()}
    finished.file.write_text(ONE_DOMAIN.replace(old, new))
    try:
        assert cause in finished.error()
    finally:
        finished.file.write_text(ONE_DOMAIN)
    assert {path: path.read_bytes() for path in finished.results.iterdir()} == before


def test_runs_with_an_earlier_default_are_not_mixed_with_new_ones_unnoticed(new_study):
    added = 'old = { nnjm = "none" }\nnew = { like = "old", tables = "fill-up" }\nfew = '
    study = new_study(ONE_DOMAIN.replace("few = ", added))
    study.report("--systems", "old", "--seeds", "1")
    record = study.results / "old.json"
    earlier = record.read_text().replace('"log-linear"', '"in-domain"')
    record.write_text(earlier)
    cause = "old.json: its default lm was in-domain, and is log-linear now"
    assert cause in study.error("--systems", "old")
    assert record.read_text() == earlier
    done = study.run("--systems", "new", "plain", "--seeds", "1")
    assert done.returncode == 0 and done.stderr.count(cause) == 1  # plain names its method.


def test_a_stream_is_scored_by_domain_and_the_control_apart(new_study):
    summary = new_study(MANY_DOMAINS).report("--jobs", "2")
    assert summary["test_sentences"] == 16 and not summary["not_run"]
    assert list(summary["similarity"]) == ["near", "own", "far"]
    neural, phrases = (own["gains"] for own in summary["comparisons"])
    assert neural["oracles"]["by_domain"]["far"]["bleu"] == 0
    assert neural["dynamic"]["bleu"] > 0
    assert phrases["following"]["by_domain"]["own"]["bleu"] > 0
    assert sum(own["sentences"] for own in neural["dynamic"]["by_similarity"]) == 24


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("seeds = [1, 2]", "seeds = [1, 2", "line 6"),
        ("seeds =", "seed =", "seed: Extra inputs"),
        ('test = ["own/test"]', "", "corpora.test: Field required"),
        ('["own/dev"]', '"own/dev"', "dev: Input should be a valid list"),
        ("hidden = 16", "hiden = 16", "nnjm_settings.hiden: Unexpected"),
        ("hidden = 16", "hidden = 0", "hidden must be a whole number"),
        ('like = "few", keep = "auto"', 'like = "later"', "'later', which is no earlier"),
        ('baseline = "plain"', 'baseline = "plane"', "no system 'plane'"),
        ('"50%"', '"half"', "half"),
        ("half = ", '"../half" = ', "should match"),
        ('nnjm = "none"', 'nnjm = "nfm"', "systems.plain.nnjm: Input should be"),
        ("[systems]", "[neural]\nepoch = 1\n[systems]", "neural.*epoch: Unexpected"),
    ],
)
def test_a_fault_in_the_file_is_named(tmp_path, old, new, cause):
    (path := tmp_path / "s.toml").write_text(ONE_DOMAIN.replace(old, new))
    with pytest.raises(InputError, match=f"s.toml: .*{cause}"):
        Plan.read(path)


def task_of(study, old, new):
    study.file.write_text(ONE_DOMAIN.replace(old, new))
    return Task(Plan.read(study.file), study.folder, study.folder / "work")


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ('["*/*"]', "far/dev far/test far/train near/dev near/test near/train ui/train.tsv"),
        ('["*/train*"]', "far/train near/train ui/train.tsv"),
        ('["./*/train"]', "far/train near/train ui/train.tsv"),
        ('["FOLDER/**r/train"]', "far/train near/train"),
    ],
)
def test_a_star_finds_every_format_and_nothing_that_has_another_use(new_study, patterns, expected):
    study = new_study("")
    (study.folder / "ui").mkdir()
    (study.folder / "ui/train.tsv").write_text("Ja\tYes\n")
    task = task_of(study, '["*/train"]', patterns.replace("FOLDER", str(study.folder)))
    assert task.out_domain() == [study.folder / name for name in expected.split()]


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ('["./own/train"]', "in test already, and again in in_domain"),
        ('["own/test", "near/test", "near/dev"]', "needs its own folder"),
        ('["*/test"]\ncontrols = ["far"]', "'far' is none of far/test"),
        ('["*/test"]\ncontrols = ["*"]', "every test set is a control"),
    ],
)
def test_test_sets_that_would_mislead_are_refused(new_study, test, cause):
    task = task_of(new_study(""), '["own/test"]', test)
    with pytest.raises(InputError, match=cause):
        task.controls()
        task.fingerprint()


def test_the_committed_results_are_those_of_the_studies_files(experiments):
    compared = 0
    for path in (experiments / "studies").glob("*.toml"):
        plan, results = Plan.read(path), Results(experiments / "results" / path.stem)
        for name in plan.systems:
            if "settings" in (record := results.record(name)):
                assert record["settings"] == plan.settings_of(name), name
                assert {len(run["bleu"]) for run in results.runs(name)} == {
                    results.task()["sentences"]
                }
                compared += 1
    assert compared


def test_the_ted_study_keeps_the_talks_out_of_the_other_text(experiments, data, tmp_path):
    task = Task(Plan.read(experiments / "studies/ted.toml"), data, tmp_path)
    domains = [corpus.parent.name for corpus in task.out_domain()]
    assert len(domains) == 18 and not any("ted" in name for name in domains)
    assert [own.parent.name for own in task.tokenised()] == ["ted-tok-lc", "wmt-mix-tok"]
