import gzip
import json
import logging
import shutil
import subprocess
import sys

import pytest

import hybrid_mt
from hybrid_mt import InputError, Translator
from hybrid_mt.decoding.folder import write_system
from hybrid_mt.nnjm import JointModelSettings

QUICK = {"nnjm": "none", "tuning_iterations": 1}
COMMAND = ["train", "-s", "de", "-t", "en", "--nnjm", "none", "--tuning-iterations", "1"]


def manifest(system):
    return json.loads((system / "system.json").read_text())


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_a_trained_system_translates_new_sentences(system, toy_pairs):
    sources, references = zip(*toy_pairs(50, seed=99), strict=True)
    outputs = Translator(system).translate_lines(sources)
    assert sum(map(str.__eq__, outputs, references)) >= 48
    assert [path.name for path in system.parent.iterdir()] == ["system"]
    assert "joint-model" in [feature["kind"] for feature in manifest(system)["features"]]


def test_no_copy_of_a_held_out_sentence_is_trained_on(corpus, tmp_path):
    hybrid_mt.train(
        "de",
        "en",
        in_domain=corpus,
        out_domain=corpus,
        out=tmp_path / "s",
        work_dir=tmp_path / "w",
        **QUICK,
    )
    dev, *training = (
        set(next(tmp_path.glob(f"w/text-*/{part}.source")).read_text().splitlines())
        for part in ("dev", "in-domain", "out-domain")
    )
    assert len(dev) > 50
    assert all(part and not part & dev for part in training)


def test_each_model_learns_from_the_data_that_its_option_names(
    corpus, tmp_path, toy_pairs, write_corpus, caplog
):
    other = write_corpus(
        tmp_path / "other", toy_pairs(200, 1, {"Wolke": "cloud", "Insel": "island"})
    )

    def scored(**methods):
        methods = dict.fromkeys(["nnjm", "tables", "lm"], "concatenation") | methods
        hybrid_mt.train(
            "de",
            "en",
            in_domain=corpus,
            out_domain=[other],
            out=tmp_path / "system",
            work_dir=tmp_path / "work",
            nnjm_settings=JointModelSettings(embedding=16, hidden=32, epochs=3),
            tuning_iterations=0,
            overwrite=True,
            **methods,
        )
        return Translator(tmp_path / "system").n_best("Die Wolke hat die Insel gesehen.", 1)[0]

    everything = scored()
    assert everything.text == "The cloud has seen the island."
    with caplog.at_level(logging.INFO, "hybrid_mt"):
        assert "Wolke" in scored(tables="in-domain").text
    assert "Aligning words: already done" in caplog.text
    assert "Training the joint model (concatenation): already done" in caplog.text
    assert scored(lm="in-domain").features["LM0"] < everything.features["LM0"]
    assert scored(nnjm="in-domain").features["NNJM0"] != everything.features["NNJM0"]
    assert "NNJM0" not in scored(nnjm="none").features


def test_a_killed_run_resumes_and_gives_the_same_system(corpus, tmp_path, cli):
    arguments = [*COMMAND, "--in-domain", str(corpus), "--out"]
    script = (
        "import os; from hybrid_mt import cli; from hybrid_mt.training import lm_stage\n"
        "lm_stage.train_lm = lambda *_, **__: os.kill(os.getpid(), 9); cli.main()"
    )
    killed = subprocess.run([sys.executable, "-c", script, *arguments, tmp_path / "broken"])
    assert killed.returncode == -9
    assert not (tmp_path / "broken").exists()

    resumed = cli(*arguments, tmp_path / "broken")
    assert "Building the tables: already done" in resumed.stderr
    cli(*arguments, tmp_path / "unbroken", "--threads", 1)
    assert contents(tmp_path / "broken") == contents(tmp_path / "unbroken")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "unbroken"]


