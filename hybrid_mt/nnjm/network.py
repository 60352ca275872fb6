"""The joint model's networks in torch, and their passage to and from the stored form."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from hybrid_mt import _native
from hybrid_mt.errors import StrPath
from hybrid_mt.nnjm.slot_sums import slot_sums

Transform = Callable[[Tensor], Tensor]

_ACTIVATIONS: dict[str, Transform] = {
    "rectifier": functional.relu,
    "tanh": torch.tanh,
    "hardtanh": functional.hardtanh,
    "identity": lambda values: values,
}
_EMBEDDING_SPREAD = 0.1


def _unchanged(values: Tensor) -> Tensor:
    return values


class Network(nn.Module, ABC):
    """Hidden units under one softmax. Takes n-grams as the scorer does: source ids for the window,
    then target ids.

    The tables with a row per word get sparse gradients, so a step costs nothing for other words.
    """

    def __init__(
        self,
        shape: _native.JointShape,
        source: _native.JointVocabulary,
        target: _native.JointVocabulary,
    ) -> None:
        super().__init__()
        self.shape, self.source, self.target = shape, source, target

    @abstractmethod
    def parts(self) -> "list[JointNetwork]":
        """The plain networks whose scores add up to this one's."""

    @abstractmethod
    def hidden(self, contexts: Tensor, dropout: Transform = _unchanged) -> Tensor:
        """The last hidden layer, for n-grams without their final word."""

    @abstractmethod
    def output_rows(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """The words' output weights and biases."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def forward(self, ngrams: Tensor) -> Tensor:
        """The raw score of each n-gram."""
        weights, biases = self.output_rows(ngrams[:, -1])
        return (self.hidden(ngrams[:, :-1]) * weights).sum(dim=1) + biases

    def save(self, path: StrPath) -> None:
        _native.write_joint_model([[part.stored() for part in self.parts()]], [1], path)


class JointNetwork(Network):
    def __init__(
        self,
        shape: _native.JointShape,
        source: _native.JointVocabulary,
        target: _native.JointVocabulary,
    ) -> None:
        super().__init__(shape, source, target)
        embedding, hidden = shape.embedding_size, shape.hidden_size
        second = shape.second_hidden_size
        # Named as in the stored parameters.
        self.embeddings = _zeros(len(target) + len(source), embedding)
        self.hidden_weights = _zeros(hidden, shape.context_size * embedding)
        self.hidden_biases = _zeros(hidden)
        if second:
            self.second_weights = _zeros(second, hidden)
            self.second_biases = _zeros(second)
        self.output_weights = _zeros(len(target), second or hidden)
        self.output_biases = _zeros(len(target), 1)

    @classmethod
    def of(cls, model: _native.JointModel, index: int) -> Self:
        stored = model.parameters(index)
        network = cls(stored.shape, model.source, model.target)
        for name, parameter in network.named_parameters():
            parameter.data = torch.from_numpy(getattr(stored, name)).view_as(parameter)
        return network

    def stored(self) -> _native.JointParameters:
        stored = _native.JointParameters(self.shape, self.source, self.target)
        for name, parameter in self.named_parameters():
            setattr(stored, name, parameter.detach().cpu().flatten().numpy())
        return stored

    @torch.no_grad()
    def initialise(self, word_probabilities: Tensor, generator: torch.Generator) -> None:
        """Starts as the given unigram model, which is normalised already."""
        self.embeddings.normal_(std=_EMBEDDING_SPREAD, generator=generator)
        self.hidden_weights.normal_(std=self.hidden_weights.shape[1] ** -0.5, generator=generator)
        self.output_biases.copy_(word_probabilities.log()[:, None])

    def parts(self) -> "list[JointNetwork]":
        return [self]

    def hidden(self, contexts: Tensor, dropout: Transform = _unchanged) -> Tensor:
        activate = _ACTIVATIONS[self.shape.activation]
        rows = contexts.clone()
        rows[:, : self.shape.window_size] += len(self.target)
        values = activate(
            slot_sums(rows, self.embeddings, self.hidden_weights) + self.hidden_biases
        )
        if self.shape.second_hidden_size:
            values = activate(functional.linear(values, self.second_weights, self.second_biases))
        return dropout(values)

    def output_rows(self, words: Tensor) -> tuple[Tensor, Tensor]:
        weights = functional.embedding(words, self.output_weights, sparse=True)
        return weights, functional.embedding(words, self.output_biases, sparse=True)[:, 0]


class FusedNetwork(Network):
    """Networks side by side. They must share their vocabularies and context."""

    def __init__(self, parts: Sequence[JointNetwork]) -> None:
        first = parts[0]
        super().__init__(first.shape, first.source, first.target)
        self._parts = list(parts)
        self.registered = nn.ModuleList(parts)
        for part in parts[1:]:  # A word has one bias, which the first part keeps.
            first.output_biases.data += part.output_biases.data
            part.output_biases.requires_grad_(False).zero_()

    def parts(self) -> list[JointNetwork]:
        return self._parts

    def hidden(self, contexts: Tensor, dropout: Transform = _unchanged) -> Tensor:
        return torch.cat([part.hidden(contexts, dropout) for part in self._parts], dim=1)

    def output_rows(self, words: Tensor) -> tuple[Tensor, Tensor]:
        weights, biases = zip(*(part.output_rows(words) for part in self._parts), strict=True)
        return torch.cat(weights, dim=1), biases[0]


def _zeros(*shape: int) -> nn.Parameter:
    return nn.Parameter(torch.zeros(shape))
