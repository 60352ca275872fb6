import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybrid_mt import InputError
from hybrid_mt.nmt.batches import by_length
from hybrid_mt.nmt.masking import SYMBOLS, Masked
from hybrid_mt.nmt.subwords import FIRST_SYMBOL, Subwords

TOKENS = ["%s", "%d", "%1", "{name}", "<b>", "</b>", "https://a.example/b", "&amp;", "\u2581"]
TOKENS += [SYMBOLS[0], "Haus", "été", "日本", "a\u00a0b", "42,", *(f"{{n{i}}}" for i in range(10))]


@pytest.fixture(scope="module")
def subwords():
    return Subwords.learn(["the cat sat, and the dog ran.", "le chat est assis"] * 5, 400)


@given(st.lists(st.sampled_from(TOKENS), max_size=30).map(" ".join))
def test_a_copied_line_comes_back_as_it_was(subwords, line):
    masked = Masked.of(line)
    ids = subwords.encode(masked.text)
    assert masked.restore(subwords.decode(ids)) == line
    symbols = [id_ for id_ in ids if FIRST_SYMBOL <= id_ < FIRST_SYMBOL + len(SYMBOLS)]
    assert len(symbols) == sum(map(len, masked.hidden.values()))


def test_named_placeholders_may_move_and_those_that_take_turns_may_not():
    masked = Masked.of("%s of %d: {a} in <b>{b}</b>")
    translation = masked.mask_translation("</b>{b}<b> hat {a}, %d von %s")
    assert masked.restore(translation) == "<b>{b}</b> hat {a}, %s von %d"


def test_a_token_that_is_left_out_stays_out_and_an_extra_one_goes():
    masked = Masked.of("Open %s in {app}")
    assert masked.restore(f"Ouvrir {SYMBOLS[0]}{SYMBOLS[0]}{SYMBOLS[1]}") == "Ouvrir %s"


def test_a_long_line_is_cut_after_a_sentence_and_loses_nothing(subwords):
    ids = subwords.encode("the cat sat, and the dog ran. " * 9)
    pieces = list(subwords.cut(ids, 25))
    assert [id_ for piece in pieces for id_ in piece] == ids
    assert all(len(piece) <= 25 and subwords.decode(piece).endswith(".") for piece in pieces)
    assert max(map(len, subwords.cut(subwords.encode("x" * 100), 25))) == 25


def test_a_vocabulary_too_small_for_the_alphabet_is_refused():
    with pytest.raises(InputError, match="cannot hold the text's characters"):
        Subwords.learn(["".join(map(chr, range(0x4E00, 0x4F00)))], 300)


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(1, 40)), min_size=1, max_size=60))
def test_batches_hold_every_pair_once_within_their_limits(sizes):
    lengths = np.array(sizes)
    batches = list(by_length(lengths, 100, 6, np.random.default_rng(0)))
    assert sorted(np.concatenate(batches)) == list(range(len(sizes)))
    assert all(len(rows) <= 6 and len(rows) * (lengths[rows].max() + 1) <= 100 for rows in batches)
