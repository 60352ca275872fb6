"""The decoder's recurrence: a GRU, attention, and a second GRU.

A state is (sentences, hypotheses, hidden). The annotations come multiplied by the matrices that
would take the context, so that no step has to read those.

Attention's tanh(x) is 2 sigmoid(2x), less a constant that the softmax ignores. On AMD processors,
torch's sigmoid is nearly four times as fast as its tanh.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from hybrid_mt.nmt.gru import Gru, matrix_gradient, product


class Annotations(NamedTuple):
    keys: Tensor  # (sentences, 1, positions, hidden), doubled.
    gate_inputs: Tensor  # (sentences, positions, gates)
    padding: Tensor  # (sentences, 1, positions): minus infinity past the end, else 0.


class Matrices(NamedTuple):
    first_state: Tensor
    attention_query: Tensor
    attention_score: Tensor
    second_state: Tensor


class ConditionalGru:
    def __init__(self, matrices: Matrices, *, remember: bool = False) -> None:
        self.matrices = matrices
        self.first = Gru(matrices.first_state, remember=remember)
        self.second = Gru(matrices.second_state, remember=remember)

    def step(self, gate_inputs: Tensor, state: Tensor, source: Annotations) -> tuple[Tensor, ...]:
        """The new state, the attention weights and the query."""
        state = self.first.step(gate_inputs, state)
        query = product(state, self.matrices.attention_query).unsqueeze(2)
        scores = _activations(source.keys, query) @ self.matrices.attention_score
        attention = source.padding.add(scores, alpha=2).softmax(-1)
        return self.second.step(attention.bmm(source.gate_inputs), state), attention, query


def _activations(keys: Tensor, query: Tensor) -> Tensor:
    return keys.add(query, alpha=2).sigmoid_()


class _Run(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, state: Tensor, *rest: Tensor) -> tuple[Tensor, Tensor]:
        ctx.source = Annotations(*rest[:3])
        ctx.cell = ConditionalGru(Matrices(*rest[3:]), remember=any(ctx.needs_input_grad))
        steps = []
        for gate_inputs in inputs:
            steps.append(ctx.cell.step(gate_inputs, state, ctx.source))
            state = steps[-1][0]
        states, ctx.attention, ctx.queries = zip(*steps, strict=True)
        return torch.stack(states), torch.stack(ctx.attention)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        of_states, of_attention = gradients
        keys, values, _ = ctx.source
        _, query_matrix, score_vector, _ = ctx.cell.matrices
        first, second = ctx.cell.first.reversal(), ctx.cell.second.reversal()
        carried, of_keys = torch.zeros_like(of_states[0]), torch.zeros_like(keys)
        of_score_vector, of_queries = torch.zeros_like(score_vector), torch.empty_like(of_states)
        per_key, per_query = 2 * score_vector, 4 * score_vector
        for time in reversed(range(len(of_states))):
            of_context, carried = second.step(time, carried.add_(of_states[time]))
            attention = ctx.attention[time]
            of_scores = of_attention[time].baddbmm(of_context, values.mT).mul_(attention)
            of_scores.addcmul_(attention, of_scores.sum(-1, keepdim=True), value=-1)
            # Worked out again: kept for every step, these would not fit in the cache.
            activations = _activations(keys, ctx.queries[time])
            of_score_vector.addmv_(activations.flatten(0, 2).T, of_scores.flatten(), alpha=2)
            of_sums = torch.ops.aten.sigmoid_backward(of_scores.unsqueeze(-1), activations)
            of_keys += of_sums
            of_query = torch.mul(of_sums.sum(2), per_query, out=of_queries[time])
            _, carried = first.step(time, carried.add_(product(of_query, query_matrix.T)))
        attended = torch.cat(ctx.attention, 1).mT
        return (
            first.input_gradients(),
            carried,
            of_keys.mul_(per_key),
            attended @ second.input_gradients().squeeze(2).transpose(0, 1),
            None,
            first.matrix_gradient(),
            matrix_gradient(second.states, of_queries, query_matrix),
            of_score_vector,
            second.matrix_gradient(),
        )


def run_conditional_gru(
    gate_inputs: Tensor, start: Tensor, source: Annotations, matrices: Matrices
) -> tuple[Tensor, Tensor]:
    """States and attention weights for one known translation each, as (sentences, time, ...)."""
    inputs = gate_inputs.transpose(0, 1).unsqueeze(2)
    run = _Run.apply(inputs, start, *source, *matrices)  # type: ignore[no-untyped-call]
    states, attention = (steps.squeeze(2).transpose(0, 1) for steps in run)
    return states, attention
