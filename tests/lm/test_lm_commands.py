import pytest


def test_train_compile_export_and_score(cli, cli_error, tmp_path, zipf_text, read_arpa):
    text, arpa, stored = tmp_path / "text", tmp_path / "model.arpa.gz", tmp_path / "model.bin"
    text.write_text(zipf_text(200))
    cli("lm", "train", text, "--out", arpa, "--order", 3)
    cli("lm", "compile", arpa, "--out", stored)
    cli("lm", "export", stored, "--out", tmp_path / "exported")
    ngrams = read_arpa(arpa)
    assert read_arpa(tmp_path / "exported") == ngrams
    assert max(map(len, ngrams)) == 3

    done = cli("lm", "score", stored, stdin="w1 unseen\n\n")
    rows = [line.split("\t") for line in done.stdout.splitlines()]
    assert [row[1:] for row in rows] == [["3", "1"], ["1", "0"]]
    assert float(rows[1][0]) == pytest.approx(ngrams["<s>", "</s>"][0], abs=1e-5)
    perplexity = 10 ** (-sum(float(row[0]) for row in rows) / 4)
    assert f"Perplexity {perplexity:.2f} over 4 tokens, 1 of them unknown" in done.stderr

    assert "already exists" in cli_error("lm", "train", text, "--out", arpa)


def test_a_missing_model_is_named(cli_error, tmp_path):
    assert "absent.arpa: No such file" in cli_error("lm", "score", tmp_path / "absent.arpa")
