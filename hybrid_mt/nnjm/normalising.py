"""Mending a model whose raw scores are not near to log-probabilities."""

import logging
from collections.abc import Callable

import torch
from torch import Tensor

from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.network import Network
from hybrid_mt.nnjm.perplexity import Evaluation
from hybrid_mt.nnjm.report import NotNormalisedError

log = logging.getLogger(__name__)


def mended(
    model: Model, result: Evaluation, train_further: Callable[[], Evaluation] | None = None
) -> Evaluation:
    """Changes the model if it must, and returns its new figures. Raises NotNormalisedError."""
    if result.self_normalised:
        return result
    cause = (
        "the joint model is not self-normalised "
        f"(ln Z is {result.log_z_mean:.2f} ± {result.log_z_deviation:.2f})"
    )
    result, remedy = centred(model, result), "shifting its output biases"
    if train_further and not result.self_normalised:
        result, remedy = centred(model, train_further()), "a short further training"
    if not result.self_normalised:
        advice = (
            "train it on more text or with more noise samples, and check that the dev set suits it"
            if train_further
            else "combine models that are, or fuse these with nfm-1"
        )
        raise NotNormalisedError(f"{cause}, and {remedy} does not mend it", advice)
    log.warning("%s; %s mended it: %s", cause, remedy, result)
    return result


def normalising_losses(network: Network, ngrams: Tensor) -> Tensor:
    """Each example's cross-entropy under the full softmax, plus (ln Z)² (Devlin et al. 2014)."""
    weights, biases = network.output_rows(torch.arange(len(network.target), device=network.device))
    scores = torch.addmm(biases, network.hidden(ngrams[:, :-1]), weights.T)
    log_z = scores.logsumexp(dim=1)
    return log_z - scores.gather(1, ngrams[:, -1:])[:, 0] + log_z.square()


def centred(model: Model, result: Evaluation) -> Evaluation:
    """A shift of every score changes no probability."""
    for network in model.components:
        network.parts()[0].output_biases.data -= result.log_z_mean
    return result._replace(log_z_mean=0.0)
