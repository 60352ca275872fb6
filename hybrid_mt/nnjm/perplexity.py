"""True perplexity, and how near a model is to being self-normalised."""

from typing import NamedTuple

import torch
from torch import Tensor

from hybrid_mt.nnjm.dataset import ExampleSet
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.network import Network
from hybrid_mt.nnjm.report import is_self_normalised

_BATCH = 256


class Evaluation(NamedTuple):
    perplexity: float
    known_word_perplexity: float  # Without the examples that predict an unknown class.
    log_z_mean: float
    log_z_deviation: float

    @property
    def self_normalised(self) -> bool:
        return is_self_normalised(self.log_z_mean, self.log_z_deviation)

    def __str__(self) -> str:
        return "perplexity {:.2f} ({:.2f} on known words), ln Z {:.2f} ± {:.2f}".format(*self)


class Scores(NamedTuple):
    """Natural logarithms, one for each example."""

    raw: Tensor
    normalised: Tensor


@torch.no_grad()
def network_scores(network: Network, examples: ExampleSet) -> Scores:
    raw, log_z = torch.empty(2, len(examples), dtype=torch.float64)
    weights, biases = network.output_rows(torch.arange(len(network.target), device=network.device))
    for number, batch in enumerate(examples.batches(_BATCH)):
        ngrams = batch.to(network.device)
        scores = torch.addmm(biases, network.hidden(ngrams[:, :-1]), weights.T)
        part = slice(number * _BATCH, (number + 1) * _BATCH)
        raw[part] = scores.gather(1, ngrams[:, -1:])[:, 0]
        log_z[part] = scores.logsumexp(dim=1)
    return Scores(raw, raw - log_z)


def summarise(model: Model, by_component: list[Scores], examples: ExampleSet) -> Evaluation:
    raw, normalised = map(model.mix, zip(*by_component, strict=True))
    known = examples.predict_known(model.first.target)
    return Evaluation(
        perplexity=(-normalised).mean().exp().item(),
        known_word_perplexity=(-normalised[known]).mean().exp().item(),
        log_z_mean=(raw - normalised).mean().item(),
        log_z_deviation=(raw - normalised).std(correction=0).item(),
    )


def evaluate(model: Model, examples: ExampleSet) -> Evaluation:
    scores = [network_scores(network, examples) for network in model.components]
    return summarise(model, scores, examples)
