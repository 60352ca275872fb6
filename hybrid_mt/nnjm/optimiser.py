"""AdamW for the layers, and an update for the word tables that touches only a batch's rows."""

import torch
from torch import Tensor, nn

from hybrid_mt.nnjm.network import JointNetwork

_BETAS = (0.9, 0.99)
_EPSILON = 1e-8
_WEIGHT_DECAY = 0.1
_ROW_RATES = (40.0, 6.0, 5.0)
_ROW_START = (1e-7, 1e-5, 1e-5)
_ROW_DECAY = (0.0, 0.0, 0.0)
_ROW_BETA = 0.99


class Optimiser:
    def __init__(self, network: JointNetwork, max_gradient_norm: float) -> None:
        self._max_gradient_norm = max_gradient_norm
        self._tables = network.word_tables()
        self._layers = [p for p in network.parameters() if all(p is not t for t in self._tables)]
        self._row_squares = [
            t.new_full((len(t),), v) for t, v in zip(self._tables, _ROW_START, strict=True)
        ]
        self._adam = torch.optim.AdamW(
            self._layers, betas=_BETAS, eps=_EPSILON, weight_decay=_WEIGHT_DECAY, fused=True
        )
        for layer in self._layers:  # As its first step would, so that state() is always whole.
            self._adam.state[layer] = {
                "step": layer.new_zeros(()),
                "exp_avg": torch.zeros_like(layer),
                "exp_avg_sq": torch.zeros_like(layer),
            }

    def state(self) -> dict[str, Tensor]:
        """The live tensors: copy into them to restore."""
        state = {f"rows.{i}": squares for i, squares in enumerate(self._row_squares)}
        for i, layer in enumerate(self._layers):
            state |= {f"layer.{i}.{key}": value for key, value in self._adam.state[layer].items()}
        return state

    def step(self, loss: Tensor, rate: float) -> None:
        """Raises FloatingPointError, with nothing changed, on a value that is not finite."""
        if not loss.isfinite():
            raise FloatingPointError(f"the loss became {loss.item()}")
        gradients = torch.autograd.grad(loss, self._layers + self._tables)
        dense = gradients[: len(self._layers)]
        sparse = [gradient.coalesce() for gradient in gradients[len(self._layers) :]]
        values = [*dense, *(gradient.values() for gradient in sparse)]
        norm = torch.stack([v.flatten().dot(v.flatten()) for v in values]).sum().sqrt()
        if not norm.isfinite():
            raise FloatingPointError(f"the gradient's norm became {norm.item()}")
        if norm > self._max_gradient_norm:
            for value in values:
                value.mul_(self._max_gradient_norm / norm)

        for layer, gradient in zip(self._layers, dense, strict=True):
            layer.grad = gradient
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for table, gradient, squares, factor, decay in zip(
            self._tables, sparse, self._row_squares, _ROW_RATES, _ROW_DECAY, strict=True
        ):
            _update_rows(table, gradient, squares, rate * factor, decay)


@torch.no_grad()
def _update_rows(
    table: nn.Parameter, gradient: Tensor, squares: Tensor, rate: float, decay: float
) -> None:
    rows, values = gradient.indices()[0], gradient.values()
    mean_squares = torch.linalg.vector_norm(values, dim=1).square() / values.shape[1]
    squares[rows] = current = squares[rows] * _ROW_BETA + mean_squares
    values.mul_((-rate / (current.sqrt() + _EPSILON))[:, None])
    if decay:
        values.add_(table.index_select(0, rows), alpha=-rate * decay)
    table.index_add_(0, rows, values)
