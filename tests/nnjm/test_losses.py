"""Each method's loss and gradient, as the trainer computes them, against the plain formula."""

import pytest
import torch
from torch.nn.functional import cross_entropy, softplus

from hybrid_mt.nnjm import AdaptationSettings, JointModelSettings, adapt_joint_model
from hybrid_mt.nnjm.adaptation.ndam import example_weights
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.nce import NoiseSampler, nce_losses
from hybrid_mt.nnjm.network import FusedNetwork
from hybrid_mt.nnjm.optimiser import Optimiser
from hybrid_mt.nnjm.reading import Text

SAMPLES = 7
pytestmark = pytest.mark.usefixtures("any_ln_z")


def plain_nce(scores, words, noise, log_expected_counts):
    log_odds = scores - log_expected_counts
    true = softplus(-log_odds[torch.arange(len(words)), words])
    return true + sum(softplus(log_odds[:, word]) for word in noise)


def gradients(loss, network):
    free = [parameter for parameter in network.parameters() if parameter.requires_grad]
    return [gradient.to_dense() for gradient in torch.autograd.grad(loss, free)]


@pytest.mark.parametrize("shapes", [[{}], [{"second": 9}], [{}, {"embedding": 3, "hidden": 5}]])
def test_nce_of_plain_and_fused_networks(random_model, random_ngrams, plain_scores, shapes):
    parts = [
        random_model(**shape, name=str(number))[0].double().requires_grad_()
        for number, shape in enumerate(shapes)
    ]
    network = FusedNetwork(parts) if parts[1:] else parts[0]
    ngrams = random_ngrams(network, 40)
    noise = torch.tensor([3, 3, 7, ngrams[0, -1]])
    log_counts = torch.linspace(-3, 1, len(network.target)).double()
    plain = plain_nce(plain_scores(network, ngrams), ngrams[:, -1], noise, log_counts)
    ours = nce_losses(network, network.hidden(ngrams[:, :-1]), ngrams[:, -1], noise, log_counts)
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(gradients(ours.sum(), network), gradients(plain.sum(), network))


@pytest.mark.parametrize(
    ("method", "models", "ndam_lambda"),
    [
        ("fine-tune", 1, 1),
        ("nfm-1", 2, 1),
        ("nfm-2", 3, 1),
        ("ndam-v1", 1, 0.5),
        ("ndam-v2", 2, 0.5),
        ("ndam-v2", 2, 0.1),
    ],
)
def test_a_training_step(
    random_model, cipher, plain_scores, tmp_path, monkeypatch, method, models, ndam_lambda
):
    given = [random_model(hidden=9, name=f"model{number}") for number in range(models)]
    is_ndam = method.startswith("ndam")
    corpora = [cipher(9), *([cipher(8, "other")] if is_ndam else [])]
    first = given[0][0]
    sets = [Text.read(c, "utf-8").examples((first.source, first.target), (4, 4)) for c in corpora]
    ngrams = torch.cat([next(examples.batches(1000)) for examples in sets])
    words = ngrams[:, -1]
    counts = words.bincount(minlength=len(first.target)).clamp(min=1)
    noise = torch.tensor([4, 4, 5, 9, 11, 20, 21])

    weights = 1
    if is_ndam:
        inside, *outside = (
            plain_scores(network, ngrams)[torch.arange(len(words)), words].exp().clamp(max=1)
            for network, _ in given
        )
        weights = (ndam_lambda + (1 - ndam_lambda) * (inside - sum(outside))).clamp(min=0)
        assert weights.std() > 0.1
    networks, steps, create, step = [], [], Optimiser.__init__, Optimiser.step

    def remember(self, network, *others):
        networks.append(network)
        create(self, network, *others)

    def compare(self, loss, rate):
        (network,) = networks
        log_counts = (SAMPLES * counts / counts.sum()).log()
        plain = (
            weights * plain_nce(plain_scores(network, ngrams), words, noise, log_counts)
        ).mean()
        torch.testing.assert_close(loss, plain)
        free = [parameter for parameter in network.parameters() if parameter.requires_grad]
        ours = [g.to_dense() for g in torch.autograd.grad(loss, free, retain_graph=True)]
        torch.testing.assert_close(ours, gradients(plain, network))
        steps.append(loss)
        step(self, loss, rate)

    monkeypatch.setattr(Optimiser, "__init__", remember)
    monkeypatch.setattr(Optimiser, "step", compare)
    monkeypatch.setattr(NoiseSampler, "draw", lambda self, start: noise)
    monkeypatch.setattr("hybrid_mt.nnjm.loop._BLANKED_SHARE", 0)
    monkeypatch.setattr("hybrid_mt.nnjm.loop.has_bfloat16", lambda device: False)
    adapt_joint_model(
        [path for _, path in given],
        tmp_path / "adapted",
        method=method,
        in_domain=corpora[0],
        out_domain=corpora[1:],
        dev=corpora[0],
        settings=JointModelSettings(dropout=0, epochs=2, noise_samples=SAMPLES),
        adaptation=AdaptationSettings(ndam_lambda=ndam_lambda, epochs=2),
        device="cpu",
    )
    assert len(steps) == 2
    assert len(Model.load(tmp_path / "adapted").first.parts()) == (1 if is_ndam else models)


@pytest.mark.parametrize("outside", [0, 0.3])
def test_ndams_gradient_tends_to_the_papers(random_model, random_ngrams, plain_scores, outside):
    """Theirs is that of the weighted log-likelihood. NCE reaches it with many noise words."""
    network = random_model(hidden=9)[0].double()
    ngrams = random_ngrams(network, 12)
    ngrams[:, :-1] = ngrams[0, :-1].clone()  # One context, so that one shift normalises it.
    network.output_biases -= plain_scores(network, ngrams)[0].logsumexp(dim=0)
    network.requires_grad_()
    words, size = ngrams[:, -1], len(network.target)
    weights = example_weights(0.2, torch.linspace(0, 1, 12).double(), outside)
    sampler = NoiseSampler(torch.full([size], 1 / size).double(), size * 10_000)
    hidden = network.hidden(ngrams[:, :-1])
    ours = nce_losses(network, hidden, words, sampler.draw(0.5), sampler.log_expected_counts)
    theirs = cross_entropy(plain_scores(network, ngrams), words, reduction="none")
    torch.testing.assert_close(
        gradients(weights @ ours, network), gradients(weights @ theirs, network), atol=1e-3, rtol=0
    )


@pytest.mark.parametrize("count", [0, 40])
def test_slot_sums_in_bfloat16(random_model, random_ngrams, count):
    """A process's share of a batch may be empty."""
    network = random_model(activation="identity")[0].requires_grad_()
    contexts, found = random_ngrams(network, count)[:, :-1], []
    for enabled in False, True:
        with torch.autocast("cpu", torch.bfloat16, enabled=enabled):
            hidden = network.hidden(contexts)
        tables = [network.embeddings, network.hidden_weights]
        found.append([hidden, *(g.to_dense() for g in torch.autograd.grad(hidden.sum(), tables))])
    torch.testing.assert_close(*found, atol=0.2, rtol=0.02)


def test_ndams_weights():
    inside, outside = torch.tensor([1, 0, 0.5]), torch.tensor([0, 1, 0.25])
    assert example_weights(0.5, inside).tolist() == [1, 0.5, 0.75]
    assert example_weights(0.5, inside, outside).tolist() == [1, 0, 0.625]
    assert example_weights(0.25, inside, outside).tolist() == [1, 0, 0.4375]
