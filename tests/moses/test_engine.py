"""Driving Moses, with a stand-in for it."""

import itertools
import json
import random
import subprocess
import sys

import pytest

from hybrid_mt import InputError, Translator, _native, tune
from hybrid_mt.moses.ini_file import IniFile
from hybrid_mt.moses.table_filter import filtered_tables

SOURCE = "Die rote Katze hat die Uhr gekauft."
TARGET = "The red cat has bought the clock."


def test_a_system_translates_as_with_our_own_engine(system, stand_in, toy_pairs):
    lines = [*(german for german, _ in toy_pairs(20, 5)), "", "a|b <s>\nc", "w " * 250]
    ours = Translator(system, pop_limit=200)
    expected = list(ours.translate_lines(lines))
    with Translator(system, engine="moses", decoder=stand_in, threads=2) as moses:
        assert list(moses.translate_lines(lines)) == expected
        assert list(moses.translate_lines(iter(lines))) == expected
        lists = [engine.n_best(SOURCE, 3) for engine in (moses, ours)]
    for theirs, own in zip(*lists, strict=True):
        assert theirs.text == own.text
        assert theirs.confidence == pytest.approx(own.confidence, abs=0.01)
        assert theirs.features["NNJM0"] == pytest.approx(own.features["NNJM0"], abs=1e-3)


