"""Interpolated and fused models in the C++ scorer, against their parts scored one by one."""

import math
import random

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import (
    JointScorer,
    adapt_joint_model,
    compile_nplm,
    export_nplm,
    write_examples,
)


@pytest.fixture
def combine(cipher, tmp_path, any_ln_z):
    def run(method, models, weights=None, name="combined"):
        dev = cipher(30, "dev")
        report = adapt_joint_model(models, tmp_path / name, method=method, weights=weights, dev=dev)
        return tmp_path / name, report

    return run


@pytest.fixture
def ngrams(tmp_path):
    """Listed, rare and unseen words, for every model here."""
    generator = random.Random(1)
    lines = (
        " ".join(f"{'s' if slot < 9 else 't'}{generator.randrange(45)}" for slot in range(14))
        for _ in range(300)
    )
    (tmp_path / "ngrams").write_text("\n".join(lines) + "\n")
    return tmp_path / "ngrams"


def scores(model, ngrams, normalise=False):
    return np.concatenate(list(JointScorer(model).score_file(ngrams, normalise=normalise)))


def test_linear_and_log_linear_scores(random_model, combine, ngrams, kernel):
    shapes = [{}, {"embedding": 3, "hidden": 130}, {"second": 9, "activation": "tanh"}]
    models = [random_model(**shape, name=str(i), rare=[30])[1] for i, shape in enumerate(shapes)]
    weights = np.array([[0.5], [0.3], [0.2]])
    mixed, report = combine("linear", models, [5, 3, 2], "mixed")
    assert report.weights == pytest.approx(weights[:, 0])
    for normalise in False, True:
        each = [scores(model, ngrams, normalise) for model in models]
        expected = logsumexp(each, b=weights, axis=0)
        np.testing.assert_allclose(scores(mixed, ngrams, normalise), expected, atol=1e-4)
    product, _ = combine("log-linear", models, [0.5, 0.3, 0.2], "product")
    expected = (weights * [scores(model, ngrams) for model in models]).sum(axis=0)
    np.testing.assert_allclose(scores(product, ngrams), expected, atol=1e-4)
    nested, _ = combine("linear", [product, models[0]], [1, 1], "nested")
    each = [scores(model, ngrams, True) for model in (product, models[0])]
    np.testing.assert_allclose(scores(nested, ngrams, True), logsumexp(each, 0, 0.5), atol=1e-4)


def test_em_finds_the_most_likely_weights(random_model, combine, cipher, tmp_path):
    models = [random_model(hidden=4, name=name)[1] for name in "ab"]
    mixed, report = combine("linear", models)
    write_examples(cipher(30, "dev"), tmp_path / "dev.ngrams")
    one, other = (np.exp(scores(model, tmp_path / "dev.ngrams", True)) for model in models)
    best = minimize_scalar(lambda w: -np.log(w * one + (1 - w) * other).mean(), bounds=(0, 1))
    assert 0.05 < best.x < 0.95
    assert report.weights == pytest.approx((best.x, 1 - best.x), abs=1e-3)
    assert report.perplexity == pytest.approx(math.exp(best.fun), rel=1e-4)
    stored = JointScorer(mixed).score_corpus(cipher(30, "dev"))
    assert stored.perplexity == pytest.approx(report.perplexity, rel=1e-4)
    assert stored.log_z_mean == pytest.approx(report.log_z_mean, abs=1e-4)


@pytest.mark.parametrize("rare", [None, [], [25, 26, 40]], ids=str)
def test_a_model_that_lacks_a_word_shares_out_its_unknown_class(
    random_model, combine, ngrams, rare
):
    first = random_model(name="first", words=range(25), rare=rare)[1]
    second = random_model(name="second", words=range(10, 32))[1]
    predicted = [int(line.split()[-1][1:]) for line in ngrams.read_text().splitlines()]
    classes = 1 if rare is None else 2

    def sharing_in_first(word):
        if word < 25:
            return 1
        listed_elsewhere = set(range(25, 32))
        if word in (rare or ()):
            return 1 + len(listed_elsewhere & set(rare))
        return 1 + len(listed_elsewhere - set(rare or ()))

    expected = (
        scores(first, ngrams)
        - np.log([sharing_in_first(word) for word in predicted])
        + scores(second, ngrams)
        - np.log([1 if 10 <= word < 32 else classes + 10 for word in predicted])
    )
    fused, _ = combine("log-linear", [first, second], np.array([1, 1]))
    np.testing.assert_allclose(2 * scores(fused, ngrams), expected, atol=1e-4)


