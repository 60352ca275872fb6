"""Each sentence's BLEU, chrF and TER counts. Scores and significance tests need nothing else."""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.base import Metric

from hybrid_mt.text.scoring import bleu_tokeniser
from hybrid_mt.text.scoring import metric as new_metric

RESAMPLES = 2000

Rows = NDArray[np.float64]  # One for each sentence.
Counts = dict[str, Rows]


class Gain(NamedTuple):
    bleu: float
    low: float  # With `high`, the central 95%.
    high: float
    p: float


def _metrics(tokeniser: str, lowercase: bool) -> dict[str, Metric]:
    return {
        "bleu": new_metric("bleu", tokeniser, lowercase=lowercase),
        "chrf": new_metric("chrf", tokeniser, lowercase=lowercase),
        "ter": new_metric("ter", tokeniser, case_sensitive=not lowercase),
    }


_METRICS = _metrics("13a", False)  # These matter to counting, and not to scoring the counts.


def write_counts(
    translations: Sequence[str],
    references: Sequence[str],
    path: Path,
    target: str,
    *,
    lowercase: bool,
) -> dict[str, str]:
    """Returns each metric's signature."""
    metrics = _metrics(bleu_tokeniser(references, target), lowercase)
    # sacrebleu has no public way to a sentence's counts, or from their sum to a score.
    counts = {
        name: metric._extract_corpus_statistics(translations, [references])
        for name, metric in metrics.items()
    }
    path.write_bytes(gzip.compress(json.dumps(counts, separators=(",", ":")).encode(), mtime=0))
    return {name: str(metric.get_signature()) for name, metric in metrics.items()}


def read_counts(path: Path) -> Counts:
    stored = json.loads(gzip.decompress(path.read_bytes()))
    return {name: np.array(rows, dtype=np.float64) for name, rows in stored.items()}


def score(metric: str, rows: Rows) -> float:
    return _of_totals(metric, rows.sum(axis=0).tolist())


def paired_gain(runs: Sequence[Rows], baselines: Sequence[Rows]) -> Gain:
    """In mean BLEU over the runs, by paired bootstrap over the sentences. The test is two-sided."""
    size = len(runs[0])
    draws = np.random.default_rng(1).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    samples = np.vstack([np.ones(size), draws])
    ours, theirs = (
        np.mean([[_of_totals("bleu", row) for row in (samples @ run).tolist()] for run in side], 0)
        for side in (runs, baselines)
    )
    observed, resampled = (ours - theirs)[0], (ours - theirs)[1:]
    as_far = np.sum(np.abs(resampled - resampled.mean()) >= abs(observed))
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Gain(*map(float, (observed, low, high, (as_far + 1) / (RESAMPLES + 1))))


def _of_totals(metric: str, totals: list[float]) -> float:
    return float(_METRICS[metric]._compute_score_from_stats(totals).score)
