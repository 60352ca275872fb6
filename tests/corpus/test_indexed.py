import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybrid_mt.corpus.indexed import read_aligned, read_indexed
from hybrid_mt.errors import InputError

SPACES = [c for c in map(chr, range(sys.maxunicode + 1)) if c.isspace() and c != "\n"]
# Bars, brackets and markers are stored escaped, which would hide the comparison.
LETTERS = st.characters(codec="utf-8", exclude_characters="\n\0\ufeff|[]<")


def counts(text):
    return dict(zip(text.words(), text.word_counts(), strict=True))


def aligned(folder, source, target, links):
    paths = [folder / name for name in ("source", "target", "links")]
    for path, text in zip(paths, (source, target, links), strict=True):
        path.write_bytes(text.encode())
    return read_aligned(*paths)


@given(st.text(st.sampled_from(SPACES) | LETTERS))
def test_cpp_and_python_agree_on_token_positions(tmp_path_factory, line):
    folder = tmp_path_factory.getbasetemp()
    words = ["a", *line.split()]
    corpus = aligned(folder, f"a {line}\n", "x\n", f"{len(words) - 1}-0\n")
    assert {w: n for w, n in counts(corpus.source).items() if n} == Counter(words)
    with pytest.raises(InputError):
        aligned(folder, f"a {line}\n", "x\n", f"{len(words)}-0\n")


def test_cpp_and_python_agree_on_every_character(tmp_path):
    codes = [code for code in range(0x10000) if not 0xD800 <= code < 0xE000]
    text = "first line\n" + "".join(f"a{chr(code)}b\n" for code in codes)
    (tmp_path / "text").write_bytes(text.encode())
    indexed = read_indexed(tmp_path / "text")
    assert (len(indexed), indexed.token_count) == (text.count("\n"), len(text.split()))


def test_markers_and_bars_are_ordinary_words(tmp_path):
    (tmp_path / "text").write_text("<s> ||| [ok]\n")
    seen = {word for word, count in counts(read_indexed(tmp_path / "text")).items() if count}
    assert seen == {"&lt;s&gt;", "&#124;&#124;&#124;", "&#91;ok&#93;"}


def test_an_invalid_byte_reaches_the_caller_through_cpp(tmp_path):
    (tmp_path / "text").write_bytes(b"tea\ncaf\xe9\n")
    with pytest.raises(InputError, match="text, line 2: byte 0xe9"):
        read_indexed(tmp_path / "text")


def test_a_link_outside_the_sentence_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"links, line 1: .*2-1"):
        aligned(tmp_path, "a b\n", "x\n", "0-0 2-1\n")


def test_unequal_line_counts_are_an_error(tmp_path):
    with pytest.raises(InputError) as raised:
        aligned(tmp_path, "a\nb\n", "x\n", "0-0\n0-0\n")
    assert all(str(tmp_path / name) in str(raised.value) for name in ("source", "target"))
