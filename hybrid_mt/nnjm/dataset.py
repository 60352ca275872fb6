"""Sets of examples, gathered into n-grams one batch at a time."""

import hashlib
import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_aligned
from hybrid_mt.errors import InputError
from hybrid_mt.nnjm.examples import AlignedFiles
from hybrid_mt.nnjm.settings import JointModelSettings
from hybrid_mt.nnjm.vocabulary import SOURCE_MARKERS, TARGET_MARKERS, frequent_words

log = logging.getLogger(__name__)

_HELD_OUT_SHARE = 0.05
_MOST_HELD_OUT = 1000
_SCAN_BATCH = 1 << 16


@dataclass(frozen=True)
class ExampleSet:
    examples: _native.JointExamples
    indices: NDArray[np.int64]

    @classmethod
    def of_pairs(cls, examples: _native.JointExamples, chosen: NDArray[np.bool_]) -> Self:
        """The examples of the pairs that the mask chooses."""
        return cls(examples, np.flatnonzero(np.repeat(chosen, np.diff(examples.pair_starts()))))

    def __len__(self) -> int:
        return len(self.indices)

    def batches(
        self, size: int, shuffle: np.random.Generator | None = None
    ) -> Iterator[torch.Tensor]:
        indices = self.indices if shuffle is None else shuffle.permutation(self.indices)
        for start in range(0, len(indices), size):
            yield torch.from_numpy(self.examples.ngrams(indices[start : start + size]))

    def word_counts(self, vocabulary_size: int) -> torch.Tensor:
        """How often each target word is predicted."""
        counts = torch.zeros(vocabulary_size, dtype=torch.int64)
        for ngrams in self.batches(_SCAN_BATCH):
            counts += ngrams[:, -1].bincount(minlength=vocabulary_size)
        return counts

    def digest(self) -> str:
        digest = hashlib.sha256()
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

    @classmethod
    def read(
        cls,
        files: AlignedFiles,
        dev_files: AlignedFiles | None,
        domain_files: AlignedFiles | None,
        settings: JointModelSettings,
        seed: int,
        encoding: str,
    ) -> Self:
        corpus = read_aligned(*files, encoding)
        domain = read_aligned(*domain_files, encoding) if domain_files else corpus
        least = settings.min_count
        source = frequent_words(
            corpus.source, domain.source, SOURCE_MARKERS, settings.source_vocabulary, least
        )
        target = frequent_words(
            corpus.target, domain.target, TARGET_MARKERS, settings.target_vocabulary, least
        )
        context = settings.source_radius, settings.history_length
        examples = _native.JointExamples(corpus, source, target, *context)
        chosen = _complete_pairs(corpus, files)
        if dev_files is None:
            held = _hold_out(chosen, files, seed)
            dev = ExampleSet.of_pairs(examples, held)
            chosen &= ~held
        else:
            dev_corpus = read_aligned(*dev_files, encoding)
            dev_examples = _native.JointExamples(dev_corpus, source, target, *context)
            dev = ExampleSet.of_pairs(dev_examples, _complete_pairs(dev_corpus, dev_files))
        return cls.of(source, target, ExampleSet.of_pairs(examples, chosen), dev)

    @classmethod
    def of(
        cls,
        source: _native.JointVocabulary,
        target: _native.JointVocabulary,
        train: ExampleSet,
        dev: ExampleSet,
    ) -> Self:
        counts = train.word_counts(len(target)).double().clamp(min=1)
        return cls(source, target, train, dev, counts / counts.sum())


def _complete_pairs(corpus: _native.AlignedCorpus, files: AlignedFiles) -> NDArray[np.bool_]:
    complete = np.array(_native.has_both_sides(corpus), dtype=np.bool_)
    if not complete.any():
        raise InputError.at(files.source, None, "no pair has words on both sides")
    if skipped := np.count_nonzero(~complete):
        log.info("%s: pairs skipped for an empty side: %d", files.source, skipped)
    return complete


def _hold_out(usable: NDArray[np.bool_], files: AlignedFiles, seed: int) -> NDArray[np.bool_]:
    pairs = np.flatnonzero(usable)
    if len(pairs) < 2:
        raise InputError.at(files.source, None, "one pair is too few to hold out a dev set from")
    count = min(math.ceil(_HELD_OUT_SHARE * len(pairs)), _MOST_HELD_OUT)
    held = np.zeros_like(usable)
    held[np.random.default_rng(seed).choice(pairs, count, replace=False)] = True
    return held
