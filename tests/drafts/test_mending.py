import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybrid_mt import _native
from hybrid_mt.decoding.drafts.loops import without_loops
from hybrid_mt.decoding.drafts.mending import Mender
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.folder import read_system
from hybrid_mt.text.number_classes import NumberClasses
from hybrid_mt.training.dev_text import tokenising_of


@given(st.integers(0, 6), st.integers(1, 8), st.integers(3, 12), st.integers(0, 6))
def test_a_loop_is_said_once(before, period, times, after):
    words = list(map(str, range(before + period + after)))
    start, loop, end = words[:before], words[before : before + period], words[before + period :]
    assert without_loops(start + loop * times + end, ["a", "b"]) == words


def test_repeats_that_may_be_meant_stay():
    assert without_loops(words := ["nous", "nous", "levons"], ["we", "rise"]) == words
    assert without_loops(words := ["non"] * 3, ["no"] * 3) == words


@pytest.mark.parametrize(
    ("source", "draft", "expected"),
    [
        ("2.5 mg in 2010", "en 2010 , 2,5 mg", "en 81888 , 82888 mg"),
        ("10,000 men", "10 000 hommes", "88888 hommes"),
        ("25 mg in 2010", "52 mg en 2010", "? mg en 81888"),
        ("5 mg for 3 days", "3 jours , 5 mg", None),
        ("the 1960s", "les années 1960", "les années 1960"),
        ("some days", "3 jours", "? jours"),
    ],
)
def test_only_the_sources_numbers_in_its_order_are_followed(source, draft, expected):
    assert NumberClasses(["en", "fr"]).applied_to_draft(source, draft, "?") == expected


def test_a_hole_takes_the_letter_that_makes_a_known_word(french_system):
    system = read_system(french_system)
    with tokenising_of(system) as how:
        mender = Mender(how, Engine(system.decoder).language_models)
        filled = mender.filled(
            "\ufffdcran, fen\ufffdtre, c\ufffdur, Isra\ufffdl", "in Israel", "œêÉë"
        )
        assert filled == "Écran, fenêtre, c\ufffdur, Israel"
        assert mender.tokens("l’ outil c\ufffdur", "x", "'") == "l&apos; outil \ufffd"
        assert mender.apostrophe_for("Ouvrir l’outil.") == "'"


@given(st.lists(st.sampled_from(["open", "the", "blue", "window", ".", "zebra"]), max_size=10))
def test_familiarity_is_the_mean_length_of_the_known_phrases(french_system, words):
    system = read_system(french_system)
    table = _native.PhraseTable(system.decoder.table)
    # With a price on each phrase, a known one is translated in one piece.
    features = [_native.phrase_penalty_feature(), _native.unknown_word_feature()]
    settings = _native.SearchSettings(20, 0, 1, 20, False)
    decoder = _native.Decoder(table, features, [-1, 1], settings, None)

    def is_known(begin, end):
        (best,) = decoder.decode(" ".join(words[begin:end]), 1)
        return len(best.segments) == 1 and not best.unknown

    size = len(words)
    spans = [(a, b) for a in range(size) for b in range(a + 1, size + 1) if is_known(a, b)]
    lengths = [max((b - a for a, b in spans if a <= at < b), default=0) for at in range(size)]
    expected = sum(lengths) / size / min(size, 7) if words else 1
    assert _native.familiarity(table, words) == pytest.approx(expected)
