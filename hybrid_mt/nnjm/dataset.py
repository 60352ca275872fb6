"""Sets of examples, gathered into n-grams one batch at a time."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.nnjm.vocabulary import RARE

_SCAN_BATCH = 1 << 16


@dataclass(frozen=True)
class ExampleSet:
    examples: _native.JointExamples
    indices: NDArray[np.int64]
    weights: torch.Tensor | None = None  # Of each one's loss, in the order of the indices.

    @classmethod
    def of_pairs(cls, examples: _native.JointExamples, chosen: NDArray[np.bool_]) -> Self:
        """The examples of the pairs that the mask chooses."""
        return cls(examples, np.flatnonzero(np.repeat(chosen, np.diff(examples.pair_starts()))))

    def __len__(self) -> int:
        return len(self.indices)

    def batches(self, size: int) -> Iterator[torch.Tensor]:
        for start in range(0, len(self), size):
            yield torch.from_numpy(self.examples.ngrams(self.indices[start : start + size]))

    def shuffled(
        self, size: int, random: np.random.Generator
    ) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        """Batches of n-grams, and their weights."""
        order = random.permutation(len(self))
        for start in range(0, len(self), size):
            rows = order[start : start + size]
            weights = torch.ones(len(rows)) if self.weights is None else self.weights[rows]
            yield torch.from_numpy(self.examples.ngrams(self.indices[rows])), weights

    def words(self) -> torch.Tensor:
        """What each example predicts."""
        return torch.cat([ngrams[:, -1].clone() for ngrams in self.batches(_SCAN_BATCH)])

    def predict_known(self, target: _native.JointVocabulary) -> torch.Tensor:
        """Whether each example predicts a word of its own, and not an unknown class."""
        words = self.words()
        return (words != 0) & (words != target.symbol_id(RARE))

    def digest(self) -> str:
        digest = hashlib.sha256(b"" if self.weights is None else self.weights.numpy().data)
        for ngrams in self.batches(_SCAN_BATCH):
            digest.update(ngrams.numpy().data)
        return digest.hexdigest()


@dataclass(frozen=True)
class TrainingData:
    source: _native.JointVocabulary
    target: _native.JointVocabulary
    train: ExampleSet
    dev: ExampleSet
    unigrams: torch.Tensor  # Of the predicted words. None is zero.
    dev_is_seen: bool = False  # Then it can show ln Z, but cannot choose an epoch.

    @classmethod
    def of(
        cls,
        source: _native.JointVocabulary,
        target: _native.JointVocabulary,
        train: ExampleSet,
        dev: ExampleSet,
    ) -> Self:
        counts = train.words().bincount(minlength=len(target)).double().clamp(min=1)
        return cls(source, target, train, dev, counts / counts.sum())
