"""True perplexity, and how near a model is to being self-normalised."""

from typing import NamedTuple

import torch

from hybrid_mt.nnjm.dataset import ExampleSet
from hybrid_mt.nnjm.network import JointNetwork

_BATCH = 256


class Evaluation(NamedTuple):
    perplexity: float
    known_word_perplexity: float  # Without the examples that predict <unk>.
    log_z_mean: float
    log_z_deviation: float


@torch.no_grad()
def evaluate(network: JointNetwork, examples: ExampleSet) -> Evaluation:
    raw, log_z = torch.empty(2, len(examples), dtype=torch.float64)
    known = torch.empty(len(examples), dtype=torch.bool)
    for number, batch in enumerate(examples.batches(_BATCH)):
        ngrams = batch.to(network.embeddings.device)
        scores = network.scores(network.hidden(ngrams[:, :-1]))
        part = slice(number * _BATCH, (number + 1) * _BATCH)
        raw[part] = scores.gather(1, ngrams[:, -1:])[:, 0]
        log_z[part] = scores.logsumexp(dim=1)
        known[part] = batch[:, -1] != network.target.symbol_id("<unk>")
    losses = log_z - raw
    return Evaluation(
        perplexity=losses.mean().exp().item(),
        known_word_perplexity=losses[known].mean().exp().item(),
        log_z_mean=log_z.mean().item(),
        log_z_deviation=log_z.std(correction=0).item(),
    )
