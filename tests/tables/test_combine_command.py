import re

import pytest

from hybrid_mt import InputError
from hybrid_mt.tables import combine_tables

LINE = "a ||| x ||| 0.5 0.5 0.5 0.5 ||| 0-0 ||| 2 2 1\n"
OTHER = "b ||| x ||| 0.5 0.5 1 1 ||| 0-0 ||| 2 1 1\n"
MSD = "a ||| x ||| 0.6 0.2 0.2 0.6 0.2 0.2\n"
REORDERING = "reordering-table.wbe-msd-bidirectional-fe"
FILES = {
    "phrase-table": LINE + OTHER,
    "lex.counts.e2f": "a x 1 2\nb x 1 2\n",
    "lex.counts.f2e": "x a 1 2\nx b 1 1\n",
    REORDERING: MSD,
}


@pytest.fixture
def models(tmp_path):
    folders = [tmp_path / "one", tmp_path / "two"]
    for folder in folders:
        folder.mkdir()
        for name, text in FILES.items():
            (folder / name).write_text(text)
    return folders


def test_fitting_from_the_command_line(cli, cli_error, models, tmp_path, write_corpus):
    (models[0] / "phrase-table").write_text(LINE)
    (models[1] / "phrase-table").write_text(OTHER)
    (models[1] / REORDERING).write_text(MSD.replace("a", "b"))
    write_corpus(tmp_path, [("a", "x", "0-0")] * 3 + [("b", "x", "0-0")])
    command = ["tables", "combine", *models, "--method", "interpolation", "--out", "-"]
    dev = ["--dev", tmp_path / "corpus", "--dev-alignment", tmp_path / "corpus.links"]
    done = cli(*command, *dev, "-s", "de", "-t", "en", "--reordering-out", tmp_path / "msd")
    assert "Weights: 0.75,0.25\n" in done.stderr
    assert done.stdout.splitlines() == [
        "a ||| x ||| 0.375 0.375 0.375 0.375 ||| 0-0 ||| 2 2 1 ||| |||",
        "b ||| x ||| 0.125 0.125 0.25 0.25 ||| 0-0 ||| 2 1 1 ||| |||",
    ]
    assert (tmp_path / "msd").read_text() == MSD + MSD.replace("a", "b")
    assert "-s and -t go together" in cli_error(*command, *dev)
    assert "numbers such as 0.8,0.2" in cli_error(*command, "--weights", "a,b")


def test_the_encoding_is_that_of_the_dev_set_alone(models, tmp_path):
    (models[0] / "phrase-table").write_text(LINE.replace("a", "ä"))
    (tmp_path / "extract").write_text("ä ||| x ||| 0-0\n", encoding="latin-1")
    options = {"method": "interpolation", "dev": tmp_path / "extract", "encoding": "latin-1"}
    assert combine_tables(models, tmp_path / "out", **options).weights[0][0] > 0.99
    assert "\nä ||| x" in (tmp_path / "out").read_text()


def test_a_table_from_standard_input(cli, models):
    command = ["tables", "combine", "-", models[0], "--method", "back-off", "--out", "-"]
    done = cli(*command, stdin="b ||| x ||| 1 1 1 1")
    assert done.stdout == LINE.replace("\n", " ||| |||\n") + "b ||| x ||| 1 1 1 1 ||| ||| ||| |||\n"


