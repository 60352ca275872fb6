"""AdamW for the layers, and an update for the word tables that touches only a batch's rows."""

import torch
from torch import Tensor

from hybrid_mt.nnjm.network import Network
from hybrid_mt.runtime.torch.team import current_team

_BETAS = (0.9, 0.99)
_WEIGHT_DECAY = 0.1
_EPSILON = 1e-8
_ROW_MEMORY = 0.99
_EMBEDDING_RATE_FACTOR = 100
_OUTPUT_RATE_FACTORS = {"output_weights": 12, "output_biases": 5}
# Those suit this many hidden units. With fewer, a step moves a score less, so it may be longer.
_USUAL_WIDTH, _MOST_LENGTHENING = 750, 3


class _RowOptimiser:
    """Adagrad with one accumulator per row, which fades a little each time the row is used.

    `rate_factor` is relative to the layers' rate: a row takes few steps, so they must be long.
    """

    def __init__(self, table: Tensor, rate_factor: float) -> None:
        self.table = table
        self.squares = table.new_zeros(len(table))
        self._rate_factor = rate_factor

    @torch.no_grad()
    def step(self, gradient: Tensor, rate: float) -> None:
        rows, values = gradient.indices()[0], gradient.values()
        mean_squares = torch.linalg.vector_norm(values, dim=1).square() / values.shape[1]
        self.squares[rows] = squares = self.squares[rows] * _ROW_MEMORY + mean_squares
        scales = -rate * self._rate_factor / (squares.sqrt() + _EPSILON)
        self.table.index_add_(0, rows, values.mul_(scales[:, None]))


def _row_rate_factors(network: Network) -> dict[str, float]:
    width = sum(part.output_weights.shape[1] for part in network.parts())
    longer = min(max(_USUAL_WIDTH / width, 1), _MOST_LENGTHENING)
    outputs = {name: longer * factor for name, factor in _OUTPUT_RATE_FACTORS.items()}
    return {"embeddings": _EMBEDDING_RATE_FACTOR, **outputs}


class Optimiser:
    """Steps the parameters that require a gradient."""

    def __init__(self, network: Network, max_gradient_norm: float) -> None:
        self._max_gradient_norm = max_gradient_norm
        free = [
            (name, parameter)
            for part in network.parts()
            for name, parameter in part.named_parameters()
            if parameter.requires_grad
        ]
        factors = _row_rate_factors(network)
        self._rows = [
            _RowOptimiser(table, factors[name]) for name, table in free if name in factors
        ]
        self._tables = [rows.table for rows in self._rows]
        self._layers = [layer for name, layer in free if name not in factors]
        self._adam = torch.optim.AdamW(
            [{"params": self._layers}],
            betas=_BETAS,
            eps=_EPSILON,
            weight_decay=_WEIGHT_DECAY,
            fused=True,
        )
        for layer in self._layers:  # As its first step would, so that state() is always whole.
            self._adam.state[layer] = {
                "step": layer.new_zeros(()),
                "exp_avg": torch.zeros_like(layer),
                "exp_avg_sq": torch.zeros_like(layer),
            }

    def state(self) -> dict[str, Tensor]:
        """The live tensors: copy into them to restore."""
        state = {f"rows.{i}": rows.squares for i, rows in enumerate(self._rows)}
        for i, layer in enumerate(self._layers):
            state |= {f"layer.{i}.{key}": value for key, value in self._adam.state[layer].items()}
        return state

    def step(self, loss: Tensor, rate: float) -> None:
        """Steps on the sum of the processes' losses.

        Raises FloatingPointError, with nothing changed, on a value that is not finite.
        """
        own = torch.autograd.grad(loss, [*self._layers, *self._tables])
        coalesced = [gradient.coalesce() if gradient.is_sparse else gradient for gradient in own]
        total, *gradients = current_team().summed([loss.detach().clone(), *coalesced])
        if not total.isfinite():
            raise FloatingPointError(f"the loss became {total.item()}")
        dense, sparse = gradients[: len(self._layers)], gradients[len(self._layers) :]
        self._clip([*dense, *(gradient.values() for gradient in sparse)])
        for layer, gradient in zip(self._layers, dense, strict=True):
            layer.grad = gradient
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for rows, gradient in zip(self._rows, sparse, strict=True):
            rows.step(gradient, rate)

    def _clip(self, gradients: list[Tensor]) -> None:
        norm = torch.nn.utils.get_total_norm(gradients)
        if not norm.isfinite():
            raise FloatingPointError(f"the gradient's norm became {norm.item()}")
        if norm > self._max_gradient_norm:
            for gradient in gradients:
                gradient.mul_(self._max_gradient_norm / norm)