def test_a_changed_corpus_is_not_taken_from_the_work_folder(tmp_path, toy_pairs, write_corpus):
    for cloud in ("cloud", "fog"):
        corpus = write_corpus(tmp_path / "c", toy_pairs(200, 1, {"Wolke": cloud, "Uhr": "clock"}))
        out = tmp_path / cloud
        hybrid_mt.train("de", "en", in_domain=corpus, out=out, work_dir=tmp_path / "w", **QUICK)
        assert cloud in Translator(out).translate("Die Wolke hat die Uhr gesehen.")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("bad.en", b"one\n", ["bad.de, line 2", "bad.en"]),
        ("bad.en", b"tea\ncaf\xe9\n", ["bad.en, line 2", "UTF-8"]),
        ("bad.en.gz", gzip.compress(b"one\ntwo\n")[:-9], ["bad.en.gz, line", "cut short"]),
        ("other.en", b"", ["bad.en", "no such file"]),
        ("bad.en", b"\n \n", ["bad", "no usable sentence pairs"]),
    ],
    ids=["unequal", "invalid", "cut off", "missing", "empty"],
)
def test_a_bad_corpus_gets_one_error_and_leaves_nothing(
    corpus, tmp_path, cli_error, name, content, expected
):
    (tmp_path / "bad.de").write_text("eins\nzwei\n")
    (tmp_path / name).write_bytes(content)
    message = cli_error(
        *COMMAND, "--in-domain", corpus, "--out-domain", tmp_path / "bad", "--out", tmp_path / "s"
    )
    assert all(part in message for part in expected), message
    assert {path.name for path in tmp_path.iterdir()} == {"bad.de", name}


def test_nothing_of_the_users_is_replaced_or_removed(corpus, system, tmp_path):
    for name in ("notes", "new.work"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match=r"thesis\.txt, which would be lost"):
        hybrid_mt.train("de", "en", in_domain=corpus, out=tmp_path / "notes", overwrite=True)
    with pytest.raises(InputError, match="`overwrite`"):
        hybrid_mt.train("de", "en", in_domain=corpus, out=system)
    annotated = shutil.copytree(system, tmp_path / "annotated")
    (annotated / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="would be lost"):
        hybrid_mt.tune(annotated, dev=corpus, out=annotated, overwrite=True)
    hybrid_mt.train("de", "en", in_domain=corpus, out=tmp_path / "new", **QUICK)
    assert len(list(tmp_path.glob("*/thesis.txt"))) == 3


def test_tokenised_text_is_warned_of_unless_marked(tmp_path, toy_pairs, write_corpus, cli):
    pairs = [(de[:-1] + " .", "it 's " + en[:-1] + " .") for de, en in toy_pairs(200, 2)]
    corpus = write_corpus(tmp_path / "tok", pairs)
    arguments = [*COMMAND, "--in-domain", corpus, "--lowercase", "--out"]
    assert "looks tokenised" in cli(*arguments, tmp_path / "unmarked").stderr
    assert "looks tokenised" not in cli(*arguments, tmp_path / "s", "--tokenised", corpus).stderr
    output = Translator(tmp_path / "s").translate("Die Katze hat die Uhr gesehen.")
    assert output == "it's the cat has seen the clock."
    with pytest.raises(InputError, match="must name one of the given corpora"):
        hybrid_mt.train("de", "en", in_domain=corpus, tokenised="other", out=tmp_path / "x")


def test_one_repeated_pair_and_an_overlong_one_still_train(tmp_path, write_corpus, cli):
    corpus = write_corpus(tmp_path / "c", [("w " * 5000, "v " * 5000)] + [("a b c", "x y z")] * 50)
    done = cli("train", "-s", "de", "-t", "en", "--in-domain", corpus, "--out", tmp_path / "s")
    assert "50 pairs (skipped" in done.stderr
    assert "weights stay untuned" in done.stderr and "no joint model" in done.stderr
    assert manifest(tmp_path / "s")["made"]["methods"]["nnjm"] == "none"
    assert Translator(tmp_path / "s").translate("a b c") == "x y z"


