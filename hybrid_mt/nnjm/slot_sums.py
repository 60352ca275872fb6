"""The first layer's product, in which a word that repeats in its slot is multiplied only once."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import embedding, embedding_bag


class _Groups(NamedTuple):
    """A group is the examples that have one word in one slot. The groups are in slot order."""

    of_examples: Tensor  # One row for each example, and one column for each slot.
    members: Tensor  # The examples of each group in turn.
    starts: Tensor  # Of each group among the members.
    per_slot: list[int]


def slot_sums(rows: Tensor, embeddings: Tensor, weights: Tensor) -> Tensor:
    """Equals `embeddings[rows].flatten(1) @ weights.T`. The embeddings get a sparse gradient."""
    size, slots = len(embeddings), rows.shape[1]
    keys, order = (
        (rows + size * torch.arange(slots, device=rows.device)).flatten().sort(stable=True)
    )
    distinct, groups, counts = keys.unique_consecutive(return_inverse=True, return_counts=True)  # type: ignore[no-untyped-call]
    grouped = _Groups(
        torch.empty_like(groups).scatter_(0, order, groups).view_as(rows),
        order // slots,
        counts.cumsum(0) - counts,
        (distinct // size).bincount(minlength=slots).tolist(),
    )
    inputs = embedding(distinct % size, embeddings, sparse=True)
    if torch.is_autocast_enabled(rows.device.type):
        coarse = torch.get_autocast_dtype(rows.device.type)
        inputs, weights = inputs.to(coarse), weights.to(coarse)
    sums: Tensor = _Product.apply(inputs, weights, grouped, embeddings.dtype)  # type: ignore[no-untyped-call]
    return sums


class _Product(torch.autograd.Function):
    """Written out, since autograd would copy each slot's result and sort the words again."""

    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, weights: Tensor, groups: _Groups, sum_type: torch.dtype
    ) -> Tensor:
        ctx.save_for_backward(inputs, weights)
        ctx.groups = groups
        terms = inputs.new_empty(len(inputs), len(weights))
        for words, matrix, out in zip(
            *_by_slot(inputs, weights, groups), _split(terms, groups), strict=True
        ):
            torch.mm(words, matrix.T, out=out)
        # bfloat16 is too coarse to add.
        return embedding_bag(groups.of_examples, terms.to(sum_type), mode="sum")

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        (inputs, weights), groups = ctx.saved_tensors, ctx.groups
        of_terms = embedding_bag(groups.members, gradients[0], groups.starts, mode="sum")
        of_inputs, of_weights = torch.empty_like(inputs), torch.empty_like(weights)
        for words, matrix, of_words, of_matrix, gradient in zip(
            *_by_slot(inputs, weights, groups),
            *_by_slot(of_inputs, of_weights, groups),
            _split(of_terms.to(inputs.dtype), groups),
            strict=True,
        ):
            torch.mm(gradient, matrix, out=of_words)
            torch.mm(gradient.T, words, out=of_matrix)
        return of_inputs, of_weights, None, None


def _split(values: Tensor, groups: _Groups) -> tuple[Tensor, ...]:
    return values.split_with_sizes(groups.per_slot)


def _by_slot(
    inputs: Tensor, weights: Tensor, groups: _Groups
) -> tuple[tuple[Tensor, ...], tuple[Tensor, ...]]:
    return _split(inputs, groups), weights.chunk(len(groups.per_slot), dim=1)
