"""Tuning: decode the dev set, merge the n-best lists, run batch MIRA, and repeat."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from hybrid_mt import _native
from hybrid_mt.runtime.progress import Report, progress

log = logging.getLogger(__name__)

_N_BEST = 100
_EPOCHS = 30
_MAX_STEP = 0.01
_COLLAPSE_SHARE = 0.9  # Of the best BLEU so far.
# Tuning has settled when so many rounds running gain less, and lose less, than so much BLEU.
_SETTLED_ROUNDS, _SETTLED_GAIN, _SETTLED_LOSS = 3, 0.1, 0.5


class Tunable(Protocol):
    @property
    def weights(self) -> list[float]: ...

    @property
    def tunable(self) -> list[bool]: ...

    def collect(
        self,
        pool: _native.CandidatePool,
        weights: Sequence[float],
        sources: Sequence[str],
        count: int,
        threads: int,
        report: Report,
    ) -> float:
        """Adds n-best lists to the pool, and returns the BLEU of their first entries."""


@dataclass(frozen=True)
class TunedWeights:
    weights: list[float]
    bleu_before: float  # On the dev set's tokens, from 0 to 100.
    bleu_after: float

    def record(self, pairs: int, seed: int) -> dict[str, float]:
        return {
            "pairs": pairs,
            "seed": seed,
            "token_bleu_before": self.bleu_before,
            "token_bleu_after": self.bleu_after,
        }


def tune_weights(
    engine: Tunable,
    sources: Sequence[str],
    references: Sequence[str],
    *,
    iterations: int,
    seed: int,
    threads: int,
    until_settled: bool = False,
) -> TunedWeights:
    """The weights that translated the dev set best, the starting ones included."""
    pool = _native.CandidatePool(references)
    weights, tunable = list(engine.weights), list(engine.tunable)
    tried: list[tuple[float, list[float]]] = []
    for iteration in range(iterations + 1):
        if iteration > 0:
            settings = _native.MiraSettings(_EPOCHS, _MAX_STEP, seed * 1000 + iteration)
            with progress(f"Tuning {iteration}/{iterations}: MIRA") as report:
                weights = _native.batch_mira(pool, weights, tunable, settings, report)
        known = len(pool)
        with progress(f"Tuning {iteration}/{iterations}: decoding") as report:
            n_best = _N_BEST if iteration < iterations else 1
            bleu = 100 * engine.collect(pool, weights, sources, n_best, threads, report)
        log.info("Tuning %d/%d: dev BLEU %.2f on tokens", iteration, iterations, bleu)
        tried.append((bleu, weights))
        if flipped := _flipped_in_collapse(tried):
            log.info("Tuning: holding at 0 the weights that turned negative and misled the search")
            weights = [0.0 if i in flipped else weight for i, weight in enumerate(weights)]
            tunable = [free and i not in flipped for i, free in enumerate(tunable)]
        elif len(pool) == known:
            break
        elif until_settled and _has_settled([bleu for bleu, _ in tried]):
            log.info("Tuning has settled")
            break
    bleu, weights = max(tried, key=lambda attempt: attempt[0])
    log.info("Kept the weights with dev BLEU %.2f; it was %.2f at the start", bleu, tried[0][0])
    return TunedWeights(weights, tried[0][0], bleu)


def _has_settled(scores: Sequence[float]) -> bool:
    earlier, last = scores[:-_SETTLED_ROUNDS], scores[-_SETTLED_ROUNDS:]
    return bool(earlier) and all(
        -_SETTLED_LOSS < bleu - max(earlier) < _SETTLED_GAIN for bleu in last
    )


def _flipped_in_collapse(tried: Sequence[tuple[float, list[float]]]) -> set[int]:
    """The weights that turned negative, if BLEU has collapsed twice running.

    A negative weight on a probability makes the search prune the good phrases. The pool still holds
    them, and they still score best there, so MIRA sees nothing to correct.
    """
    best = max(bleu for bleu, _ in tried)
    if any(bleu >= _COLLAPSE_SHARE * best for bleu, _ in tried[-2:]):
        return set()
    changes = enumerate(zip(tried[0][1], tried[-1][1], strict=True))
    return {index for index, (first, last) in changes if last < 0 <= first}
