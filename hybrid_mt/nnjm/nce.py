"""Noise-contrastive estimation, with one draw of noise words for a whole batch."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from hybrid_mt.nnjm.network import JointNetwork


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
    network: JointNetwork, hidden: Tensor, words: Tensor, noise: Tensor, log_expected_counts: Tensor
) -> Tensor:
    """Each example's loss. The normaliser is fixed at 1, so the model learns to make it so."""
    distinct, places = torch.unique(torch.cat([words, noise]), return_inverse=True)
    word_places, noise_places = places.split([len(words), len(noise)])
    noise_counts: Tensor = noise_places.bincount(minlength=len(distinct))
    log_odds = network.scores(hidden, distinct) - log_expected_counts[distinct]
    true_log_odds = log_odds.gather(1, word_places[:, None])[:, 0]
    return softplus(-true_log_odds) + (softplus(log_odds) * noise_counts).sum(dim=1)
