import pytest

CORPUS = [("das haus", "the house", "0-0 1-1"), ("", "lost", ""), ("||| [a]", "<s>", "0-0 1-0")]


def build_arguments(folder):
    corpus = [folder / "corpus", "-s", "de", "-t", "en", "--alignment", folder / "corpus.links"]
    return ["tables", "build", *corpus, "--out", folder / "out"]


def test_build_compile_export(cli, cli_error, tmp_path, write_corpus):
    write_corpus(tmp_path, CORPUS)
    built = cli(*build_arguments(tmp_path), "--no-good-turing")
    assert "4 phrase pairs from 2 sentence pairs; skipped 1 with an empty side" in built.stderr
    assert "lost" not in (tmp_path / "out/lex.f2e").read_text()
    assert "already exists" in cli_error(*build_arguments(tmp_path))

    phrases = tmp_path / "out/phrase-table.gz"
    reordering = tmp_path / "out/reordering-table.wbe-msd-bidirectional-fe.gz"
    table = tmp_path / "table"
    cli("tables", "compile", phrases, "--reordering", reordering, "--out", table)
    exported = cli("tables", "export", table, "--out", "-", "--reordering", tmp_path / "msd")
    assert exported.stdout.splitlines() == [
        "&#124;&#124;&#124; &#91;a&#93; ||| &lt;s&gt; ||| 1 0.25 1 1 ||| 0-0 1-0 ||| 1 1 1 ||| |||",
        "das haus ||| the house ||| 1 1 1 1 ||| 0-0 1-1 ||| 1 1 1 ||| |||",
        "das ||| the ||| 1 1 1 1 ||| 0-0 ||| 1 1 1 ||| |||",
        "haus ||| house ||| 1 1 1 1 ||| 0-0 ||| 1 1 1 ||| |||",
    ]
    assert "haus ||| house ||| 0.6 0.2 0.2 0.6 0.2 0.2\n" in (tmp_path / "msd").read_text()


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ([("a b", "x", "0-0 2-1")], [], "corpus.links, line 1: link 2-1 lies outside"),
        ([("a", "x\ny", "0-0")], [], "unequal line counts"),
        ([("a", "x", "")], [], "the table would be empty"),
        ([], [], "the table would be empty"),
        (CORPUS, ["--max-phrase-length", 256], "from 1 to 255, not 256"),
    ],
)
def test_bad_input_leaves_no_output(corpus, options, message, cli_error, tmp_path, write_corpus):
    inputs = write_corpus(tmp_path, corpus)
    assert message in cli_error(*build_arguments(tmp_path), *options)
    assert sorted(tmp_path.iterdir()) == inputs
