"""Cross-entropy difference under two small joint models. Importing this loads torch."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.nnjm.dataset import ExampleSet, TrainingData
from hybrid_mt.nnjm.loop import Trainer
from hybrid_mt.nnjm.settings import JointModelSettings
from hybrid_mt.nnjm.vocabulary import SOURCE_MARKERS, TARGET_MARKERS
from hybrid_mt.pools.words import first_words, shuffled
from hybrid_mt.runtime.torch.hardware import torch_threads
from hybrid_mt.selection.method import Method, Scorer
from hybrid_mt.selection.portable import Mapped, Remade, domain_vocabulary

_SETTINGS = JointModelSettings(
    embedding=32, hidden=96, epochs=4, batch=256, noise_samples=200, learning_rate=0.005
)
_MIN_COUNT = 2
_VOCABULARY = 10_000
_ANCHOR_WORDS = 200_000
_DUMMY_PAIRS = 10  # They make unk_o known to the domain's model, but improbable.
_ONE_HELD_OUT_IN = 20
_MOST_HELD_OUT = 500


class JointDifference(Method):
    """Words are spelled as numbers in the domain's vocabulary, `unk` or `unk_o`."""

    pairs_at_once = 20_000  # They are word-aligned together.
    learns_on_any_thread = False  # Torch has one seed and one thread count for the process.

    def __init__(self, domain: Batch, seed: int, threads: int) -> None:
        super().__init__(domain, seed, threads)
        self._words = [
            Remade(domain_vocabulary, side, _MIN_COUNT, _VOCABULARY) for side in domain.sides
        ]
        self._source, self._target = (
            Remade(_numbered_vocabulary, markers, len(words.native))
            for markers, words in zip((SOURCE_MARKERS, TARGET_MARKERS), self._words, strict=True)
        )
        domain = shuffled(domain, seed)
        # Aligned with every batch, so that a small one has enough to learn links from.
        self._anchors = self._spelled(first_words(domain, _ANCHOR_WORDS))
        dummies = Batch((_native.Lines("unk_o\n" * _DUMMY_PAIRS),) * 2)
        self._inside = self._train(Batch.join([self._spelled(domain), dummies], 2))

    def against(self, general: Batch, unseen: Batch) -> Scorer:
        outside = self._train(self._spelled(general))

        def score(batch: Batch) -> NDArray[np.float64]:
            examples = self._examples(self._spelled(batch))
            starts = examples.pair_starts()[: len(batch) + 1]
            gaps = np.empty(starts[-1])
            for rows in np.array_split(np.arange(len(gaps)), 1 + len(gaps) // 10_000):
                ngrams = examples.ngrams(rows)
                gaps[rows] = outside.native.score_ngrams(ngrams, False)
                gaps[rows] -= self._inside.native.score_ngrams(ngrams, False)
            return np.asarray(np.add.reduceat(gaps, starts[:-1]) / np.diff(starts) / np.log(10))

        return score

    def _spelled(self, batch: Batch) -> Batch:
        sides = zip(self._words, batch.sides, strict=True)
        return Batch(tuple(words.native.spell(side) for words, side in sides))

    def _examples(self, spelled: Batch) -> _native.JointExamples:
        """Those of the given pairs come first, and the anchors' after them."""
        texts = [bytes(side) for side in Batch.join([spelled, self._anchors], 2).sides]
        source, target = (_native.IndexedText(_reader(text)) for text in texts)
        links: list[bytes] = []
        method, writer = (
            _native.Symmetrisation.GROW_DIAG_FINAL_AND,
            _native.TextWriter(links.append),
        )
        _native.align_corpus(source, target, method, writer, 1, lambda share: None)
        corpus = _native.AlignedCorpus(*map(_reader, (*texts, b"".join(links))))
        context = _SETTINGS.source_radius, _SETTINGS.history_length
        return _native.JointExamples(corpus, self._source.native, self._target.native, *context)

    def _train(self, spelled: Batch) -> Mapped[_native.JointModel]:
        examples = self._examples(spelled)
        rows = np.arange(len(spelled) + len(self._anchors))
        held = min(len(spelled) // _ONE_HELD_OUT_IN, _MOST_HELD_OUT)
        train = ExampleSet.of_pairs(examples, (held <= rows) & (rows < len(spelled)))
        dev = ExampleSet.of_pairs(examples, rows < held) if held else train
        data = TrainingData.of(self._source.native, self._target.native, train, dev)
        # On one thread, since torch's sums depend on how many there are.
        with torch_threads(1):
            trainer = Trainer.from_scratch(data, _SETTINGS, self.seed, torch.device("cpu"))
            trainer.fit(None)
            return Mapped(_native.JointModel, trainer.network.save)


def _numbered_vocabulary(markers: Sequence[str], size: int) -> _native.JointVocabulary:
    return _native.JointVocabulary([*markers, "unk", "unk_o", *map(str, range(1, size))])


def _reader(text: bytes) -> _native.LineReader:
    return _native.LineReader("the pool", iter([text]))
