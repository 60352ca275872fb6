"""Each sentence's BLEU, chrF and TER counts. Scores and significance tests need nothing else."""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU, CHRF, TER

# sacrebleu has no public way to a sentence's counts, or from their sum to a score.
_METRICS = {"bleu": BLEU(lowercase=True), "chrf": CHRF(lowercase=True), "ter": TER()}
_CASED = {"bleu": BLEU(), "chrf": CHRF(), "ter": TER(case_sensitive=True)}
_RESAMPLES = 2000

Counts = dict[str, NDArray[np.float64]]


def write_counts(
    translations: Sequence[str], references: Sequence[str], path: Path, *, cased: bool = False
) -> None:
    counts = {
        name: metric._extract_corpus_statistics(translations, [references])
        for name, metric in (_CASED if cased else _METRICS).items()
    }
    path.write_bytes(gzip.compress(json.dumps(counts, separators=(",", ":")).encode(), mtime=0))


def read_counts(path: Path) -> Counts:
    stored = json.loads(gzip.decompress(path.read_bytes()))
    return {name: np.array(rows, dtype=np.float64) for name, rows in stored.items()}


def score(metric: str, rows: NDArray[np.float64]) -> float:
    return float(_METRICS[metric]._compute_score_from_stats(rows.sum(axis=0).tolist()).score)


def bleu_gain_interval(runs: Sequence[Counts], baselines: Sequence[Counts]) -> list[float]:
    """The central 95% of the gain in mean BLEU, by paired bootstrap over the sentences."""
    size = len(runs[0]["bleu"])
    gains = []
    for rows in np.random.default_rng(1).integers(size, size=(_RESAMPLES, size)):
        ours, theirs = (
            np.mean([score("bleu", run["bleu"][rows]) for run in side])
            for side in (runs, baselines)
        )
        gains.append(ours - theirs)
    return list(np.percentile(gains, [2.5, 97.5]))
