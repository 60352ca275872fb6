"""Each sentence's BLEU, chrF and TER counts. Scores and significance tests need nothing else."""

import gzip
import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.base import Metric

from hybrid_mt.errors import InputError
from hybrid_mt.runtime.output import new_file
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
    with new_file(path, overwrite=True) as staged:
        staged.write_bytes(
            gzip.compress(json.dumps(counts, separators=(",", ":")).encode(), mtime=0)
        )
    return {name: str(metric.get_signature()) for name, metric in metrics.items()}


def read_counts(path: Path, sentences: int) -> Counts:
    try:
        stored = json.loads(gzip.decompress(path.read_bytes()))
        counts = {name: np.array(stored[name], dtype=np.float64) for name in _METRICS}
    except FileNotFoundError:
        raise InputError.at(path, None, "no such file") from None
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, LookupError, TypeError):
        raise InputError.at(path, None, "damaged or cut short") from None
    if any(rows.shape[:-1] != (sentences,) for rows in counts.values()):
        raise InputError.at(path, None, f"it does not count the {sentences:,} test sentences")
    return counts


def sentence_scores(metric: str, rows: Rows) -> list[float]:
    return [_of_totals(metric, row) for row in rows.tolist()]


def score(metric: str, rows: Rows) -> float:
    return _of_totals(metric, rows.sum(axis=0).tolist())


def paired_gain(runs: Sequence[Rows], baselines: Sequence[Rows]) -> Gain:
    """In mean BLEU over the runs. The test is two-sided.

    The bootstrap draws the same sentences for both systems, and each one's runs apart.
    """
    random = np.random.default_rng(1)

    def drawn(size: int) -> Rows:
        """How often each is taken. The first row takes each once."""
        draws = random.multinomial(size, np.full(size, 1 / size), RESAMPLES)
        return np.vstack([np.ones(size), draws])

    samples = drawn(len(runs[0]))
    ours, theirs = (
        np.average([_bleu(samples @ run) for run in side], 0, drawn(len(side)).T)
        for side in (runs, baselines)
    )
    observed, resampled = (ours - theirs)[0], (ours - theirs)[1:]
    as_far = np.sum(np.abs(resampled - resampled.mean()) >= abs(observed))
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Gain(*map(float, (observed, low, high, (as_far + 1) / (RESAMPLES + 1))))


def _bleu(totals: Rows) -> Rows:
    """sacrebleu's BLEU of each row. Asking it for each of the samples would take many seconds."""
    lengths, wanted, matched, counted = totals[:, 0], totals[:, 1], totals[:, 2:6], totals[:, 6:]
    smoothed = np.where(matched > 0, matched, 0.5 ** np.cumsum(matched == 0, axis=1))
    log_precision = np.log(smoothed / np.maximum(counted, 1)).mean(axis=1)
    log_brevity = np.minimum(0, 1 - wanted / np.maximum(lengths, 1))
    is_defined = matched.any(axis=1) & counted.all(axis=1)
    return np.where(is_defined, 100 * np.exp(log_precision + log_brevity), 0)


def _of_totals(metric: str, totals: list[float]) -> float:
    return float(_METRICS[metric]._compute_score_from_stats(totals).score)
