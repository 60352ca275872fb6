"""The stage of `train` that finds the stray bad pairs of the training corpora."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from hybrid_mt.cleaning.judge import Judge
from hybrid_mt.cleaning.pairs import Pairs
from hybrid_mt.cleaning.survey import SAMPLE_WORDS, Survey
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.errors import StrPath
from hybrid_mt.pools.words import word_counts
from hybrid_mt.runtime.streaming import batches_of, ordered_map
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.reading import Reading

# A bad pair costs a phrase-based system less than a lost good one does.
_LEAST_ODDS = 20.0
_SEED = 1  # Fixed, so that runs with other seeds share every stage.
_BATCH = 4096


def without_bad_pairs(
    context: RunContext, corpora: Mapping[str, Sequence[StrPath]], reading: Reading
) -> Reading:
    """A reading that skips them. One judge serves all the corpora."""
    parts = [corpora["in-domain"], corpora["out-domain"]]
    judged = [corpus for part in parts for corpus in part]
    languages = reading.source, reading.target

    def make(folder: Path) -> None:
        sample = _sample(parts, reading)
        judge = Judge(sample, None, languages, _SEED, context.threads) if sample else None
        for number, corpus in enumerate(judged):
            with (folder / str(number)).open("wb") as file:
                if judge:
                    batches = _batches(corpus, reading)
                    file.writelines(ordered_map(partial(_reasons, judge), batches, context.threads))

    digests = [list(map(reading.digests, part)) for part in parts]
    key = [digests, languages, reading.encoding, _LEAST_ODDS]
    folder = context.work.stage("verdicts", "Looking for bad pairs", key, make)
    files = {Path(corpus): folder / str(number) for number, corpus in enumerate(judged)}
    return replace(reading, verdicts=files)


def _sample(parts: Sequence[Sequence[StrPath]], reading: Reading) -> Batch:
    """The domain may fill half of it, so that it is never judged by other text alone."""
    samples, words = [], SAMPLE_WORDS // 2 if parts[1] else SAMPLE_WORDS
    for corpora in parts:
        survey = Survey(_SEED, words)
        for corpus in corpora:
            for pairs in _batches(corpus, reading):
                survey.add(pairs.text)
        if len(survey):
            samples.append(survey.sample.batch)
            words = SAMPLE_WORDS - min(words, int(word_counts(samples[-1]).sum()))
    return Batch.join(samples, 2)


def _batches(corpus: StrPath, reading: Reading) -> Iterator[Pairs]:
    pairs = reading.pairs(corpus, for_tuning=False)
    for some in batches_of(pairs, _BATCH):
        yield Pairs.of(*zip(*some, strict=True))


def _reasons(judge: Judge, pairs: Pairs) -> bytes:
    return judge.verdicts(pairs, _LEAST_ODDS).reasons.tobytes()
