"""Noise-contrastive estimation, with one draw of noise words for a whole batch."""

import torch
from torch import Tensor
from torch.nn.functional import linear, softplus

from hybrid_mt.nnjm.network import Network


class NoiseSampler:
    """Draws at evenly spaced points of the cumulative distribution, from a random start.

    Each word's expected count is the same as with independent draws, but it varies far less.
    """

    def __init__(self, probabilities: Tensor, samples: int) -> None:
        self.samples = samples
        self.log_expected_counts = (samples * probabilities).log().float()
        self._bounds = probabilities.double().cumsum(0)[:-1]

    def draw(self, start: float) -> Tensor:
        """`start` is uniform between 0 and 1."""
        steps = torch.arange(self.samples, dtype=torch.float64, device=self._bounds.device)
        return torch.searchsorted(self._bounds, (steps + start) / self.samples, right=True)


def nce_losses(
    network: Network, hidden: Tensor, words: Tensor, noise: Tensor, log_expected_counts: Tensor
) -> Tensor:
    """Each example's loss. The normaliser is fixed at 1, so the model learns to make it so."""
    noise, noise_counts = torch.unique(noise, return_counts=True)
    distinct, places = torch.unique(torch.cat([words, noise]), return_inverse=True)
    weights, biases = network.output_rows(distinct)
    offsets = biases - log_expected_counts[distinct]
    sizes = [len(words), len(noise)]
    word_weights, noise_weights = weights.index_select(0, places).split(sizes)  # type: ignore[no-untyped-call]
    word_offsets, noise_offsets = offsets.index_select(0, places).split(sizes)  # type: ignore[no-untyped-call]
    word_log_odds = (hidden * word_weights).sum(dim=1) + word_offsets
    noise_log_odds = linear(hidden, noise_weights) + noise_offsets
    losses: Tensor = softplus(-word_log_odds) + (softplus(noise_log_odds) * noise_counts).sum(dim=1)
    return losses
