"""The 16-bit lookups of the search, against the torch model."""

import numpy as np
import pytest
import torch

from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import JointScorer


def lookups_and_scores(network, count=300):
    """A sentence, lookups in it, and what torch gives for them."""
    random, shape = np.random.default_rng(1), network.shape
    sentence = random.integers(len(network.source), size=7).tolist()
    start, end = (network.source.symbol_id(marker) for marker in ("<s>", "</s>"))
    padded = np.array([start] * shape.source_radius + sentence + [end] * (shape.source_radius + 1))
    positions = random.integers(len(sentence) + 1, size=(count, 1))
    words = random.integers(len(network.target), size=(count, shape.history_length + 1))
    ngrams = np.hstack([padded[positions + np.arange(shape.window_size)], words])
    return sentence, np.hstack([positions, words]), network(torch.tensor(ngrams)).numpy()


@pytest.mark.parametrize(
    "shape",
    [{}, {"hidden": 750}, {"radius": 0, "history": 0, "hidden": 3}, {"history": 7, "hidden": 64}],
    ids=str,
)
def test_every_kernel_is_close_to_torch(random_model, kernel, shape):
    network, path = random_model(**shape)
    sentence, lookups, expected = lookups_and_scores(network)
    scorer = JointScorer(path)
    narrow = scorer.score_lookups(sentence, lookups, exact=False)
    np.testing.assert_allclose(narrow, expected, atol=0.003 * np.abs(expected).max())
    assert not np.array_equal(narrow, scorer.score_lookups(sentence, lookups))


@pytest.mark.parametrize("output_sign", [1, -1])
@pytest.mark.parametrize("hidden_sign", [1, -1])
def test_no_sum_overflows_when_all_its_terms_agree(random_model, kernel, hidden_sign, output_sign):
    network, path = random_model(hidden=750)
    network.embeddings.fill_(2)
    network.hidden_weights.fill_(3 * hidden_sign)
    network.hidden_biases.fill_(40 * hidden_sign)
    network.output_weights.fill_(5 * output_sign)
    path.unlink()
    network.save(path)
    sentence, lookups, expected = lookups_and_scores(network)
    narrow = JointScorer(path).score_lookups(sentence, lookups, exact=False)
    np.testing.assert_allclose(narrow, expected, rtol=0.005)


@pytest.mark.parametrize(
    ("shape", "scale", "precision"),
    [({"activation": "tanh"}, 1, ""), ({"second": 9}, 1, ""), ({}, 1e3, ""), ({}, 1, "float32")],
    ids=["tanh", "two layers", "huge weights", "asked for"],
)
def test_float32_stays_where_16_bits_do_not_suit(
    random_model, monkeypatch, shape, scale, precision
):
    monkeypatch.setenv("HYBRID_MT_PRECISION", precision)
    network, path = random_model(**shape)
    network.hidden_weights.mul_(scale)
    path.unlink()
    network.save(path)
    sentence, lookups, _ = lookups_and_scores(network)
    scorer = JointScorer(path)
    exact = scorer.score_lookups(sentence, lookups)
    np.testing.assert_array_equal(scorer.score_lookups(sentence, lookups, exact=False), exact)


def test_an_unknown_precision_is_an_error(random_model, monkeypatch):
    path = random_model()[1]
    monkeypatch.setenv("HYBRID_MT_PRECISION", "int3")
    with pytest.raises(InputError, match="'int3'; choose int16 or float32"):
        JointScorer(path)
