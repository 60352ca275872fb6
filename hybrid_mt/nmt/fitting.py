"""Fitting a schedule as Farajian et al. (2017) do: first a rate for each bin, then the epochs."""

import logging
import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.memory.match import Match
from hybrid_mt.memory.memory import Memory
from hybrid_mt.nmt.adaptation import usable_matches
from hybrid_mt.nmt.model import Model
from hybrid_mt.nmt.schedule import (
    BINS,
    LI_MATCHES,
    LI_THRESHOLD,
    Schedule,
    bin_of,
    proportional_epochs,
)
from hybrid_mt.nmt.settings import DEFAULT_BEAM
from hybrid_mt.nmt.text import Pair
from hybrid_mt.nmt.trials import Trial
from hybrid_mt.runtime.progress import progress
from hybrid_mt.text.scoring import corpus_bleu

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Rows = Sequence[Sequence[str]]  # Each sentence's translation with each setting.

RATES = (0.0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75)
MOST_EPOCHS = (1, 2, 3, 5, 7, 9)  # Adapting must stay within five times the generic time.
_LI_SENTENCES = 300  # A step on 128 pairs takes seconds.


@dataclass(frozen=True)
class Fit:
    schedule: Schedule
    sentences: NDArray[np.int64]  # By bin.
    mean_gains: NDArray[np.float64]  # In sentence BLEU, by bin and rate.
    record: dict[str, Any]


def monotone_choice(gains: NDArray[np.float64]) -> list[int]:
    """A column for each row, never falling, with the greatest sum. Ties go to the lower column."""
    best = gains.copy()
    for row in range(1, len(best)):
        best[row] += np.maximum.accumulate(best[row - 1])
    columns = [gains.shape[1] - 1]
    for totals in best[::-1]:
        columns.append(int(totals[: columns[-1] + 1].argmax()))
    return columns[:0:-1]


def fit_schedule(
    model: Model, memory: Memory, dev: Sequence[Pair], li: bool, workers: Executor
) -> Fit:
    def each(title: str, work: Callable[[int], Result], among: range) -> list[Result]:
        results = []
        with progress(title) as report:
            for result in workers.map(work, among):
                results.append(result)
                report(len(results) / len(among))
        return results

    def bleu_by(settings: Sequence[Any], rows: Rows, among: range) -> dict[Any, float]:
        references, target = [dev[number][1] for number in among], model.description.target
        return {
            setting: round(corpus_bleu(translations, references, target), 2)
            for setting, translations in zip(settings, zip(*rows, strict=True), strict=True)
        }

    every, some = range(len(dev)), range(0, len(dev), math.ceil(len(dev) / _LI_SENTENCES))

    def search(pair: Pair, count: int, measure: Literal["bleu", "edits"]) -> list[Match]:
        """A dev pair is no match for itself: that would favour copying every match."""
        found = memory.search(pair[0], count + 1, measure=measure)
        others = [own for own in found if not (own.exact and own.target == pair[1].strip())]
        return usable_matches(model, others[:count])

    matches = [search(pair, 1, "bleu") for pair in dev]
    bins = [bin_of(own[0].similarity) if own else 0 for own in matches]
    trials = each("Translating", lambda number: Trial(model, *dev[number], DEFAULT_BEAM), every)

    stepped = each("Trying rates", lambda n: trials[n].by_rate(matches[n], RATES), every)
    gains = np.zeros((BINS, len(RATES)))
    for trial, number, translations in zip(trials, bins, stepped, strict=True):
        gains[number] += list(map(trial.gain, translations))
    # Where the dev set shows no difference, the default stands.
    departures = np.abs(np.subtract.outer(Schedule().rates, RATES))
    rates = tuple(RATES[column] for column in monotone_choice(gains - 1e-6 * departures))
    by_rate = bleu_by(RATES, stepped, every)

    def with_epochs(number: int) -> list[str]:
        epochs = [proportional_epochs(most)[bins[number]] for most in MOST_EPOCHS]
        rate = rates[bins[number]]
        found = {1: stepped[number][RATES.index(rate)]}
        if more := set(epochs) - {1}:
            found |= trials[number].by_epochs(matches[number], rate, more)
        return [found[count] for count in epochs]

    def with_many(number: int) -> list[str]:
        many = search(dev[number], LI_MATCHES, "edits")
        if many and many[0].similarity > LI_THRESHOLD:
            return trials[number].by_rate(many[:1], [_best(by_rate)]) * len(RATES)
        return trials[number].by_rate(many, RATES)

    by_epochs = bleu_by(MOST_EPOCHS, each("Trying epochs", with_epochs, every), every)
    by_li_rate = by_rate
    if li:
        by_li_rate = bleu_by(RATES, each("Trying rates for Li et al.", with_many, some), some)
    log.info(
        "Dev BLEU: generic %.2f, fixed %.2f, dynamic rate %.2f, dynamic rate and epochs %.2f",
        *(by_rate[0], max(by_rate.values()), by_epochs[1], max(by_epochs.values())),
    )
    sentences = np.bincount(bins, minlength=BINS)
    record = {
        "sentences_by_bin": sentences.tolist(),
        "bleu_by_fixed_rate": by_rate,
        "bleu_by_most_epochs": by_epochs,
    } | ({"bleu_by_li_rate": by_li_rate} if li else {})
    epochs = proportional_epochs(int(_best(by_epochs)))
    schedule = Schedule(rates, epochs, _best(by_rate), _best(by_li_rate))
    return Fit(schedule, sentences, gains / np.maximum(sentences, 1)[:, None], record)


def _best(scores: dict[float, float]) -> float:
    return max(scores, key=scores.__getitem__)
