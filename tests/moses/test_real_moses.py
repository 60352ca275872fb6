"""The feature inside the Moses that MOSES_ROOT names."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from hybrid_mt import InputError, Translator, tune
from hybrid_mt.moses import build_decoder, export_system
from hybrid_mt.moses.ini_file import IniFile

pytestmark = pytest.mark.skipif(
    "MOSES_ROOT" not in os.environ, reason="set MOSES_ROOT to the folder of a built Moses"
)

TABLE = """\
s1 ||| t1 ||| 0.5 ||| 0-0
s1 ||| t2 t30 ||| 0.4 ||| 0-1
s1 s2 ||| t3 t4 t5 ||| 0.6 ||| 0-2 1-0
s2 ||| t6 ||| 0.7 ||| 0-0
s2 s3 s4 ||| t7 t8 ||| 0.9 ||| 0-0 1-0 2-0
s3 ||| t9 t31 ||| 0.3 ||| 0-0
"""
INI = """\
[input-factors]
0
[mapping]
0 T 0
[distortion-limit]
4
[feature]
UnknownWordPenalty
Distortion
PhraseDictionaryMemory name=TM num-features=1 input-factor=0 output-factor=0 path=table
HybridNNJM name=A path=any.bin
HybridNNJM name=B path=any.bin bilingual-nplm=true
[weight]
UnknownWordPenalty0= 1
Distortion0= 0.1
TM= 0.4
A= 0.5
B= 0.2
"""


@pytest.fixture(scope="session")
def decoder(tmp_path_factory):
    out = tmp_path_factory.mktemp("built") / "decoder"
    build_decoder(os.environ["MOSES_ROOT"], out)
    return out


def run(decoder, ini, text, *options, check=True):
    lists = ["-n-best-list", "-", 10, "distinct", "-include-segmentation-in-n-best"]
    command = [decoder, "-v", 0, "-f", ini, *lists, "-print-alignment-info-in-n-best", *options]
    done = subprocess.run(
        list(map(str, command)), input=text, capture_output=True, text=True, cwd=ini.parent
    )
    assert not check or done.returncode == 0, done.stderr
    return done


@pytest.fixture
def toy(tmp_path):
    def write(*edits):
        files = {"moses.ini": INI, "table": TABLE}
        for name, text in files.items():
            for old, new in edits:
                text = text.replace(old, new, 1)
            (tmp_path / name).write_text(text)
        return tmp_path / "moses.ini"

    return write


def test_the_golden_lists(decoder, golden, golden_model, entries, tmp_path):
    line = f"HybridNNJM name=NNJM0 bilingual-nplm=true path={golden_model}"
    ini = tmp_path / "moses.ini"
    ini.write_text(re.sub("BilingualNPLM.*", line, IniFile(golden / "moses.nnjm.ini").retuned({})))
    found = entries(run(decoder, ini, (golden / "input.de").read_text(), "-s", 1000).stdout)
    for ours, theirs in zip(
        found, entries((golden / "output.nnjm.10best").read_text()), strict=True
    ):
        assert (ours.number, ours.words) == (theirs.number, theirs.words)
        assert ours.features == {k: pytest.approx(v, abs=1e-3) for k, v in theirs.features.items()}


@pytest.mark.parametrize("search", [0, 1], ids=["stack", "cube"])
def test_values_are_torchs_on_any_threads(decoder, toy, any_model, entries, torch_score, search):
    sentences = ["s1 s2 s3 s4", "s30 s1 s2 new", "s3 s2 s3 s4 s1 s1 s2"] * 20
    outputs = [
        run(decoder, toy(), "\n".join(sentences), "-search-algorithm", search, "-threads", threads)
        for threads in (1, 4)
    ]
    assert outputs[0].stdout == outputs[1].stdout
    found = entries(outputs[1].stdout)
    assert len(found) > 400
    for entry in found[:30]:
        for name, with_end in {"A": True, "B": False}.items():
            words = sentences[entry.number].split()
            expected = torch_score(any_model[0], words, entry.phrases(), with_end)
            assert entry.features[name] == pytest.approx([expected], abs=2e-3)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("path=any.bin", "path=gone.bin", "A: gone.bin: No such file"),
        ("path=any.bin", "path=table", "A: table: not a hybrid-mt joint model"),
        ("path=any.bin", "", "A: the feature line needs path="),
        ("path=any.bin", "path=any.bin order=5", "A: unknown key 'order'"),
        ("path=any.bin", "path=any.bin num-features=2", "A: num-features must be 1"),
        ("path=any.bin", "path=any.bin input-factor=1", "A: the input has no factor 1"),
        ("path=any.bin", "path=any.bin output-factor=x", "A: output-factor must be a number"),
        ("nplm=true", "nplm=maybe", "B: bilingual-nplm must be true or false"),
        ("A= 0.5\n", "", "needs one weight for A"),
        ("0-2 1-0", "0-3 1-0", "'t3 t4 t5' has the alignment point 0-3"),
        ("[mapping]", "[inputtype]\n2\n[mapping]", "A: only sentences"),
    ],
)
def test_a_fault_is_named_and_is_no_crash(decoder, toy, random_model, old, new, cause):
    random_model(name="any.bin")
    done = run(decoder, toy((old, new)), "s1 s2\n", "-threads", 2, check=False)
    assert done.returncode == 1 and cause in done.stderr and not done.stdout


def test_factored_input_is_read_by_its_chosen_factor(decoder, toy, random_model):
    random_model(name="any.bin")
    plain = run(decoder, toy(), "s1 s2\n").stdout
    factors = "[input-factors]\n0", "[input-factors]\n0\n1"
    assert run(decoder, toy(factors), "s1|s7 s2|s8\n").stdout == plain
    second = "name=A", "name=A input-factor=1"
    assert run(decoder, toy(factors, second), "s1|s7 s2|s8\n").stdout != plain
    assert run(decoder, toy(factors, second), "s1|s1 s2|s2\n").stdout == plain


def test_moses_ranks_options_by_the_models_estimate(decoder, toy, random_model):
    random_model(name="any.bin")
    twin = "t2 t30 ||| 0.4 ||| 0-1", "t2 ||| 0.5 ||| 0-0"
    kept = [
        run(decoder, toy(twin, ("A= 0.5", weight)), "s1\n", "-max-trans-opt-per-coverage", 1).stdout
        for weight in ("A= 1", "A= -1")
    ]
    assert sorted(line.split()[2] for lists in kept for line in lists.splitlines()) == ["t1", "t2"]


@pytest.mark.parametrize(
    ("feature", "name", "command"),
    [
        ("PhraseDictionaryCompact", "both", "processPhraseTableMin -in table -out both -nscores 1"),
        (
            "ProbingPT",
            "probing",
            "CreateProbingPT --input-pt table --output-dir probing --num-scores 1 --log-prob",
        ),
    ],
)
def test_a_binary_table_gives_the_feature_its_links(
    decoder, toy, random_model, tmp_path, feature, name, command
):
    program = Path(os.environ["MOSES_ROOT"], "bin", command.split()[0])
    if not program.exists():
        pytest.skip(f"this Moses has no {program.name}")
    random_model(name="any.bin")
    expected = Translator(toy()).n_best("s1 s2 s3 s4", 1)[0]
    ini = toy(("PhraseDictionaryMemory", feature), ("path=table", f"path={name}"))
    (tmp_path / "table").write_text("".join(sorted(TABLE.splitlines(keepends=True))))
    options = ["-encoding", "None", "-rankscore", "0"] if "Compact" in feature else []
    subprocess.run([program, *command.split()[1:], *options], cwd=tmp_path, check=True)
    (tmp_path / "both.gz").touch()  # As where the text lies beside its compact form.
    with Translator(ini, engine="moses", decoder=decoder) as moses:
        found = moses.n_best("s1 s2 s3 s4", 1)[0]
    assert found.text == expected.text
    assert found.features["A"] == pytest.approx(expected.features["A"], abs=2e-3)


def test_a_phrase_without_links_gets_a_warning(decoder, toy, random_model, caplog):
    random_model(name="any.bin")
    ini = toy(("||| 0-2 1-0", "|||"))
    with Translator(ini, engine="moses", decoder=decoder) as moses:
        theirs, ours = (engine.n_best("s1 s2", 1)[0] for engine in (moses, Translator(ini)))
    assert theirs.score == pytest.approx(ours.score, abs=1e-3)
    assert "'t3 t4 t5' has no word alignment" in caplog.text


@pytest.mark.parametrize(
    ("setting", "line"),
    [
        ("", "s1|X s2|Y"),
        ("", '<seg id="7">s1 s2</seg>'),
        ("[start-translation-id]\n1", "s1 s2"),
        ("[report-segmentation]\ntrue", "s1 s2"),
        ("[labeled-n-best-list]\nfalse", "s1 s2"),
    ],
)
def test_markup_and_display_settings_change_nothing(decoder, toy, random_model, setting, line):
    random_model(name="any.bin")
    with Translator(toy(), engine="moses", decoder=decoder) as moses:
        expected = moses.n_best("s1 s2", 3)
    ini = toy(("[mapping]", f"{setting}\n[mapping]"))
    with Translator(ini, engine="moses", decoder=decoder) as moses:
        assert list(moses.n_best_lines([line], 3)) == [expected]


def test_a_system_runs_exported_and_as_an_engine(decoder, system, tmp_path, toy_pairs):
    lines = [*(german for german, _ in toy_pairs(30, 5)), "", "a|b <s> [x]", "w " * 250]
    lines += ["Die <b>rote</b> Katze hat 2,5 mg.", "Die (rote) Katze hat %d gesehen."]
    with Translator(system, engine="moses", decoder=decoder) as moses:
        assert list(moses.translate_lines(lines)) == list(Translator(system).translate_lines(lines))
        assert "(%d)" in moses.translate("Die %s hat die Uhr (%d) gesehen.")
    export_system(system, tmp_path / "out")
    runs = [(decoder, tmp_path / "out")]
    stock = Path(os.environ["MOSES_ROOT"], "bin/moses")
    if b"BilingualNPLM" in stock.read_bytes():
        export_system(system, tmp_path / "stock", stock=True)
        runs.append((stock, tmp_path / "stock"))
    for program, folder in runs:
        done = run(program, folder / "moses.ini", "die Katze hat die Uhr gekauft .\n")
        assert done.stdout.startswith("0 ||| the cat has bought the clock .")


def test_tuning_improves_a_moses_ini(decoder, golden, tmp_path, caplog):
    (tmp_path / "dev.de").write_text((golden / "input.de").read_text())
    (tmp_path / "dev.en").write_text((golden / "reference.en").read_text())
    ini = tmp_path / "start.ini"
    start = IniFile(golden / "moses.ini").retuned({"WordPenalty0": [1]})
    ini.write_text(f"{start}[search-algorithm]\n1\n[cube-pruning-pop-limit]\n50\n")
    options = {"source": "de", "target": "en", "engine": "moses", "decoder": decoder}
    with caplog.at_level("INFO"):
        tune(ini, dev=tmp_path / "dev", out=tmp_path / "tuned.ini", iterations=3, **options)
    after, before = map(float, re.search(r"BLEU (\S+); it was (\S+)", caplog.text).groups())
    assert after > before + 1


def test_wrong_flags_fail_the_trial(tmp_path, monkeypatch):
    monkeypatch.setenv("CXXFLAGS", "-UMAX_NUM_FACTORS -DMAX_NUM_FACTORS=9")
    with pytest.raises(InputError, match="failed its trial"):
        build_decoder(os.environ["MOSES_ROOT"], tmp_path / "decoder")
    assert not (tmp_path / "decoder").exists()
