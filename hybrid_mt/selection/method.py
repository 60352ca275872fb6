"""What a selection method is. A new one is one module, and one entry in `methods.METHODS`."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.pools.words import word_counts

# Gives each pair a score; lower is more in-domain. Threads may share one, and a cluster gets it
# by cloudpickle, so it holds native objects through `portable`.
Scorer = Callable[[Batch], NDArray[np.float64]]


class Method(ABC):
    """Learns the domain once, and then contrasts it with one sample of the pool at a time."""

    pairs_at_once = 1  # The fewest that are worth giving to a scorer.
    learns_on_any_thread = True

    def __init__(self, domain: Batch, seed: int, threads: int) -> None:
        self.domain, self.seed, self.threads = domain, seed, threads
        self.domain_words = int(word_counts(domain).sum())

    @property
    def general_words(self) -> int:
        """The size that each sample of the pool should have."""
        return self.domain_words

    @abstractmethod
    def against(self, general: Batch, unseen: Batch) -> Scorer:
        """Learns from `general`. The other sample, `unseen`, may serve to calibrate."""
