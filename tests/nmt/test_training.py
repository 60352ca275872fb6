import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from hybrid_mt import InputError, Translator, nmt
from hybrid_mt.nmt.course import Course, Validation
from hybrid_mt.nmt.learner import Learner
from hybrid_mt.nmt.model import Model


def share_right(system, pairs, **options):
    with Translator(system, threads=1, **options) as translator:
        found = translator.translate_lines([source for source, _ in pairs])
        return sum(text == pair[1] for text, pair in zip(found, pairs, strict=True)) / len(pairs)


def made(system):
    return json.loads((system / "system.json").read_text())["made"]


def test_it_learns_to_translate_and_reorder(neural, toy_pairs):
    assert share_right(neural, toy_pairs(40, 7)) > 0.9
    assert not neural.with_name("system.work").exists()


def test_each_line_gets_one_line_and_keeps_its_placeholders(neural, cli):
    lines = ["Die Maus hat die Uhr gemalt.", "", "Die %s hat <b>{x}</b> gesehen.", "ja " * 300]
    found = cli("translate", neural, stdin="\n".join(lines) + "\n").stdout.splitlines()
    assert found[:2] == ["The mouse has painted the clock.", ""] and len(found) == 4
    assert [found[2].count(token) for token in ("%s", "<b>", "{x}", "</b>")] == [1] * 4
    assert found == list(Translator(neural).translate_lines(lines))


def test_an_n_best_list_starts_with_the_translation(neural):
    translator, line = Translator(neural), "Die Maus hat die Uhr gemalt."
    found = translator.n_best(line, 8)
    assert found[0].text == translator.translate(line)
    assert len({entry.text for entry in found}) == len(found) > 5


def test_a_stopped_run_ends_as_an_unbroken_one_on_other_threads(dev, tiny, tmp_path, monkeypatch):
    settings = replace(tiny, epochs=8, validate_every=3, batch_subwords=200, patience=99)

    def train(name, threads):
        out = tmp_path / name
        nmt.train("de", "en", corpus=dev, dev=dev, out=out, settings=settings, threads=threads)
        return (out / "model.safetensors").read_bytes(), [
            v["loss"] for v in made(out)["validations"]
        ]

    def stopping(self, halves, rate, seed):
        seen.append(seed[1])
        if len(seen) == 8:
            raise KeyboardInterrupt
        update(self, halves, rate, seed)

    unbroken, update, seen = train("unbroken", 2), Learner.update, []
    monkeypatch.setattr(Learner, "update", stopping)
    with pytest.raises(KeyboardInterrupt):
        train("broken", 1)
    assert train("broken", 1) == unbroken
    assert seen[7:10] == [7, 6, 7]


def test_the_papers_preset_trains_at_a_small_size(cli, dev, tmp_path):
    sizes = ["--preset=paper", "--embedding=8", "--hidden=8", "--epochs=5", "--learning-rate=0.1"]
    out = tmp_path / "paper"
    cli("nmt", "train", "-s", "de", "-t", "en", "--corpus", dev, "--dev", dev, "--out", out, *sizes)
    first, last = made(out)["validations"]
    assert last["loss"] < first["loss"]
    assert "source_embedding" in Model.load(out).weights


def test_fine_tuning_learns_a_field_and_leaves_the_original(neural, jargon, write_corpus, tmp_path):
    own, dev = (write_corpus(tmp_path / f"c{n}", jargon(n, n)) for n in (300, 20))
    nmt.fine_tune(neural, corpus=own, dev=dev, out=tmp_path / "tuned", threads=1)
    assert share_right(tmp_path / "tuned", jargon(20, 9)) > 0.8
    assert share_right(neural, jargon(20, 9)) == 0
    with pytest.raises(InputError, match="replace an input"):
        nmt.fine_tune(neural, corpus=own, dev=dev, out=neural, overwrite=True)


def test_a_run_winds_down_at_its_nearest_end(tiny):
    course = Course(replace(tiny, epochs=10, minutes=2, patience=2), 100)
    assert course.shares_done(500, 90) == {"epochs": 0.5, "minutes": 0.75, "levelled off": 0}
    scores = [(5, 0), (4, 0), (4, 9), (4, 8), (4.1, 9)]
    course.validations = [Validation(100 * n, 0, *own) for n, own in enumerate(scores)]
    assert course.shares_done(500, 0)["levelled off"] == 1
    assert course.best.updates == 200
    rates = [course.rate(*at) / tiny.learning_rate for at in [(0, 0), (99, 0.5), (99, 0.9)]]
    assert rates == pytest.approx([0.1, 1, 0.25])


def test_a_diverging_run_is_an_error_that_keeps_its_checkpoint(dev, tiny, tmp_path):
    settings = replace(tiny, learning_rate=1e37)
    with pytest.raises(InputError, match="diverged"):
        nmt.train("de", "en", corpus=dev, dev=dev, out=tmp_path / "s", settings=settings)
    assert list(tmp_path.glob("s.work/checkpoint-*")) and not (tmp_path / "s").exists()


@pytest.mark.parametrize("name", ["model.safetensors", "subwords.model", "system.json"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_file_that_is_cut_short_is_named(neural, tmp_path, name, share):
    path = Path(shutil.copytree(neural, tmp_path / "copy"), name)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=name):
        Translator(path.parent)


def test_options_for_the_other_kind_of_system_are_refused(neural, system, dev, cli_error):
    with pytest.raises(InputError, match="`pop_limit` is not for a neural system"):
        Translator(neural, pop_limit=5)
    with pytest.raises(InputError, match=r"`beam` .* only for a neural system"):
        Translator(system, beam=5)
    with pytest.raises(InputError, match="`strategy` needs `memory`"):
        Translator(neural, strategy="li")
    assert "is a neural system" in cli_error(
        "tune", neural, "--dev", dev, "--out", dev.parent / "x"
    )
