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