def test_extra_scores_are_interpolated(models, tmp_path, read_table):
    for model, extra in zip(models, ["2.718", "1"], strict=True):
        (model / "phrase-table").write_text(LINE.replace("0.5 |||", f"0.5 {extra} |||"))
    combine_tables(models, tmp_path / "out", method="instance-weighting", weights=[3, 1])
    assert read_table(tmp_path / "out")["a", "x"][0] == [0.5, 0.5, 0.5, 0.5, 2.2885]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("phrase-table", LINE + "b ||| x\n", "two/phrase-table, line 2: expected 'source"),
        ("phrase-table", "\na ||| x ||| 1 1 1\n", "line 2: expected 4 scores as in "),
        ("phrase-table", "a ||| x ||| 1 1 1 1 ||| 0-0\n", "line 1: the counts are missing"),
        ("phrase-table", LINE.replace("0-0", ""), "line 1: the word links are missing"),
        ("phrase-table", LINE.replace("2 2 1", "0 2 1"), "line 1: a phrase that is in the"),
        ("phrase-table", LINE.replace("2 2 1", "2 2"), "line 1: the pair's count is missing"),
        ("phrase-table", LINE + OTHER + LINE, "line 3: the pair 'a ||| x' is already on line 1"),
        ("phrase-table", LINE + "c" + LINE, "line 2: lex.counts.e2f lacks a count for word 1"),
        ("phrase-table", "", "two/phrase-table: the table is empty"),
        ("phrase-table", None, "two: this folder holds no phrase-table"),
        ("lex.counts.f2e", None, "two/phrase-table: there is no lex.counts.f2e beside it"),
        ("lex.counts.f2e", "x a 0.5\n", "two/lex.counts.f2e, line 1: expected two words"),
        ("lex.counts.f2e", "x a 3 2\n", "line 1: the counts must be positive"),
        ("lex.counts.e2f", "a x 1 2\na x 1 2\n", "line 2: these two words are on an earlier"),
        (REORDERING, MSD * 2, f"two/{REORDERING}, line 2: the pair 'a ||| x' is already"),
        (REORDERING, "c" + MSD, f"two/{REORDERING}: only 0 of its 1 pairs are in "),
        ("phrase-table", "hybrid-mt\0\0", "two/phrase-table, line 1: this is a stored model"),
        ("phrase-table", "a ||| x ||| 1\x1b\0\n", "line 1: '1\\x1b\\x00' is not a number"),
        (REORDERING, None, f"there is no {REORDERING} beside it"),
    ],
)
def test_a_bad_file_leaves_the_earlier_output(name, text, message, models, tmp_path):
    (models[1] / name).unlink()
    if text is not None:
        (models[1] / name).write_text(text)
    (tmp_path / "out").write_text("earlier")
    with pytest.raises(InputError, match=re.escape(message)):
        combine_tables(
            models,
            tmp_path / "out",
            method="repeat",
            good_turing=True,
            reordering_out=tmp_path / "msd",
            overwrite=True,
        )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["one", "out", "two"]
    assert (tmp_path / "out").read_text() == "earlier"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [1, 2, 3]}, "expected 2 weights, one for each table, found 3"),
        ({"weights": [[1, 2]] * 3}, "one for each of the 4 scores, found 3"),
        ({"weights": [1, float("nan")]}, "a weight must be from"),
        ({"weights": [1, 0]}, "a weight must be from"),
        ({"weights": [1, [2]]}, "the weights must be numbers"),
        ({"weights": [1, 2], "dev": "extract"}, "either weights or a dev set"),
        ({"method": "fill-up", "weights": [1, 2]}, "`weights` is for interpolation, modified-"),
        ({"method": "repeat", "dev": "extract"}, "a dev set is for"),
        ({"method": "repeat", "repeats": 0}, "the number of repeats must be"),
        ({"method": "average"}, "unknown method 'average'"),
        ({"memory_mb": 0}, "the memory budget"),
        ({"dev": "extract"}, "extract: no table gives any of these phrase pairs"),
        ({"dev": "one/lex.counts.e2f"}, "lex.counts.e2f, line 1: expected 'source ||| target'"),
        ({"reordering": ["extract"], "reordering_out": "msd"}, "expected 2 reordering tables"),
        ({"reordering": ["extract"] * 2}, "`reordering` needs `reordering_out`"),
        ({"reordering_out": "out"}, "the two tables need different names"),
        ({"out": "two/phrase-table", "overwrite": True}, "would replace an input"),
        ({"out": "extract"}, "already exists"),
        ({"tables": ["one", "three"]}, "three: no such file or folder"),
        ({"tables": []}, "there are no tables"),
        ({"tables": ["one", f"one/{REORDERING}"], "method": "repeat"}, "cannot belong to both"),
        (
            {"tables": ["one"] * 7, "method": "indicators", "domain_features": "subset"},
            "at most 6 tables",
        ),
    ],
)
def test_bad_settings(options, message, models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "extract").write_text("c ||| z ||| 0-0\n")
    with pytest.raises(InputError, match=re.escape(message)):
        combine_tables(**{"tables": models, "out": "out", "method": "interpolation", **options})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["extract", "one", "two"]
