"""Against what train-model.perl made of the same corpus and alignment."""

import gzip

import pytest

from hybrid_mt.corpus.indexed import read_aligned
from hybrid_mt.tables import build_tables, compile_table, export_table
from hybrid_mt.tables.building import build_binary_table

REORDERING = "reordering-table.wbe-msd-bidirectional-fe.gz"


@pytest.fixture(scope="module")
def corpus(golden):
    return [
        golden / f"{name}.gz" for name in ("corpus.de", "corpus.en", "align.grow-diag-final-and")
    ]


@pytest.fixture(scope="module")
def built(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    build_tables(*corpus, folder, threads=2)
    return folder


def unpacked(path):
    return gzip.decompress(path.read_bytes())


def test_plain_phrase_table(corpus, golden, tmp_path, read_table, assert_same_table):
    build_tables(*corpus, tmp_path, good_turing=False)
    name = "phrase-table.gz"
    assert_same_table(read_table(tmp_path / name), read_table(golden / name))


def test_good_turing_phrase_table(built, golden, read_table, assert_same_table):
    expected = read_table(golden / "phrase-table.good-turing.gz")
    assert_same_table(read_table(built / "phrase-table.gz"), expected)


@pytest.mark.parametrize("name", ["lex.f2e", "lex.e2f", "lex.counts.f2e", "lex.counts.e2f"])
def test_lexical_tables_are_identical(built, golden, name):
    assert (built / name).read_bytes() == unpacked(golden / f"{name}.gz")


def test_reordering_table_is_identical(built, golden):
    assert unpacked(built / REORDERING) == unpacked(golden / REORDERING)


def test_table_built_without_text(corpus, golden, tmp_path, read_table, assert_same_table):
    build_binary_table(read_aligned(*corpus), tmp_path / "table")
    export_table(tmp_path / "table", tmp_path / "phrases", tmp_path / "reordering")
    expected = read_table(golden / "phrase-table.good-turing.gz")
    assert_same_table(read_table(tmp_path / "phrases"), expected)
    assert_same_table(read_table(tmp_path / "reordering"), read_table(golden / REORDERING))


def test_moses_tables_survive_storing(golden, tmp_path, read_table, assert_same_table):
    compile_table(golden / "phrase-table.gz", golden / REORDERING, tmp_path / "table")
    export_table(tmp_path / "table", tmp_path / "phrase-table.gz", tmp_path / REORDERING)
    for name in ("phrase-table.gz", REORDERING):
        assert_same_table(read_table(tmp_path / name), read_table(golden / name))
