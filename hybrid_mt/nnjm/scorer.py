"""The C++ scorer, from Python. It needs no torch, and numpy only for arrays of ids."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_aligned
from hybrid_mt.corpus.lines import display_name, read_blocks
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nnjm.examples import AlignedFiles
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.resources import thread_count

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_LARGEST_EXPONENT = 709  # math.exp overflows beyond it.


@dataclass(frozen=True)
class CorpusScores:
    """Each pair's total over its target words and </s>, as natural logarithms."""

    raw: list[float]
    normalised: list[float]
    ngram_count: int

    @property
    def perplexity(self) -> float:
        loss = -sum(self.normalised) / self.ngram_count
        return math.inf if loss > _LARGEST_EXPONENT else math.exp(loss)

    @property
    def log_z_mean(self) -> float:
        return (sum(self.raw) - sum(self.normalised)) / self.ngram_count


class JointScorer:
    """A stored model, memory-mapped. Threads may share one.

    An n-gram is the source window, the target history (oldest first) and the word. Scores are
    natural logarithms: raw, as the decoder uses them, unless `normalise` asks for the softmax.
    """

    def __init__(self, path: StrPath) -> None:
        self._model = _native.JointModel(path)

    @staticmethod
    def kernels() -> list[str]:
        """The values of HYBRID_MT_KERNEL that this processor can run, fastest first."""
        return _native.supported_kernels()

    @property
    def kernel(self) -> str:
        return self._model.kernel

    @property
    def source_radius(self) -> int:
        return self._model.shape.source_radius

    @property
    def history_length(self) -> int:
        return self._model.shape.history_length

    def source_ids(self, words: Sequence[str]) -> list[int]:
        """Markers such as <s> get their own ids, and unlisted words that of their class."""
        return list(map(self._model.source.symbol_id, words))

    def target_ids(self, words: Sequence[str]) -> list[int]:
        return list(map(self._model.target.symbol_id, words))

    def score_ngrams(
        self, ngrams: "NDArray[np.int64]", *, normalise: bool = False
    ) -> "NDArray[np.float32]":
        """Scores rows of ids. A history id of -1 means a word that is not known yet."""
        return self._model.score_ngrams(ngrams, normalise)

    def score_lookups(
        self, sentence: Sequence[int], lookups: "NDArray[np.int64]", *, exact: bool = True
    ) -> "NDArray[np.float32]":
        """Raw scores within one source sentence, whose windows are computed only once.

        Each row is the position of the window's centre, then the ids of the history and the word.
        Unless `exact`, the arithmetic is that of the search: 16-bit, where the model allows.
        """
        return self._model.score_lookups(sentence, lookups, exact)

    def score_file(
        self, path: StrPath, *, normalise: bool = False, encoding: str = "utf-8"
    ) -> Iterator[list[float]]:
        """Scores one n-gram of words a line, in blocks, as the lines arrive."""
        name = display_name(path).encode(errors="replace").decode()
        line = 1
        for block in read_blocks(path, encoding):
            scores = self._model.score_lines(block, name, line, normalise)
            line += len(scores)
            yield scores

    def score_corpus(
        self, corpus: AlignedFiles, *, threads: int | None = None, encoding: str = "utf-8"
    ) -> CorpusScores:
        aligned = read_aligned(*corpus, encoding)
        if len(aligned) == 0:
            raise InputError.at(corpus.source, None, "the corpus is empty")
        with progress("Scoring") as report:
            scores = self._model.score_pairs(aligned, thread_count(threads), report)
        return CorpusScores(scores.raw, scores.normalised, scores.ngram_count)
