"""The attentional encoder-decoder of Nematus (Sennrich et al. 2017), as a function of weights."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hybrid_mt import _native
from hybrid_mt.nmt.conditional_gru import Annotations, Matrices, run_conditional_gru
from hybrid_mt.nmt.gru import product, run_gru
from hybrid_mt.nmt.subwords import END, Ids
from hybrid_mt.nmt.weights import TIED, Weights

Dropout = Callable[[Tensor], Tensor]

_SHUT = 1e4  # An update gate with this input keeps the old state.
# MKL repacks the output matrix, which for so few rows is most of the work. Our kernel does not.
_FEW_ROWS = 8


class Sentences(NamedTuple):
    ids: Tensor  # (sentences, positions), each ending with END.
    real: Tensor  # False past the end.

    @staticmethod
    def of(sentences: Sequence[Ids], device: torch.device) -> "Sentences":
        lengths = np.array([len(ids) + 1 for ids in sentences])
        padded = np.full((len(sentences), lengths.max()), END, dtype=np.int64)
        for row, ids in zip(padded, sentences, strict=True):
            row[: len(ids)] = ids
        real = np.arange(padded.shape[1]) < lengths[:, None]
        return Sentences(torch.from_numpy(padded).to(device), torch.from_numpy(real).to(device))


class Encoded(NamedTuple):
    start: Tensor
    annotations: Annotations
    readouts: Tensor  # Each position's share of the readout, bias included.


class Network:
    """`precision` is that of the matrix products. All else is in the weights' own."""

    def __init__(
        self,
        weights: Weights,
        precision: torch.dtype | None = None,
        dropout: Dropout = lambda values: values,
    ) -> None:
        self._tables = {name: weights.get(name, weights[tied]) for name, tied in TIED.items()}
        self._dropout = dropout
        self.weights = {
            name: tensor.to(precision) if precision and tensor.dim() > 1 else tensor
            for name, tensor in weights.items()
            if name not in TIED
        }
        self.device = weights["output"].device
        self.matrices = Matrices(*(self.weights[name] for name in Matrices._fields))

    def encode(self, source: Sentences) -> Encoded:
        real = source.real.unsqueeze(-1)
        words = self._embed("source_embedding", source.ids.T)
        forwards, backwards = self._layer("encoder_input", words).chunk(2, -1)
        update_gate = backwards.new_tensor([0, _SHUT, 0]).repeat_interleave(
            backwards.shape[-1] // 3
        )
        backwards = backwards.addcmul((~real).transpose(0, 1).to(words.dtype), update_gate)
        both = run_gru(torch.stack([forwards, backwards.flip(0)], 1), self.weights["encoder_state"])
        forwards, backwards = both.permute(1, 2, 0, 3)
        states = torch.cat([forwards, backwards.flip(1)], -1)
        mean = (states * real).sum(1, keepdim=True) / real.sum(1, keepdim=True)
        padding = torch.zeros_like(real, dtype=words.dtype).masked_fill_(~real, -math.inf).mT
        keys = 2 * self._layer("attention_key", states).unsqueeze(1)
        return Encoded(
            self._layer("start", mean).tanh(),
            Annotations(keys, self._layer("second_input", states), padding),
            self._layer("readout_context", states),
        )

    def embed_target(self, ids: Tensor) -> Tensor:
        return self._embed("target_embedding", ids)

    def gate_inputs(self, previous: Tensor) -> Tensor:
        return self._layer("first_input", previous)

    def readout(self, states: Tensor, previous: Tensor, context: Tensor) -> Tensor:
        summed = self._layer("readout_state", states) + self._layer("readout_word", previous)
        return self._dropout((summed + context).tanh())

    def forced(self, source: Sentences, target: Sentences) -> Tensor:
        """What the output layer is given for each real target subword."""
        encoded, previous, states, attention = self._run(source, target)
        return self.readout(states, previous, attention @ encoded.readouts)[target.real]

    def attention(self, source: Sentences, target: Sentences) -> Tensor:
        """By sentence, target subword and source subword."""
        return self._run(source, target)[-1]

    def _run(self, source: Sentences, target: Sentences) -> tuple[Encoded, Tensor, Tensor, Tensor]:
        encoded = self.encode(source)
        previous = functional.pad(self.embed_target(target.ids[:, :-1]), (0, 0, 1, 0))
        states, attention = run_conditional_gru(
            self.gate_inputs(previous), encoded.start, encoded.annotations, self.matrices
        )
        return encoded, previous, states, attention

    def log_probabilities(self, readouts: Tensor) -> Tensor:
        matrix, rows = self.weights["output"], readouts.flatten(0, -2)
        if len(rows) <= _FEW_ROWS and matrix.is_cpu and matrix.dtype == torch.float32:
            found = _native.times_transposed(rows.numpy(force=True), matrix.numpy(force=True))
            scores = torch.from_numpy(found).view(*readouts.shape[:-1], -1)
        else:
            scores = product(readouts, matrix.T)
        return scores.add_(self.weights["output_bias"]).log_softmax(-1)

    def _embed(self, name: str, ids: Tensor) -> Tensor:
        return self._dropout(functional.embedding(ids, self._tables[name], sparse=True))

    def _layer(self, name: str, inputs: Tensor) -> Tensor:
        outputs, bias = product(inputs, self.weights[name]), self.weights.get(f"{name}_bias")
        return outputs if bias is None else outputs + bias
