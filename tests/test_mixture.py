import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from hybrid_mt.mixture import fit_mixture


def random_scores(seed):
    """Models of unequal quality. All but the first rule out some examples."""
    generator = np.random.default_rng(seed)
    examples, models = generator.integers(20, 300), generator.integers(2, 7)
    scores = generator.normal(generator.uniform(-9, -7, models), 2, (examples, models))
    scores[:, 1:][generator.random((examples, models - 1)) < 0.1] = -np.inf
    return scores


def log_likelihood(scores, weights):
    return logsumexp(scores, b=weights, axis=1).mean()


@pytest.mark.parametrize("seed", range(20))
def test_no_step_lowers_the_likelihood(seed):
    scores = random_scores(seed)
    weights, history = fit_mixture(scores)
    assert np.diff(history).min() > -1e-12
    assert history[0] == pytest.approx(log_likelihood(scores, 1 / len(weights)))
    assert history[-1] == pytest.approx(log_likelihood(scores, weights))
    assert sum(weights) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(20))
def test_it_finds_a_direct_optimisers_optimum(seed):
    scores = random_scores(seed)
    start = np.zeros(scores.shape[1])
    best = minimize(lambda logits: -log_likelihood(scores, softmax(logits)), start, tol=1e-8)
    mixture = fit_mixture(scores)
    assert mixture.log_likelihoods[-1] == pytest.approx(-best.fun, abs=1e-5)
    assert mixture.weights == pytest.approx(softmax(best.x), abs=2e-3)


def test_disjoint_models_get_their_share_of_examples_however_improbable():
    scores = np.array([[-5000, -np.inf, -np.inf]] * 3 + [[-np.inf, -1, -np.inf]])
    assert fit_mixture(scores).weights == pytest.approx((0.75, 0.25, 0))


@pytest.mark.parametrize(
    "scores", [np.empty((0, 2)), [-1.0], [[-np.inf, -np.inf]], [[-1, np.nan]], [[-1, np.inf]]]
)
def test_scores_that_define_no_mixture_are_refused(scores):
    with pytest.raises(ValueError, match="needs"):
        fit_mixture(np.array(scores))
