import gzip
from collections import Counter

import pytest

from hybrid_mt.corpus.formats import corpus_files, read_corpus
from hybrid_mt.corpus.token_limits import rejection
from hybrid_mt.errors import InputError


@pytest.fixture
def prefix(tmp_path):
    (tmp_path / "train.de").write_text("a\n\nb\nc\n")
    (tmp_path / "train.en.gz").write_bytes(gzip.compress("x\ny\nz\n\xa0\n".encode()))
    return tmp_path / "train"


def test_pairs_with_an_empty_side_are_counted_and_later_ones_stay_aligned(prefix):
    skipped = Counter()
    assert list(read_corpus(prefix, "de", "en", skipped=skipped)) == [("a", "x"), ("b", "z")]
    assert skipped == {"empty": 2}


def test_files_come_source_first(prefix):
    assert [path.name for path in corpus_files(prefix, "en", "de")] == ["train.en.gz", "train.de"]


@pytest.mark.parametrize("languages", [("de", "en"), ("en", "de")])
def test_unequal_line_counts_name_both_files_and_counts(prefix, languages):
    prefix.with_suffix(".de").write_text("a\n")
    expected = r"train.en.gz, line 2: (?=.*train.de has 1)(?=.*train.en.gz has 4)"
    with pytest.raises(InputError, match=expected):
        list(read_corpus(prefix, *languages))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("train.de", "one side of a corpus; give the prefix of both files, .*train$"),
        ("train.en.gz", "one side of a corpus; give the prefix of both files, .*train$"),
        ("memory.ods", "cannot be read; give a .tsv, .* file, or the prefix"),
        ("absent", "absent.de: no such file"),
        ("absent.po", "absent.po: no such file"),
    ],
)
def test_a_wrong_argument_gets_advice(prefix, name, message):
    prefix.with_name("memory.ods").write_text("<tmx/>")
    prefix.with_name("memory.ods.bak").write_text("<tmx/>")
    with pytest.raises(InputError, match=message):
        corpus_files(prefix.with_name(name), "de", "en")


def test_a_missing_or_doubled_side_is_an_error(prefix):
    with pytest.raises(InputError, match=r"train\.fr: no such file"):
        corpus_files(prefix, "de", "fr")
    with pytest.raises(InputError, match="both 'de'"):
        corpus_files(prefix, "de", "de")
    prefix.with_suffix(".en").touch()
    with pytest.raises(InputError, match="keep one"):
        corpus_files(prefix, "de", "en")


@pytest.mark.parametrize(
    ("lengths", "reason"),
    [
        ((80, 80), None),
        ((1, 9), None),
        ((0, 3), "empty"),
        ((81, 80), "over 80 tokens"),
        ((1, 10), "length ratio over 9"),
    ],
)
def test_cleaning_limits(lengths, reason):
    assert rejection(*lengths) == rejection(*reversed(lengths)) == reason
