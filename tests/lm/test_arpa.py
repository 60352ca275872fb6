import itertools
import math
import random

import pytest

from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.errors import InputError
from hybrid_mt.lm import LanguageModel, compile_lm, export_lm

SMALL = """\\data\\
ngram 1=4
ngram 2=2

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-0.25\ta\t-0.125
-2\tb

\\2-grams:
-0.75\t<s> a
-1.5\ta b

\\end\\
"""


def load(folder, text):
    (folder / "model.arpa").write_bytes(text.encode())
    return LanguageModel(folder / "model.arpa")


def pruned_model(order, keep_contexts, keep_suffixes=0.0):
    """Random n-grams, some without their suffix or a back-off weight, and their ARPA text."""
    generator = random.Random(order)
    keys = {(word,) for word in ["<s>", "</s>", "<unk>", *"abc"]}
    for length in list(range(2, order + 1)) * 12:
        key = tuple(generator.choices("abc", k=length))
        key = (generator.choice(["<s>", key[0]]), *key[1:-1], generator.choice(["</s>", *"abc"]))
        starts = range(length if generator.random() < keep_suffixes else 1)
        ends = range(1 if keep_contexts else length, length + 1)
        keys.update(key[start:end] for start in starts for end in ends if start < end)
    ngrams, sections = {}, [[] for _ in range(order)]
    for key in sorted(keys, key=lambda key: key[::-1]):
        probability = round(generator.uniform(-3, -1), 3)
        backoff = generator.choice([0, round(generator.uniform(-1, 0.1), 3)]) * (len(key) < order)
        ngrams[key] = probability, backoff
        column = f"\t{backoff}" if backoff else ""
        sections[len(key) - 1].append(f"{probability}\t{' '.join(key)}{column}\n")
    text = "\\data\\\n"
    text += "".join(f"ngram {n}={len(lines)}\n" for n, lines in enumerate(sections, 1))
    text += "".join(f"\n\\{n}-grams:\n{''.join(lines)}" for n, lines in enumerate(sections, 1))
    return ngrams, text + "\n\\end\\\n"


def short_sentences():
    yield from itertools.product("abc", repeat=6)
    for length in range(4):
        yield from itertools.product("abcx", repeat=length)


def test_reproduces_kenlms_query(golden):
    model = LanguageModel(golden / "lm.arpa.gz")
    answers = [line.split() for line in read_lines(golden / "lm.query.txt")]
    for sentence, answer in zip(read_lines(golden / "reference.en"), answers, strict=True):
        score = model.score(sentence)
        assert score.log10_probability == pytest.approx(float(answer[1]), abs=1e-4)
        assert (score.tokens, score.unknown) == (len(sentence.split()) + 1, int(answer[3]))


@pytest.mark.parametrize("order", range(1, 9))
@pytest.mark.parametrize("keep_contexts", [True, False])
def test_pruned_models_follow_the_definition(tmp_path, back_off, order, keep_contexts):
    ngrams, text = pruned_model(order, keep_contexts)
    model = load(tmp_path, text)
    compile_lm(tmp_path / "model.arpa", tmp_path / "model.bin")
    export_lm(tmp_path / "model.bin", tmp_path / "exported.arpa")
    exported = LanguageModel(tmp_path / "exported.arpa")
    for sentence in short_sentences():
        words = ("<s>", *(word.replace("x", "<unk>") for word in sentence), "</s>")
        expected = sum(back_off(ngrams, words[:end]) for end in range(2, len(words) + 1))
        for each in (model, exported):
            assert each.score(" ".join(sentence)).log10_probability == pytest.approx(expected)


@pytest.mark.parametrize("order", range(2, 7))
def test_pruned_models_score_as_in_kenlm(tmp_path, order):
    kenlm = pytest.importorskip("kenlm")
    # kenlm has room to fill in only a few missing suffixes, and no missing contexts.
    ours = load(tmp_path, pruned_model(order, True, keep_suffixes=0.85)[1])
    theirs = kenlm.Model(str(tmp_path / "model.arpa"))
    for sentence in map(" ".join, short_sentences()):
        assert ours.score(sentence).log10_probability == pytest.approx(theirs.score(sentence))


@pytest.mark.parametrize(
    "text",
    [
        SMALL,
        SMALL.replace("\n", "\r\n"),
        SMALL.replace("\t", "  "),
        SMALL.replace("\n\n", "\n").rstrip(),
        SMALL.replace("ngram 1=4", "ngram  1=   4"),
        SMALL.replace("-99", "-inf"),
        "\ufeffMade by another tool.\n\n" + SMALL,
    ],
)
def test_dialects(tmp_path, text):
    model = load(tmp_path, text)
    assert model.score("a b").log10_probability == -0.75 - 1.5 - 1
    assert model.score("a x").log10_probability == -0.75 - 0.125 - 100 - 1


def test_capital_unknown_word(tmp_path):
    model = load(tmp_path, SMALL.replace("b\n", "<UNK>\n"))
    assert model.score("a x").log10_probability == -0.75 - 1.5 - 1


def test_impossible_word(tmp_path):
    assert load(tmp_path, SMALL.replace("-2\t", "-inf\t")).score("b").log10_probability == -math.inf


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "data", "line 15: not an ARPA file"),
        ("\\data\\", "iARPA\n\\data\\", "line 1: this is an IRSTLM format"),
        ("ngram 2=2", "ngram 3=2", "line 3: expected 'ngram 2=COUNT'"),
        ("ngram 2=2", "ngram 2=-2", "line 3: '-2' is not a whole number"),
        ("ngram 1=4", "ngram 1=3", "line 11: the header promises 3 1-grams, but there are 4"),
        ("ngram 2=2", "ngram 2=999999999999999", "line 15: the header promises"),
        ("\\2-grams:", "\\3-grams:", r"line 11: expected \\2-grams:"),
        ("-1.5", "nan", "line 13: 'nan' is not a number"),
        ("-1.5", "-1,5", "line 13: '-1,5' is not a number"),
        ("-1.5", "1.5", "line 13: '1.5' is above 0"),
        ("-0.125", "inf", "line 8: a back-off weight must be finite"),
        ("a b", "a", "line 13: expected a probability, a 2-gram"),
        ("a b", "a c", "line 13: 'c' is not among the 1-grams"),
        ("a b", "<s> a", "line 13: this n-gram is listed twice"),
        ("</s>", "c", "line 11: the 1-grams lack </s>"),
        ("\n\\end\\\n", "", "line 13: the file is cut short"),
    ],
)
def test_faults_name_the_line(tmp_path, old, new, message):
    (tmp_path / "model.arpa").write_text(SMALL.replace(old, new))
    with pytest.raises(InputError, match=r"model\.arpa, " + message):
        compile_lm(tmp_path / "model.arpa", tmp_path / "model.bin")
    assert not (tmp_path / "model.bin").exists()


def test_no_cut_goes_unnoticed(tmp_path):
    for length in range(len(SMALL) - 1):
        with pytest.raises(InputError, match=r"model\.arpa"):
            load(tmp_path, SMALL[:length])


def test_a_kenlm_binary_is_recognised(tmp_path):
    (tmp_path / "model").write_bytes(b"mmap lm http://kheafield.com/code format version 5\n\0\xff")
    with pytest.raises(InputError, match="KenLM binary; give the ARPA file"):
        LanguageModel(tmp_path / "model")