def test_a_po_catalogue_is_a_corpus(tmp_path, toy_pairs):
    entries = (f'msgid "{en}"\nmsgstr "{de}"\n\n' for de, en in dict(toy_pairs(300, 3)).items())
    (tmp_path / "de.po").write_text("".join(entries))
    hybrid_mt.train("en", "de", in_domain=tmp_path / "de.po", out=tmp_path / "s", **QUICK)
    output = Translator(tmp_path / "s").translate("The cat has seen the door.")
    assert output == "Die Katze hat die Tür gesehen."


@pytest.mark.skipif(not shutil.which("perl"), reason="mosestokenizer needs perl")
def test_the_system_remembers_its_tokenizer(corpus, tmp_path, cli, monkeypatch):
    cli(*COMMAND, "--in-domain", corpus, "--out", tmp_path / "s", "--tokenizer", "mosestokenizer")
    line = "Die Katze hat die Uhr gesehen.\n"
    assert cli("translate", tmp_path / "s", stdin=line).stdout == "The cat has seen the clock.\n"
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "perl" in cli("translate", tmp_path / "s", stdin=line, check=False).stderr.lower()


def test_tune_repairs_bad_weights_in_a_copy(system, tmp_path, toy_pairs, write_corpus, cli):
    spoiled = shutil.copytree(system, tmp_path / "spoiled")
    stored = manifest(spoiled)
    for feature in stored["features"]:
        if feature["kind"] == "distortion":
            feature["weights"] = [-3.0]  # Rewards jumps.
    (spoiled / "system.json").write_text(json.dumps(stored))
    before = contents(spoiled)
    dev = write_corpus(tmp_path / "dev", toy_pairs(100, 5))
    cli("tune", spoiled, "--dev", dev, "--out", tmp_path / "tuned")

    sources, references = zip(*toy_pairs(50, seed=99), strict=True)

    def right(folder):
        return sum(map(str.__eq__, Translator(folder).translate_lines(sources), references))

    assert right(spoiled) < 40 and right(tmp_path / "tuned") >= 48
    assert contents(spoiled) == before


def test_a_second_run_into_the_same_folder_is_told_at_once(
    corpus, tmp_path, cli_error, monkeypatch
):
    def meanwhile(*arguments):
        errors.append(cli_error(*COMMAND, "--in-domain", corpus, "--out", tmp_path / "s"))
        write_system(*arguments)

    errors = []
    monkeypatch.setattr("hybrid_mt.training.run.write_system", meanwhile)
    hybrid_mt.train("de", "en", in_domain=corpus, out=tmp_path / "s", **QUICK)
    assert "another run is making it" in errors[0]
    assert [path.name for path in tmp_path.iterdir()] == ["s"]
    assert Translator(tmp_path / "s").translate("die Katze") == "the cat"


def test_the_log_says_how_long_before_the_work_and_leaves_out_the_trivia(corpus, tmp_path, cli):
    log = cli(*COMMAND, "--in-domain", corpus, "--out", tmp_path / "s").stderr
    assert log.index("should take a minute or less") < log.index("Aligning words")
    assert "done in 0 s" not in log and "n-grams" not in log


def test_training_ends_with_its_choices_its_score_and_the_time_of_reused_stages_too(
    corpus, tmp_path, caplog
):
    options = {"in_domain": corpus, "work_dir": tmp_path / "work", **QUICK}
    first = hybrid_mt.train("de", "en", out=tmp_path / "first", **options)
    with caplog.at_level(logging.INFO, "hybrid_mt"):
        second = hybrid_mt.train("de", "en", out=tmp_path / "second", **options)
    assert first == second and first.seconds > 0
    assert first.dev_bleu == manifest(tmp_path / "first")["made"]["tuning"]["token_bleu_after"]
    assert caplog.messages[-2] == 'Methods: `nnjm="none"` `tables="in-domain"` `lm="in-domain"`'
    assert caplog.messages[-1].startswith(f"Dev BLEU: {first.dev_bleu:.2f}")
