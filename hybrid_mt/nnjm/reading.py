"""From aligned files to the examples that a network is trained and judged on."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_aligned, read_indexed
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nnjm.dataset import ExampleSet, TrainingData
from hybrid_mt.nnjm.examples import AlignedFiles
from hybrid_mt.nnjm.settings import JointModelSettings
from hybrid_mt.nnjm.vocabulary import (
    SOURCE_MARKERS,
    TARGET_MARKERS,
    UNSEEN,
    domain_words,
    frequent_words,
    has_two_classes,
)

log = logging.getLogger(__name__)

Vocabularies = tuple[_native.JointVocabulary, _native.JointVocabulary]
Context = tuple[int, int]  # The source radius and the history length.

_HELD_OUT_SHARE = 0.05
_MOST_HELD_OUT = 1000
_DUMMY_PAIRS = 10


class Text(NamedTuple):
    name: StrPath
    corpus: _native.AlignedCorpus
    complete: NDArray[np.bool_]  # The pairs with words on both sides.

    @classmethod
    def read(cls, files: AlignedFiles, encoding: str) -> Self:
        corpus = read_aligned(*files, encoding)
        complete = np.array(_native.has_both_sides(corpus), dtype=np.bool_)
        if not complete.any():
            raise InputError.at(files.source, None, "no pair has words on both sides")
        if skipped := np.count_nonzero(~complete):
            log.info("%s: pairs skipped for an empty side: %d", files.source, skipped)
        return cls(files.source, corpus, complete)

    def examples(self, words: Vocabularies, context: Context) -> ExampleSet:
        examples = _native.JointExamples(self.corpus, *words, *context)
        return ExampleSet.of_pairs(examples, self.complete)


def choose_vocabularies(
    text: Text,
    in_domain: AlignedFiles | None,
    domain_only: tuple[StrPath, StrPath] | None,
    settings: JointModelSettings,
    encoding: str,
) -> Vocabularies:
    source = SOURCE_MARKERS, settings.source_vocabulary, settings.min_count
    target = TARGET_MARKERS, settings.target_vocabulary, settings.min_count
    if domain_only:
        sides = [read_indexed(path, encoding) for path in domain_only]
        for path, side in zip(domain_only, sides, strict=True):
            if not side.words():
                raise InputError.at(path, None, "has no words to make a vocabulary of")
        return domain_words(sides[0], *source), domain_words(sides[1], *target)
    domain = read_aligned(*in_domain, encoding) if in_domain else text.corpus
    return (
        frequent_words(text.corpus.source, domain.source, *source),
        frequent_words(text.corpus.target, domain.target, *target),
    )


def training_data(
    texts: Sequence[Text],
    dev: Text | None,
    words: Vocabularies,
    context: Context,
    seed: int,
    *,
    is_seen: bool = False,
) -> TrainingData:
    """With no dev text, some pairs of the first text are held out.

    That is of no use if the network has seen the text, so such pairs are then trained on too.
    """
    held = np.zeros_like(texts[0].complete) if dev else _hold_out(texts[0], seed)
    examples = _native.JointExamples(texts[0].corpus, *words, *context)
    dev_set = dev.examples(words, context) if dev else ExampleSet.of_pairs(examples, held)
    chosen = [texts[0].complete if is_seen else texts[0].complete & ~held]
    for text in [*texts[1:], *([_dummies()] if has_two_classes(words[1]) else [])]:
        examples.append(text.corpus, *words)
        chosen.append(text.complete)
    data = TrainingData.of(*words, ExampleSet.of_pairs(examples, np.concatenate(chosen)), dev_set)
    return replace(data, dev_is_seen=is_seen and not dev)


def _dummies() -> Text:
    """They make <unk_o> known to a model of the domain's own text, but improbable."""
    lines = (f"{line}\n".encode() * _DUMMY_PAIRS for line in (UNSEEN, UNSEEN, "0-0"))
    corpus = _native.AlignedCorpus(*(_native.LineReader(UNSEEN, iter([side])) for side in lines))
    return Text(UNSEEN, corpus, np.ones(_DUMMY_PAIRS, dtype=np.bool_))


def _hold_out(text: Text, seed: int) -> NDArray[np.bool_]:
    pairs = np.flatnonzero(text.complete)
    if len(pairs) < 2:
        raise InputError.at(text.name, None, "one pair is too few to hold out a dev set from")
    count = min(math.ceil(_HELD_OUT_SHARE * len(pairs)), _MOST_HELD_OUT)
    held = np.zeros_like(text.complete)
    held[np.random.default_rng(seed).choice(pairs, count, replace=False)] = True
    return held
