import itertools

import pytest

from hybrid_mt import convert_corpus
from hybrid_mt.corpus.formats import read_corpus
from hybrid_mt.errors import InputError


def test_an_apostrophe_that_opens_a_quotation_is_text(tmp_path):
    (tmp_path / "a.csv").write_text("en,fr\n'-' is wrong,'--all' manque\n'=1+1,'- l'un\n")
    assert list(read_corpus(tmp_path / "a.csv", "en", "fr")) == [
        ("'-' is wrong", "'--all' manque"),
        ("=1+1", "- l'un"),
    ]


def test_any_mix_of_apostrophes_and_signs_is_written_safely_and_read_back(tmp_path):
    cells = ["".join(own) + "." for own in itertools.product("'= a", repeat=5) if own[0] != " "]
    for language in "en", "fr":
        (tmp_path / f"a.{language}").write_text("\n".join(cells))
    convert_corpus(tmp_path / "a", "en", "fr", out=tmp_path / "b.tsv")
    assert "\t=" not in (tmp_path / "b.tsv").read_text()
    assert [pair[1] for pair in read_corpus(tmp_path / "b.tsv", "en", "fr")] == cells


@pytest.mark.parametrize("header", ["EN,DE", "En,De", "DE,ES"])
def test_a_header_of_other_languages_is_no_pair(tmp_path, header):
    (tmp_path / "a.csv").write_text(f"{header}\nSave,Speichern\n")
    with pytest.raises(InputError, match="line 1: cannot tell which columns hold en and fr"):
        list(read_corpus(tmp_path / "a.csv", "en", "fr"))