def test_an_open_pipe_is_answered_at_once(system, stand_in, monkeypatch):
    monkeypatch.setenv("HYBRID_MT_DECODER", str(stand_in))
    command = [sys.executable, "-m", "hybrid_mt", "translate", system, "--engine", "moses"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for line, expected in [("", ""), (SOURCE, TARGET)] * 2:
            print(line, file=run.stdin, flush=True)
            assert run.stdout.readline() == expected + "\n"
    assert run.returncode == 0


def test_a_terminated_run_removes_its_files(system, stand_in, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setenv("HYBRID_MT_DECODER", str(stand_in))
    command = [sys.executable, "-m", "hybrid_mt", "translate", system, "--engine", "moses"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        print(SOURCE, file=run.stdin, flush=True)
        assert run.stdout.readline() and list(temporary.glob("*/running.ini"))
        run.terminate()
        assert run.wait() == 143
    assert not list(temporary.glob("*/running.ini"))


def test_tuning_keeps_what_is_not_tuned(toy_model, stand_in, tmp_path):
    model = toy_model()
    sources = [" ".join([*words, "a"]) for words in itertools.product("abc", repeat=3)]
    model.edit("WordPenalty0= -0.9", "WordPenalty0= -4")
    references = list(Translator(model.ini).translate_lines(sources))
    model.edit("WordPenalty0= -4", "WordPenalty0= 1")
    model.edit("name=LM1", "name=LM1 tuneable=false")
    (tmp_path / "dev.xx").write_text("\n".join(sources))
    (tmp_path / "dev.yy").write_text("\n".join(references))
    out = tmp_path / "elsewhere/moses.ini"
    options = {"source": "xx", "target": "yy", "engine": "moses", "decoder": stand_in}
    tune(model.ini, dev=tmp_path / "dev", out=out, iterations=5, **options)

    def matches(ini):
        return sum(map(str.__eq__, Translator(ini).translate_lines(sources), references))

    assert matches(out) > matches(model.ini) + 10
    assert "LM1= 0.2\n" in out.read_text()


def test_tuning_a_system_gives_a_system(system, stand_in, tmp_path, toy_pairs, write_corpus):
    dev, out = write_corpus(tmp_path / "dev", toy_pairs(10, 7)), tmp_path / "tuned"
    tune(system, dev=dev, out=out, iterations=1, engine="moses", decoder=stand_in)
    assert json.loads((out / "system.json").read_text())["made"]["tuning"]["pairs"] == 10
    assert Translator(out).translate(SOURCE) == TARGET


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("echo Loading >&2; echo 'no such table' >&2; exit 3", r"status 3\): Loading / no such"),
        ("read line; kill -SEGV $$", r"\(Segmentation fault\) and said nothing"),
        ("exit 0", r"status 0\) and said nothing"),
        ("echo 'Feature name HybridNNJM is not registered.' >&2; exit 1", "hybrid-mt moses build"),
        ("echo hello; exec sleep 60", "expected an n-best list, but it printed .*hello"),
        ("read line; echo '1 ||| . ||| ||| 0'; exec sleep 60", "no translation of sentence 1"),
    ],
)
def test_a_moses_that_fails_is_quoted(toy_model, program, commands, message):
    with Translator(toy_model().ini, engine="moses", decoder=program(commands)) as translator:
        for _ in range(2):
            with pytest.raises(InputError, match=message):
                translator.translate("a b")


def test_a_death_midway_leaves_no_output(toy_model, program, cli_error, tmp_path):
    dying = program(
        "read a; printf '0 ||| v ||| ||| 0\n1 ||| . ||| ||| 0\n'; echo Oops >&2; exit 1"
    )
    options = ["--engine", "moses", "--decoder", dying, "-o", tmp_path / "out"]
    assert "Oops" in cli_error("translate", toy_model().ini, *options, stdin="a\n" * 500)
    assert not (tmp_path / "out").exists()


def test_the_decoder_must_be_named_and_fit_the_engine(toy_model, stand_in, monkeypatch):
    monkeypatch.delenv("HYBRID_MT_DECODER", raising=False)
    model = toy_model()
    for options, cause in [
        ({"engine": "moses"}, "needs `decoder`"),
        ({"engine": "moses", "decoder": model.ini}, "no such program"),
        ({"decoder": stand_in}, "is for `engine=.moses"),
        ({"engine": "marian"}, "unknown engine"),
    ]:
        with pytest.raises(InputError, match=cause):
            Translator(model.ini, **options)
    model.edit("[mapping]", "[input-file]\ntext\n[mapping]")
    with pytest.raises(InputError, match=r"line 3: \[input-file\] is not supported"):
        Translator(model.ini, engine="moses", decoder=stand_in)


@pytest.mark.parametrize("seed", range(5))
def test_filtered_tables_keep_the_phrases_that_occur(toy_model, tmp_path, seed):
    model = toy_model(seed)
    sentence = " ".join(random.Random(seed).choices("abcd", k=4))
    filtered = filtered_tables(IniFile(model.ini), [sentence], tmp_path)
    for name, file in {"TM": "table", "LR": "reordering"}.items():
        lines = (tmp_path / file).read_text().splitlines()
        wanted = [line for line in lines if line.split(" |||")[0] in sentence]
        assert filtered[name].read_text().splitlines() == wanted != lines
    model.edit("[input-factors]\n0", "[input-factors]\n0\n1")
    assert not filtered_tables(IniFile(model.ini), [sentence], tmp_path)


def test_retuning_takes_any_feature_and_finds_binary_tables(toy_model, tmp_path):
    model = toy_model()
    (tmp_path / "compact.minphr").touch()
    model.edit("Memory name=TM num-features=2 path=table", "Compact name=TM path=compact")
    model.edit("Distortion\n", "Distortion\nOpSequenceModel path=lm0.arpa support-features=no\n")
    text = IniFile(model.ini).retuned({"TM": [1, 0.5]})
    assert f"path={tmp_path}/compact " in text and "TM= 1 0.5\n" in text
    assert f"OpSequenceModel path={tmp_path}/lm0.arpa support-features=no\n" in text


@pytest.mark.parametrize(
    "walled",
    [
        "a b c",
        "a %s b",
        "a %s b | %d | %s %1$s c",
        "a | &lt;b&gt; | c %s | &lt;/b&gt; | %s d",
        "&lt;b&gt; | a | &lt;/b&gt;",
    ],
)
def test_walls_surround_tags_and_part_placeholders(walled):
    words = walled.replace("|", "").split()
    for position in reversed(_native.markup_walls(words)):
        words.insert(position, "|")
    assert " ".join(words) == walled


@pytest.mark.parametrize(
    ("section", "growth", "expected"),
    [
        ("", 0.5, ""),
        ("", 2, "1e-10"),
        ("", 8, "0"),
        ("[beam-threshold]\n0.01\n", 3, "1e-06"),
        ("[beam-threshold]\n0\n", 3, "0"),
    ],
)
def test_larger_weights_do_not_narrow_the_beam(toy_model, tmp_path, section, growth, expected):
    model = toy_model()
    model.edit("[weight]\n", f"{section}[weight]\nUnknownWordPenalty0= 1\n")
    ini = IniFile(model.ini)
    grown = {name: [growth * weight for weight in own] for name, (_, own) in ini.weights.items()}
    (tmp_path / "new.ini").write_text(ini.retuned(grown | {"UnknownWordPenalty0": [1]}))
    assert IniFile(tmp_path / "new.ini").setting("beam-threshold", "") == expected
