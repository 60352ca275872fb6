import unicodedata
from functools import cache

import pytest
import sacremoses
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from hybrid_mt.text import TextProcessor
from hybrid_mt.text.processor import is_protected

tokenizer = cache(sacremoses.MosesTokenizer)
detokenizer = cache(sacremoses.MosesDetokenizer)

PARTS = [*"  ..,,''-`\"$%?:()[]|&<>„“¿\t\xa0\x01", *"asSlé5²한", "Mr", "No", "z.B", "...", "Art"]
LINES = st.lists(st.sampled_from(PARTS), max_size=14).map("".join)
WORDS = ["the", "The", "US", "us", "Über", "über", "ΟΔΟΣ", "οδος", "5", *".:?(,", "&quot;"]
SENTENCES = st.lists(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join), max_size=12)


def is_plain(tokens):
    return not any(map(is_protected, tokens.split()))


@pytest.mark.parametrize("language", ["en", "fr", "de", "it", "ko", "xx"])
@settings(max_examples=300)
@given(line=LINES)
def test_generated_text_has_the_same_tokens_and_inverse(processor, language, line):
    ours = processor(language, lowercase=True)
    tokens = ours.tokenise(line)
    assume(is_plain(tokens))
    assert tokens == " ".join(tokenizer(language).tokenize(line))
    assert ours.decode(tokens) == detokenizer(language).detokenize(tokens.split())


@pytest.mark.parametrize("language", ["en", "fr", "de"])
def test_real_text_has_the_same_tokens_and_inverse(processor, sample, language):
    ours = processor(language, lowercase=True)
    lines = [line for line in sample(language, 60) if unicodedata.is_normalized("NFC", line)]
    plain = [(line, tokens) for line in lines if is_plain(tokens := ours.tokenise(line))]
    assert len(plain) > 0.8 * len(lines)
    for line, tokens in plain:
        assert tokens == " ".join(tokenizer(language).tokenize(line))
        assert ours.apply_casing(tokens) == tokens.lower()
        if "’" not in line and "”" not in line:
            assert ours.decode(tokens) == detokenizer(language).detokenize(tokens.split())


@pytest.mark.parametrize(
    ("language", "line"),
    [("fr", "L’appel d’offres"), ("en", "It’s “one” and “two”, isn’t it?"), ("cs", "Je 3,5 „a“")],
)
def test_typographic_quotes_are_joined_again(processor, language, line):
    assert processor(language).decode(processor(language).encode(line)) == line


@pytest.mark.parametrize("code", ["fr-CA", "fr_FR", "FR"])
def test_a_regional_code_uses_the_base_language(processor, code):
    assert processor(code).tokenise("l'eau") == "l&apos; eau"


def check_casing(ours, path, training, lines):
    path.write_text("".join(f"{line}\n" for line in training))
    ours.learn_casing(path)
    theirs = sacremoses.MosesTruecaser()
    theirs.train([line.split() for line in training])
    for line in lines:
        cased = ours.apply_casing(line)
        assert cased == theirs.truecase(line, return_str=True, use_known=True)
        if "’" not in line and "”" not in line:
            capitalised = sacremoses.MosesDetruecaser().detruecase(cased)
            assert ours.decode(cased) == detokenizer("de").detokenize(capitalised)


@pytest.fixture(scope="module")
def learner():
    return TextProcessor.create("de")


@given(training=SENTENCES, lines=SENTENCES)
def test_generated_text_has_the_same_casing(learner, tmp_path_factory, training, lines):
    check_casing(learner, tmp_path_factory.getbasetemp() / "casing", training, lines)


def test_real_text_has_the_same_casing(learner, tmp_path, sample):
    lines = list(filter(is_plain, map(learner.tokenise, sample("de", 200))))
    check_casing(learner, tmp_path / "casing", lines[::2], lines[1::2])
