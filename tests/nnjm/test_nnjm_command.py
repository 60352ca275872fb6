import subprocess
import sys

import numpy as np
import pytest


def test_train_examples_and_score_work_together(cli, cipher, tmp_path):
    links, model = cipher(300).links, tmp_path / "model"
    corpus = [tmp_path / "corpus", "-s", "de", "-t", "en", "--alignment", links]
    sizes = ["--embedding", 8, "--hidden", 16, "--epochs", 2, "--batch", 50, "--threads", 1]
    dev = ["--dev", tmp_path / "dev", "--dev-alignment", cipher(20, "dev").links]
    assert "dev perplexity" in cli("nnjm", "train", *corpus, *dev, *sizes, "--out", model).stderr
    ngrams = cli("nnjm", "examples", *corpus).stdout
    scores = cli("nnjm", "score", model, stdin=ngrams).stdout.split()
    totals = cli("nnjm", "score", model, "--corpus", *corpus)
    assert (len(scores), len(totals.stdout.split())) == (ngrams.count("\n"), 300)
    assert sum(map(float, totals.stdout.split())) == pytest.approx(
        sum(map(float, scores)), abs=0.01
    )
    assert f"over {len(scores)} n-grams" in totals.stderr


def test_nplm_text_is_scored_directly_or_imported(cli, golden, tmp_path):
    folder = golden / "nnjm"
    nplm = [folder / "model.nplm"]
    nplm += ["--source-vocab", folder / "vocab.source", "--target-vocab", folder / "vocab.target"]
    query = ["-i", folder / "ngrams-1000.txt.gz", "--normalise"]
    direct = cli("nnjm", "score", *nplm, *query).stdout
    expected = np.loadtxt(folder / "ngrams-1000.scores")[:, 1]
    np.testing.assert_allclose(np.array(direct.split(), dtype=float), expected, atol=1e-4)
    cli("nnjm", "import", *nplm, "--out", tmp_path / "model")
    assert cli("nnjm", "score", tmp_path / "model", *query).stdout == direct


def test_scoring_answers_an_open_pipe_without_torch_or_numpy(random_model, pytestconfig):
    program = (
        "import sys; sys.modules.update(torch=None, numpy=None);"
        "from hybrid_mt.cli import main; main()"
    )
    command = [sys.executable, "-c", program, "nnjm", "score", random_model()[1], "--normalise"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, **pipes) as process:
        process.stdin.write(b"word " * 14 + b"\n")
        process.stdin.flush()
        assert float(process.stdout.readline()) < 0
    assert process.returncode == 0


def test_options_that_go_together(cli_error, tmp_path):
    assert "go together" in cli_error("nnjm", "score", "model", "--corpus", "corpus")
    assert "needs both" in cli_error("nnjm", "score", "model", "--source-vocab", "words")


def test_adapt_and_export_work_together(cli, cipher, random_model, tmp_path):
    models = [random_model(hidden=8, name=name, rare=[30])[1] for name in ("in", "out")]
    text = ["-s", "de", "-t", "en", "--in-domain", tmp_path / "corpus"]
    text += ["--alignment", cipher(200).links, "--threads", 1]
    fused = tmp_path / "fused"
    options = ["--method", "nfm-1", "--epochs", 3, "--learning-rate", 0.01, "--out", fused]
    assert "Joint model, epoch 3: training" in cli("nnjm", "adapt", *models, *text, *options).stderr
    words = ["--source-vocab", tmp_path / "source", "--target-vocab", tmp_path / "target"]
    cli("nnjm", "export", fused, *words, "--out", tmp_path / "fused.nplm.gz")
    ngrams = "".join(f"s1 s30 s99 s2 s3 s4 s5 s6 s7 <s> t1 t30 t99 t{n}\n" for n in (2, 30, 99))
    ours, exported = (
        np.array(cli("nnjm", "score", *model, stdin=ngrams).stdout.split(), dtype=float)
        for model in ([fused], [tmp_path / "fused.nplm.gz", *words])
    )
    assert len(set(ours)) == 3
    np.testing.assert_allclose(ours, exported, atol=1e-4)


def test_adapts_options_that_go_together(cli_error):
    adapt = ["nnjm", "adapt", "model", "-s", "de", "-t", "en", "--method", "ndam-v1", "--out", "x"]
    assert "--in-domain and --alignment go" in cli_error(*adapt, "--in-domain", "corpus")
    assert "one --out-domain-alignment" in cli_error(*adapt, "--out-domain", "corpus")
    assert "--fusion-start has no effect on ndam-v1" in cli_error(*adapt, "--fusion-start", "sum")