@pytest.mark.parametrize("second", [0, 6])
@pytest.mark.parametrize("rare", [None, [30, 31]], ids=str)
def test_a_fused_model_exports_as_one_ordinary_model(
    random_model, combine, ngrams, tmp_path, second, rare
):
    one = random_model(second=second, name="one", rare=rare)[1]
    other = random_model(embedding=3, hidden=10, second=second, name="other", words=range(9, 28))[1]
    fused, _ = combine("log-linear", [one, other])
    files = [tmp_path / name for name in ("fused.nplm", "vocab.source", "vocab.target")]
    export_nplm(fused, *files)
    config = files[0].read_text().split("\n\n")[0]
    assert "input_embedding_dimension 10\n" in config
    assert f"num_hidden {80 if second else 0}\n" in config
    assert f"output_embedding_dimension {12 if second else 80}\n" in config
    words = files[2].read_text().split()
    assert words[:2] == ["<unk>", "<null>"]
    assert ("t30" in words, "<unk_o>" in words) == (bool(rare), False)
    compile_nplm(*files, tmp_path / "imported", history_length=4, source_radius=4)
    exported = scores(tmp_path / "imported", ngrams)
    np.testing.assert_allclose(exported, scores(fused, ngrams), atol=1e-4)


@pytest.mark.parametrize(
    ("method", "shape", "what"),
    [
        ("linear", {}, "a linear interpolation"),
        ("log-linear", {"activation": "tanh"}, "unlike activations"),
        ("log-linear", {"second": 4}, "one hidden layer and with two"),
    ],
)
def test_what_nplm_cannot_hold_is_refused(random_model, combine, tmp_path, method, shape, what):
    model, _ = combine(method, [random_model()[1], random_model(**shape, name="other")[1]])
    files = [tmp_path / name for name in ("nplm", "source", "target")]
    with pytest.raises(InputError, match=f"combined: an NPLM file cannot hold .*{what}"):
        export_nplm(model, *files)
    assert not any(path.exists() for path in files)


@pytest.mark.parametrize(
    ("shape", "weights", "message"),
    [
        ({"radius": 2}, None, "other: its source radius is 2, but that of .*model is 4"),
        ({"history": 3}, None, "other: its history length is 3, but that of .*model is 4"),
        ({}, [1], "one weight per model: 2, not 1"),
        ({}, [1, 0], "finite numbers above 0"),
        ({}, [1, math.nan], "finite numbers above 0"),
        ({}, [1, math.inf], "finite numbers above 0"),
    ],
)
def test_models_and_weights_that_do_not_fit(random_model, combine, shape, weights, message):
    with pytest.raises(InputError, match=message):
        combine("linear", [random_model()[1], random_model(**shape, name="other")[1]], weights)


def test_too_few_models_and_mixtures_are_refused(random_model, combine):
    model = random_model()[1]
    with pytest.raises(InputError, match="linear takes two or more models, not 1"):
        combine("linear", model)
    mixed, _ = combine("linear", [model, model], name="mixed")
    with pytest.raises(InputError, match="mixed: is a linear interpolation"):
        combine("log-linear", [model, mixed])


def test_unknown_words_have_no_say_in_the_weights(random_model, aligned, tmp_path, any_ln_z):
    models = [random_model(hidden=4, history=0, name=name, rare=[30])[1] for name in "ab"]
    known = [(f"s{word}", f"t{word}", "0-0") for word in range(20)]
    more = [(source, f"{target} t30 t99", links) for source, target, links in known]
    one, other = (
        adapt_joint_model(models, tmp_path / name, method="linear", dev=aligned(rows, name))
        for name, rows in [("known", known), ("more", more)]
    )
    assert other.dev_examples == 2 * one.dev_examples
    assert 0.05 < one.weights[0] < 0.95
    assert other.weights == pytest.approx(one.weights, abs=1e-5)


def test_a_weight_that_is_not_finite_is_blamed_on_its_file(
    random_model, combine, tmp_path, monkeypatch
):
    monkeypatch.setenv("HYBRID_MT_CHECKSUMS", "skip")  # Older files have none.
    model = random_model()[1]
    content = model.read_bytes()
    middle = len(content) // 8 * 4
    (tmp_path / "damaged").write_bytes(content[:middle] + b"\xff" * 512 + content[middle + 512 :])
    with pytest.raises(InputError, match=r"damaged: the file is damaged: .* not all finite"):
        combine("linear", [model, tmp_path / "damaged"])
    with pytest.raises(InputError, match=r"damaged: the file is damaged: .* not all finite"):
        export_nplm(tmp_path / "damaged", *(tmp_path / name for name in "abc"))
