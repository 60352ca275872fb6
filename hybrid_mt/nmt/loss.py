"""The cross-entropy of known translations, summed over their subwords, and its gradient."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from hybrid_mt.nmt.network import Dropout, Network, Sentences
from hybrid_mt.nmt.subwords import IdPair
from hybrid_mt.nmt.weights import Weights

_ROWS = 256  # Of the softmax at a time, so that its scores stay in the cache.


def summed_loss(network: Network, pairs: Sequence[IdPair]) -> float:
    with torch.no_grad():
        parts = _in_parts(*_readouts(network, pairs))
        chosen = [network.log_probabilities(rows).gather(1, right) for rows, right in parts]
        return -float(torch.cat(chosen).sum())


def loss_and_gradient(
    weights: Weights,
    pairs: Sequence[IdPair],
    precision: torch.dtype | None = None,
    dropout: Dropout = lambda values: values,
) -> tuple[float, Weights]:
    """The gradient's tensors are new, and the caller's to overwrite."""
    leaves = {name: tensor.detach().requires_grad_() for name, tensor in weights.items()}
    with torch.enable_grad():
        network = Network(leaves, precision, dropout)
        readouts, words = _readouts(network, pairs)
    with torch.no_grad():
        loss, of_readouts, gradient = _output_layer(network, readouts, words)
        below = torch.autograd.grad(readouts, list(leaves.values()), of_readouts, allow_unused=True)
        for name, part in zip(leaves, below, strict=True):
            if name not in gradient:
                gradient[name] = part.to_dense().contiguous()
            elif part is not None:
                gradient[name] += part
    return loss, gradient


def gradient_norm(gradient: Weights) -> float:
    squares = [tensor.view(-1).dot(tensor.view(-1)) for tensor in gradient.values()]
    return float(torch.stack(squares).sum().sqrt())


def add_gradient(total: Weights, part: Weights) -> Weights:
    for name, tensor in total.items():
        tensor += part[name]
    return total


def _readouts(network: Network, pairs: Sequence[IdPair]) -> tuple[Tensor, Tensor]:
    source, target = (Sentences.of(side, network.device) for side in zip(*pairs, strict=True))
    return network.forced(source, target), target.ids[target.real].unsqueeze(1)


def _in_parts(readouts: Tensor, words: Tensor) -> Iterable[tuple[Tensor, Tensor]]:
    return zip(torch.split(readouts, _ROWS), torch.split(words, _ROWS), strict=True)


def _output_layer(
    network: Network, readouts: Tensor, words: Tensor
) -> tuple[float, Tensor, Weights]:
    matrix = network.weights["output"]
    loss, of_readouts, gradient = readouts.new_zeros(()), [], Weights()
    for rows, right in _in_parts(readouts, words):
        scores = network.log_probabilities(rows)
        loss -= scores.gather(1, right).sum()
        # Below this, exp gives subnormal numbers, which slow the products many times over.
        errors = scores.clamp_(min=-50).exp_()
        errors.scatter_add_(1, right, errors.new_full(right.shape, -1))
        of_bias, errors = errors.sum(0), errors.to(matrix.dtype)
        of_readouts.append((errors @ matrix).to(rows.dtype))
        part = {"output": (errors.T @ rows.to(matrix.dtype)).to(rows.dtype)}
        part["output_bias"] = of_bias
        gradient = add_gradient(gradient, part) if gradient else part
    return float(loss), torch.cat(of_readouts), gradient
