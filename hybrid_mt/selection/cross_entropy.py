"""Cross-entropy difference under n-gram models: Moore-Lewis on one side, MML on two."""

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.selection.method import Method, Scorer
from hybrid_mt.selection.portable import Mapped, Remade, domain_vocabulary

_MIN_COUNT = 2  # The domain's singletons stand for all unknown words.


class CrossEntropyDifference(Method):
    def __init__(self, domain: Batch, seed: int, threads: int, *, order: int = 4) -> None:
        super().__init__(domain, seed, threads)
        self._order = order
        self._vocabularies = [Remade(domain_vocabulary, side, _MIN_COUNT) for side in domain.sides]
        self._inside = self._models(domain)

    def against(self, general: Batch, unseen: Batch) -> Scorer:
        outside = self._models(general)

        def score(batch: Batch) -> NDArray[np.float64]:
            total = np.zeros(len(batch))
            for side, lines in enumerate(batch.sides):
                sentences = self._vocabularies[side].native.index(lines)
                gap = _native.log_probabilities(outside[side].native, sentences)
                gap -= _native.log_probabilities(self._inside[side].native, sentences)
                total += gap / (sentences.lengths() + 1)
            return total

        return score

    def _models(self, text: Batch) -> list[Mapped[_native.NgramModel]]:
        return [
            _opened(vocabulary.native.estimate(lines, self._order, self.threads), self.threads)
            for vocabulary, lines in zip(self._vocabularies, text.sides, strict=True)
        ]


def _opened(ngrams: _native.NgramList, threads: int) -> Mapped[_native.NgramModel]:
    return Mapped(_native.NgramModel, lambda path: ngrams.store(path, threads, lambda share: None))
