"""The results folder, the command and the page. Nothing here is trained."""

import json
import logging
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from sacrebleu import sentence_chrf

import hybrid_mt
from hybrid_mt.cli.app import make_app
from hybrid_mt.studies import run
from hybrid_mt.studies.results import Results

STORED = Path(__file__).resolve().parents[1] / "stored"


def stored_copy(version, tmp_path, monkeypatch):
    """Returns the figures that the release which wrote the results reported."""
    folder = shutil.copytree(STORED / f"study-version-{version}", tmp_path / "copy")
    monkeypatch.chdir(folder)
    return json.loads((folder / "results/study.report.json").read_text())


@pytest.mark.parametrize("version", [1, 2])
def test_stored_results_give_the_figures_that_they_gave(version, tmp_path, monkeypatch):
    expected = stored_copy(version, tmp_path, monkeypatch)
    figures = hybrid_mt.study("toys.toml", results="results", systems=[])
    assert expected.pop("version") == version
    for name, own in expected.pop("systems").items():
        assert own.items() <= figures["systems"][name].items()
    assert expected.items() <= figures.items()
    assert ('id="sentences"' in Path(figures["report"]).read_text()) == (version > 1)


def test_a_system_can_be_added_to_results_of_version_1(tmp_path, monkeypatch, caplog):
    expected = stored_copy(1, tmp_path, monkeypatch)
    engine = 'engine.translations = { "own/test" = "own/test.en", "far/test" = "far/test.en" }'
    file = Path("toys.toml")
    file.write_text(file.read_text().replace("[systems]", f"[systems]\n{engine}"))
    figures = hybrid_mt.study(file, results="results")
    assert figures["comparisons"] == expected["comparisons"]
    assert figures["systems"]["engine"]["bleu"]["mean"] == 100
    assert "made the stored runs of plain, following" in caplog.text
    with pytest.raises(hybrid_mt.InputError, match=r"plain\.json: came from other code"):
        hybrid_mt.study(file, results="results", seeds=[2])


def test_the_command_writes_where_the_user_is(two_engines, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hybrid_mt.study(two_engines.file, data=two_engines.folder, systems="right")
    assert [path.name for path in tmp_path.iterdir()] == ["toys.results"]
    places = "--data", two_engines.folder, "--results", tmp_path / "toys.results"
    done = cli("study", two_engines.file, "--systems", "right", "terse", *places)
    assert done.stdout == f"{tmp_path}/toys.results/study.report.html\n"
    assert [line.split(":")[0] for line in done.stderr.splitlines()] == ["terse", "terse"]


@pytest.mark.parametrize(
    ("words", "systems", "seeds"),
    [
        ("a.toml", None, None),
        ("a.toml --systems x y --seeds 1 2 --jobs 2", ["x", "y"], [1, 2]),
        ("--systems=x --systems y z a.toml", ["x", "y", "z"], None),
        ("a.toml --report-only", [], None),
        ("a.toml --report-only", [], None),
    ],
)
def test_an_option_takes_several_values(words, systems, seeds, monkeypatch):
    given = {}
    monkeypatch.setattr(run, "study", lambda _, **own: given.update(own) or {"report": ""})
    make_app("study")(["study", *words.split()], standalone_mode=False)
    assert (given["systems"], given["seeds"] or None) == (systems, seeds)


def test_two_runs_on_one_folder_take_turns_with_a_system(two_engines, caplog):
    caplog.set_level(logging.INFO)
    found, waits = [], threading.Event()

    def notice(record):
        if "waiting for another run" in record.getMessage():
            waits.set()
        return True

    caplog.handler.addFilter(notice)
    runs = [threading.Thread(target=lambda: found.append(two_engines.run())) for _ in range(2)]
    try:
        with Results(two_engines.results).held("terse"):
            for own in runs:
                own.start()
            assert waits.wait(60)
        for own in runs:
            own.join()
    finally:
        caplog.handler.removeFilter(notice)
    assert found[0] == found[1] and not found[0]["not_run"]
    assert caplog.text.count("terse: run 1 scores") == 1


def test_jobs_give_the_same_figures_and_their_log_comes_back(two_engines, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    apart = two_engines.run(jobs=2, results=tmp_path)
    assert "right: run 1 scores 100.00 BLEU" in caplog.text
    assert apart["systems"] == two_engines.run()["systems"]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("terse.en", "has", "had", "terse.json: came from other contents of terse.en"),
        ("toys.toml", '"terse.en"', '"right.en"', "terse.json: came from other settings"),
        ("toys.toml", '"*/train"', '"near/train"', "holds results on other text"),
        ("own/train.en", "has", "had", "holds results on other text"),
        ("results/terse.json", '"settings"', "settings", "terse.json, line 2: damaged"),
        ("results/terse.json", "dev_bleu", "bleu", "terse.json: damaged"),
        ("results/study.task.json", '"version": 2', '"version": 3', "its format is newer"),
    ],
)
def test_what_has_changed_is_refused_and_the_results_are_kept(two_engines, file, old, new, cause):
    two_engines.run()
    path = two_engines.folder / file
    path.write_text(path.read_text().replace(old, new))
    assert cause in two_engines.error()


def test_damaged_counts_are_named_and_deleted_text_costs_only_the_browser(two_engines):
    figures = two_engines.run()
    for path in two_engines.results.glob("*.txt"):
        path.unlink()
    assert two_engines.run(systems=[]) == figures
    counts = two_engines.results / "terse.1.counts.json.gz"
    counts.write_bytes(counts.read_bytes()[:50])
    assert "terse.1.counts.json.gz: damaged or cut short" in two_engines.error(systems=[])


def test_a_star_does_not_take_the_studys_own_files_for_corpora(two_engines):
    two_engines.file.write_text(two_engines.file.read_text().replace("*/train", "*/*"))
    figures = two_engines.run()
    two_engines.save("results/notes.tsv", ["Ja\tYes"])
    assert two_engines.run() == figures


def test_a_folder_of_other_files_is_not_written_to(two_engines):
    assert "no results of a study" in two_engines.error(systems=[])
    two_engines.results.mkdir()
    (two_engines.results / "right.json").write_text("mine")
    assert "it holds right.json, and no results of a study" in two_engines.error()


def test_the_page_shows_the_largest_differences_as_text(two_engines):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    markup = "</script><img src=x onerror=alert(1)>"
    right, terse = two_engines.lines("right.en"), two_engines.lines("terse.en")
    two_engines.save("right.en", [markup, *right[1:]])
    two_engines.file.write_text(two_engines.file.read_text().replace("Toys", markup))
    report = Path(two_engines.run()["report"])
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=chromium, args=quiet).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url.split(":")[0]))
        page.goto(report.as_uri())
        expect(page.locator("h1")).to_have_text(markup)
        expect(page.locator("#second-wins .first .words")).to_have_text(markup)
        wins = sum(one != other for one, other in zip(right[1:], terse[1:], strict=True))
        expect(page.locator("#first-wins h3")).to_have_text(f"right scores higher on {wins}")

        best = page.locator("#first-wins article").first
        row = right.index(best.locator(".reference .words").inner_text())
        score = sentence_chrf(terse[row], [right[row]]).score
        expect(best.locator(".second .score")).to_have_text(f"{score:.0f}")
        dropped = [word for word in right[row].split() if word not in terse[row].split()]
        expect(best.locator("mark")).to_have_text(dropped)
        assert len(dropped) == 2

        page.fill("#query", "onerror")
        expect(page.locator("article")).to_have_count(1)
        assert set(requests) <= {"file", "blob", "data"} and requests.count("file") == 1
