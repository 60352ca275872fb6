import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_mt.errors import InputError
from hybrid_mt.lm import LanguageModel, export_lm, train_lm


def trained(folder, text, name="model.arpa", **options):
    (folder / "text").write_text(text, encoding="utf-8")
    train_lm(folder / "text", folder / name, **options)
    return folder / name


def test_every_ngram_is_lmplzs(golden, tmp_path, read_arpa, caplog):
    train_lm(golden / "corpus.en.gz", tmp_path / "model.arpa")
    ours, expected = read_arpa(tmp_path / "model.arpa"), read_arpa(golden / "lm.arpa.gz")
    assert ours.keys() == expected.keys()
    assert max(abs(ours[key][i] - expected[key][i]) for key in expected for i in (0, 1)) < 1e-4
    assert "fallback" not in caplog.text


@pytest.mark.parametrize("order", [2, 3, 5])
def test_kenlm_loads_our_model_and_agrees(tmp_path, zipf_text, order):
    kenlm = pytest.importorskip("kenlm")
    path = trained(tmp_path, zipf_text(2000), order=order)
    ours, theirs = LanguageModel(path), kenlm.Model(str(path))
    assert ours.order == theirs.order == order
    for sentence in zipf_text(300, seed=1).splitlines():
        score = ours.score(sentence)
        assert score.log10_probability == pytest.approx(theirs.score(sentence), abs=1e-4)
        assert score.unknown == sum(word not in theirs for word in sentence.split())


def assert_normalised(ngrams, order, back_off):
    words = [key for key in ngrams if len(key) == 1 and key != ("<s>",)]
    for context in [(), *(key for key in ngrams if len(key) < order)]:
        total = sum(10 ** back_off(ngrams, context + word) for word in words)
        assert total == pytest.approx(1, abs=1e-5)


@settings(max_examples=60)
@given(st.text("abcd\n", max_size=80), st.integers(1, 7))
def test_probabilities_sum_to_one(tmp_path_factory, read_arpa, back_off, letters, order):
    path = trained(tmp_path_factory.mktemp("lm"), " ".join("a" + letters), order=order)
    assert_normalised(read_arpa(path), order, back_off)


def test_undefined_discounts_fall_back_with_a_warning(tmp_path, read_arpa, back_off, caplog):
    ngrams = read_arpa(trained(tmp_path, "a b c\n" * 50, order=3))
    assert "1-grams, 2-grams, 3-grams; using the fallback discounts" in caplog.text
    assert 10 ** ngrams["a", "b"][1] == pytest.approx(1.5 / 50)
    assert_normalised(ngrams, 3, back_off)


@pytest.mark.parametrize("name", ["model.arpa", "model.bin"])
def test_the_thread_count_changes_nothing(tmp_path, zipf_text, name):
    text = zipf_text(25_000)
    one = trained(tmp_path, text, name, threads=1).read_bytes()
    assert trained(tmp_path, text, name, threads=3, overwrite=True).read_bytes() == one


def test_the_stored_form_exports_the_same_arpa(tmp_path, zipf_text):
    arpa = trained(tmp_path, zipf_text(500))
    export_lm(trained(tmp_path, zipf_text(500), "model.bin"), tmp_path / "exported.arpa")
    assert (tmp_path / "exported.arpa").read_bytes() == arpa.read_bytes()


def test_words_that_look_like_syntax_are_ordinary(tmp_path):
    odd = "old <s> price </s> <unk> <UNK> ||| [ok] \\end\\ 5\xa0kg"
    plain = "a b c d e f g h i j k"
    odd_model = LanguageModel(trained(tmp_path, odd + "\n", "odd.arpa.gz"))
    plain_model = LanguageModel(trained(tmp_path, plain + "\n", "plain.arpa.gz"))
    assert odd_model.score(odd) == plain_model.score(plain)
    assert plain_model.score("<s> </s> <unk>") == plain_model.score("x y z")


@pytest.mark.parametrize(
    ("text", "order", "message"),
    [
        ("", 5, "text: no words"),
        ("\n \n", 5, "text: no words"),
        ("a\n", 0, "from 1 to 32"),
        ("a\n", 33, "from 1 to 32"),
    ],
)
def test_bad_input_leaves_no_model(tmp_path, text, order, message):
    with pytest.raises(InputError, match=message):
        trained(tmp_path, text, order=order)
    assert [path.name for path in tmp_path.iterdir()] == ["text"]
