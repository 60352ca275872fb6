"""The joint model in torch, and its passage to and from the stored form."""

from collections.abc import Callable
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from hybrid_mt import _native
from hybrid_mt.errors import StrPath

Transform = Callable[[Tensor], Tensor]

_ACTIVATIONS: dict[str, Transform] = {
    "rectifier": functional.relu,
    "tanh": torch.tanh,
    "hardtanh": functional.hardtanh,
    "identity": lambda values: values,
}
_EMBEDDING_SPREAD = 0.1


class JointNetwork(nn.Module):
    """Takes n-grams as the scorer does: source ids for the window, then target ids.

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
    def load(cls, path: StrPath) -> Self:
        model = _native.JointModel(path)
        network = cls(model.shape, model.source, model.target)
        stored = model.parameters()
        for name, parameter in network.named_parameters():
            parameter.data = torch.from_numpy(getattr(stored, name)).view_as(parameter)
        return network

    def save(self, path: StrPath) -> None:
        stored = _native.JointParameters(self.shape, self.source, self.target)
        for name, parameter in self.named_parameters():
            setattr(stored, name, parameter.detach().cpu().flatten().numpy())
        stored.write(path)

    @torch.no_grad()
    def initialise(self, word_probabilities: Tensor, generator: torch.Generator) -> None:
        """Starts as the given unigram model, which is normalised already."""
        self.embeddings.normal_(std=_EMBEDDING_SPREAD, generator=generator)
        self.hidden_weights.normal_(std=self.hidden_weights.shape[1] ** -0.5, generator=generator)
        self.output_biases.copy_(word_probabilities.log()[:, None])

    def hidden(self, contexts: Tensor, dropout: Transform = lambda values: values) -> Tensor:
        """The last hidden layer, for n-grams without their final word."""
        rows = contexts.clone()
        rows[:, : self.shape.window_size] += len(self.target)
        distinct, places = torch.unique(rows, return_inverse=True)
        inputs = functional.embedding(distinct, self.embeddings, sparse=True)
        inputs = inputs.index_select(0, places.flatten()).view(len(rows), -1)
        activate = _ACTIVATIONS[self.shape.activation]
        values = activate(
            functional.linear(dropout(inputs), self.hidden_weights, self.hidden_biases)
        )
        if self.shape.second_hidden_size:
            values = activate(functional.linear(values, self.second_weights, self.second_biases))
        return dropout(values)

    def scores(self, hidden: Tensor, words: Tensor | None = None) -> Tensor:
        """Each example's raw score for each of the words, or for the whole vocabulary."""
        weights: Tensor = self.output_weights
        biases: Tensor = self.output_biases
        if words is not None:
            weights = functional.embedding(words, weights, sparse=True)
            biases = functional.embedding(words, biases, sparse=True)
        return functional.linear(hidden, weights) + biases.T

    def forward(self, ngrams: Tensor) -> Tensor:
        """The raw score of each n-gram."""
        words = ngrams[:, -1]
        products = self.hidden(ngrams[:, :-1]) * self.output_weights[words]
        return products.sum(dim=1) + self.output_biases[words, 0]


def _zeros(*shape: int) -> nn.Parameter:
    return nn.Parameter(torch.zeros(shape))
