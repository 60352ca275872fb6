"""Against the output of Moses's tmcombine.py and combine-ptables.pl."""

import pytest

from hybrid_mt.tables import combine_tables

WEIGHTS = "0.1,0.9;0.1,1;0.2,0.8;0.5,0.5"


@pytest.fixture(scope="module")
def tmcombine(golden):
    return golden.parent / "tmcombine"


def assert_close(table, expected):
    assert list(table) == list(expected)
    for pair, (scores, links, counts) in expected.items():
        assert table[pair][0] == pytest.approx(scores, rel=1e-4), pair
        assert table[pair][1] == links
        found = [float(count) for count in table[pair][2].split()]
        assert found == pytest.approx([float(count) for count in counts.split()], rel=1e-4)


@pytest.mark.parametrize(
    ("number", "models", "method", "weights"),
    [
        (2, ["model1", "model2"], "interpolation", WEIGHTS),
        (3, ["model1", "model2"], "instance-weighting", WEIGHTS),
        (4, ["model1/model/phrase-table"], "instance-weighting", "1"),
    ],
)
def test_given_weights(number, models, method, weights, tmcombine, cli, read_table, tmp_path):
    tables = [tmcombine / model for model in models]
    out = tmp_path / "out"
    cli("tables", "combine", *tables, "--method", method, "--weights", weights, "--out", out)
    assert_close(read_table(out), read_table(tmcombine / f"phrase-table_test{number}"))


def test_fitted_weights(tmcombine, read_table, tmp_path):
    result = combine_tables(
        [tmcombine / "model1", tmcombine / "model2"],
        tmp_path / "out",
        method="instance-weighting",
        dev=tmcombine / "extract",
    )
    reached = [1.353645, 1.784582, 0.826514, 0.715636]
    for ours, theirs in zip(result.cross_entropies, reached, strict=True):
        assert theirs - 2e-4 < ours <= theirs + 5e-7
    table, expected = read_table(tmp_path / "out"), read_table(tmcombine / "phrase-table_test5")
    assert list(table) == list(expected)
    for pair, (scores, *_) in expected.items():
        # The first score's cross-entropy is nearly flat, and tmcombine stops before its minimum.
        assert table[pair][0][1:] == pytest.approx(scores[1:], rel=1e-3)


def test_fill_up(golden, read_table, assert_same_table, tmp_path):
    tables = [golden / "fill-up/table1.gz", golden / "fill-up/table2.gz"]
    combine_tables(tables, tmp_path / "out.gz", method="fill-up")
    expected = read_table(golden / "fill-up/fill-up.gz")
    assert_same_table(read_table(tmp_path / "out.gz"), expected, relative=0)
