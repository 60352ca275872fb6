import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from hybrid_mt.confidence.fitting import fitted
from hybrid_mt.confidence.model import chance, lowered

START = {"constant": 0.5, "a": 1.0, "b": -1.0}


def sample(count, seed):
    """Translations that are plainly good or plainly bad, by a known rule."""
    rng = np.random.default_rng(seed)
    values = rng.normal([5, 0], [2, 0.1], (count, 2))
    good = rng.random(count) < 1 / (1 + np.exp(-(values @ [-0.7, 9] + 4)))
    return [{"constant": 1, "a": a, "b": b} for a, b in values], values, good


@pytest.mark.parametrize("seed", range(3))
def test_with_nothing_holding_them_the_weights_are_those_of_logistic_regression(seed):
    signals, values, good = sample(1000, seed)
    oracle = LogisticRegression(C=1e9, tol=1e-9).fit(values, good)
    weights = fitted(signals, 100 * good, START, firmness=1e-6)
    expected = oracle.predict_proba(values)[:, 1]
    assert [chance(weights, own) for own in signals] == pytest.approx(expected, abs=0.005)


def test_the_fewer_the_examples_the_nearer_the_weights_stay_to_their_start():
    signals, _, good = sample(3000, 0)
    slopes = [fitted(signals[:n], 100 * good[:n], START)["a"] for n in (0, 3, 100, 3000)]
    assert slopes == sorted(slopes, reverse=True)
    assert slopes[0] == 1 and slopes[1] > 0.9 and slopes[3] < 0


@pytest.mark.parametrize("chrf", [0, 100])
def test_examples_that_are_all_alike_move_only_the_constant(chrf):
    weights = fitted([{"constant": 1, "a": 2, "b": 0}] * 50, [chrf] * 50, START)
    assert (weights["a"], weights["b"]) == (1, -1)
    assert (weights["constant"] > 0.5) == (chrf == 100) and abs(weights["constant"]) < 9


def test_extreme_weights_still_give_a_chance():
    assert [chance({"a": weight}, {"a": 1}) for weight in (-1e100, 0, 1e100)] == [0, 0.5, 1]


def test_each_kind_of_warning_counts_once():
    assert lowered(0.8, ["odd length: a", "odd length: b"]) == 0.4
    assert lowered(0.8, ["odd length: a", "doubtful polarity: b"]) == 0.2
