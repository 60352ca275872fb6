"""Ways of hiding part of an example during training."""

import numpy as np
import torch
from torch import Tensor

_OFFSETS = 1 << 20


class Dropout:
    """Cuts each mask from one long random one: fresh masks would cost as much as the network."""

    def __init__(
        self, rate: float, largest: int, like: Tensor, random: np.random.Generator
    ) -> None:
        """Masks have up to `largest` values, and the type and device of `like`."""
        self._random = random
        kept = random.random(largest + _OFFSETS, dtype=np.float32) >= rate
        self._mask = torch.from_numpy(kept).to(like) / (1 - rate)

    def __call__(self, values: Tensor, first_row: int = 0) -> Tensor:
        """Part of a batch gets the mask that it would have in the whole, given its first row."""
        start = self._random.integers(_OFFSETS) + first_row * values.shape[-1]
        mask = self._mask[start : start + values.numel()].view_as(values)
        return values.to(mask.dtype) * mask


def blank_oldest(history: Tensor, share: float, null: int, random: np.random.Generator) -> None:
    """Replaces the oldest words by <null> in a share of the histories.

    The decoder scores a phrase before it knows what precedes it; this teaches the model to.
    """
    count, length = history.shape
    blanked = 1 + random.integers(length + 1, size=count)  # The whole history twice as often.
    blanked[random.random(count) >= share] = 0
    history.masked_fill_(torch.from_numpy(np.arange(length) < blanked[:, None]), null)


def disguise(words: Tensor, rare: int, random: np.random.Generator) -> None:
    """Shows half of the rare words as never seen, which is what they are to the rest of the text.

    A domain's own text has no such word, so its model would not learn to read around one.
    """
    chosen = torch.from_numpy(random.random(words.shape, dtype=np.float32) < 0.5)
    words.masked_fill_(chosen & (words == rare), 0)
