"""The GRU and its gradient through time.

Autograd would make a whole weight gradient at every time step. Here it is one product per sentence
batch, and a step back in time is four small operations.
"""

from typing import Any

import torch
from torch import Tensor


def product(values: Tensor, matrix: Tensor) -> Tensor:
    """Multiplies in the matrix's precision, and answers in the values'."""
    if values.dtype == matrix.dtype:
        return values @ matrix
    return (values.to(matrix.dtype) @ matrix).to(values.dtype)


def matrix_gradient(inputs: Tensor, output_gradients: Tensor, matrix: Tensor) -> Tensor:
    """Both come as (time, *matrix's leading axes, rows..., features)."""
    left, right = (
        steps.to(matrix.dtype)
        .movedim(0, matrix.dim() - 2)
        .reshape(*matrix.shape[:-2], -1, steps.shape[-1])
        for steps in (inputs, output_gradients)
    )
    return left.mT @ right


class Gru:
    """One run through time. It takes its input already multiplied into the three gates."""

    def __init__(self, matrix: Tensor, *, remember: bool) -> None:
        self._matrix = matrix
        self._size = matrix.shape[-2]
        self._steps: list[tuple[Tensor, ...]] | None = [] if remember else None

    def step(self, gate_inputs: Tensor, state: Tensor) -> Tensor:
        sizes = [2 * self._size, self._size]
        from_input, input_candidate = gate_inputs.split_with_sizes(sizes, -1)
        from_state, state_candidate = product(state, self._matrix).split_with_sizes(sizes, -1)
        gates = (from_input + from_state).sigmoid_()
        reset, update = gates.chunk(2, -1)
        candidate = torch.addcmul(input_candidate, reset, state_candidate).tanh_()
        if self._steps is not None:
            self._steps.append((state, gates, state_candidate, candidate))
        return torch.lerp(candidate, state, update)

    def reversal(self) -> "GruReversal":
        assert self._steps
        return GruReversal(self._matrix, *map(torch.stack, zip(*self._steps, strict=True)))


class GruReversal:
    """The way back through a run. Each gate's gradient is the new state's times a known factor."""

    def __init__(
        self, matrix: Tensor, states: Tensor, gates: Tensor, from_state: Tensor, candidate: Tensor
    ) -> None:
        self.states = states  # Before each step.
        self._matrix, self._transposed = matrix, matrix.mT
        reset, update = gates.chunk(2, -1)
        of_candidate = (1 - update) * (1 - candidate * candidate)
        of_update = (states - candidate) * update * (1 - update)
        through_reset = of_candidate * reset
        of_reset = through_reset * from_state * (1 - reset)
        self._updates = update.unbind()
        # Each step turns its factors into gradients, in place.
        self._of_inputs = torch.stack([of_reset, of_update, of_candidate], -2)
        self._of_states = torch.stack([of_reset, of_update, through_reset], -2)

    def step(self, time: int, gradient: Tensor) -> tuple[Tensor, Tensor]:
        """From the new state's gradient to those of the gate inputs and the old state."""
        spread = gradient.unsqueeze(-2)
        of_state = product(self._of_states[time].mul_(spread).flatten(-2), self._transposed)
        of_inputs = self._of_inputs[time].mul_(spread).flatten(-2)
        return of_inputs, of_state.addcmul_(gradient, self._updates[time])

    def input_gradients(self) -> Tensor:
        return self._of_inputs.flatten(-2)

    def matrix_gradient(self) -> Tensor:
        return matrix_gradient(self.states, self._of_states.flatten(-2), self._matrix)


class _Run(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, gate_inputs: Tensor, matrix: Tensor) -> Tensor:
        ctx.gru = Gru(matrix, remember=any(ctx.needs_input_grad))
        states = [gate_inputs.new_zeros(*gate_inputs.shape[1:-1], matrix.shape[-2])]
        for inputs in gate_inputs:
            states.append(ctx.gru.step(inputs, states[-1]))
        return torch.stack(states[1:])

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor]:
        (of_states,) = gradients
        reversal, carried = ctx.gru.reversal(), torch.zeros_like(of_states[0])
        for time in reversed(range(len(of_states))):
            _, carried = reversal.step(time, carried.add_(of_states[time]))
        return reversal.input_gradients(), reversal.matrix_gradient()


def run_gru(gate_inputs: Tensor, matrix: Tensor) -> Tensor:
    """The states after each step, from a state of zeros. Time is the first axis."""
    states: Tensor = _Run.apply(gate_inputs, matrix)  # type: ignore[no-untyped-call]
    return states
