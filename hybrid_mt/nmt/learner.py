"""One update at a time.

A batch is two halves, of different lengths. Each has its own thread, since the operations of one
time step are too small to share between cores. Two processes take a half each, and more cut the
halves into pieces.
"""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial, reduce

import numpy as np
import torch
from torch import Tensor

from hybrid_mt.nmt.loss import add_gradient, gradient_norm, loss_and_gradient
from hybrid_mt.nmt.settings import NmtSettings
from hybrid_mt.nmt.subwords import IdPair
from hybrid_mt.nmt.weights import Weights
from hybrid_mt.runtime.torch.hardware import has_bfloat16
from hybrid_mt.runtime.torch.team import current_team

HALVES = 2


def pieces_per_process() -> int:
    """The fewest with which the halves are cut alike."""
    return HALVES // math.gcd(HALVES, current_team().size)


class Learner:
    """Changes `weights` in place."""

    def __init__(self, weights: Weights, settings: NmtSettings, workers: Executor) -> None:
        self._weights, self._dropout, self._workers = weights, settings.dropout, workers
        self._device = weights["output"].device
        self._team = current_team()
        self._precision = torch.bfloat16 if has_bfloat16(self._device) else None
        self._optimiser = (
            torch.optim.Adam(weights.values(), betas=(0.9, 0.98), fused=True)
            if settings.optimiser == "adam"
            else torch.optim.Adagrad(weights.values())
        )
        # An empty step makes the optimiser's state, so that a checkpoint has tensors to fill.
        self._apply(self._zeros(), 0)

    def state(self) -> dict[str, Tensor]:
        return self._weights | {
            f"{name}.{key}": value
            for name, tensor in self._weights.items()
            for key, value in self._optimiser.state[tensor].items()
        }

    def update(self, halves: Sequence[Sequence[IdPair]], rate: float, seed: Sequence[int]) -> None:
        gradient = self._own_gradient(halves, seed)
        names = sorted(gradient)
        gradient |= zip(names, self._team.summed([gradient[name] for name in names]), strict=True)
        norm = gradient_norm(gradient)
        if not math.isfinite(norm):
            raise FloatingPointError
        subwords = sum(len(target) + 1 for half in halves for _, target in half)
        for tensor in gradient.values():
            tensor /= max(subwords, norm)  # The mean, clipped to norm 1.
        self._apply(gradient, rate)

    def _own_gradient(self, halves: Sequence[Sequence[IdPair]], seed: Sequence[int]) -> Weights:
        team = self._team
        cuts = team.size * pieces_per_process() // HALVES
        pieces = [half[start::cuts] for half in halves for start in range(cuts)]
        seeds = np.random.SeedSequence(seed).generate_state(len(pieces)).tolist()
        own = [number for number in range(team.rank, len(pieces), team.size) if pieces[number]]
        if not own:
            return self._zeros()
        parts = self._workers.map(lambda number: self._gradient(pieces[number], seeds[number]), own)
        return reduce(add_gradient, parts)

    def _zeros(self) -> Weights:
        return {name: torch.zeros_like(tensor) for name, tensor in self._weights.items()}

    def _gradient(self, pairs: Sequence[IdPair], seed: int) -> Weights:
        dropout = partial(self._drop, torch.Generator(self._device).manual_seed(seed))
        return loss_and_gradient(self._weights, pairs, self._precision, dropout)[1]

    def _drop(self, generator: torch.Generator, values: Tensor) -> Tensor:
        if not self._dropout:
            return values
        chances = torch.rand(values.shape, generator=generator, device=self._device)
        return values * chances.ge_(self._dropout).div_(1 - self._dropout)

    def _apply(self, gradient: Weights, rate: float) -> None:
        for name, tensor in self._weights.items():
            tensor.grad = gradient[name]
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()
        self._optimiser.zero_grad()
