"""The multi task's tables, from the stored counts alone."""

import json
from collections.abc import Sequence

import numpy as np
from metric_counts import Counts, bleu_gain_interval, read_counts, score
from multi_task import CONTROL, DOMAINS, RESULTS
from numpy.typing import NDArray

COMPARISONS = (
    ("hybrid-memory", "hybrid"),
    *(("nmt-dynamic", other) for other in ("nmt", "nmt-fixed", "nmt-li", "nmt-oracle")),
)


def print_tables(systems: Sequence[str]) -> None:
    stream = json.loads((RESULTS / "stream.json").read_text())
    domains, similarity = np.array(stream["domain"]), 100 * np.array(stream["similarity"])
    parts = {domain: domains == domain for domain in DOMAINS}
    parts |= {"All nine": domains != CONTROL, CONTROL: domains == CONTROL}
    paths = {name: RESULTS / f"{name}.counts.json.gz" for name in systems}
    counts = {name: read_counts(path)["bleu"] for name, path in paths.items() if path.exists()}

    _head("Similarity", *counts)
    for part, rows in parts.items():
        scores = (f"{score('bleu', own[rows]):.1f}" for own in counts.values())
        _row(part, f"{similarity[rows].mean():.0f}", *scores)

    pairs = [pair for pair in COMPARISONS if set(pair) <= counts.keys()]
    _head(*(" over ".join(pair) for pair in pairs))
    for part, rows in parts.items():
        _row(part, *(_gain(counts[ours][rows], counts[theirs][rows]) for ours, theirs in pairs))
    single = [parts[domain] for domain in (*DOMAINS, CONTROL)]
    correlations = (
        np.corrcoef(
            [similarity[rows].mean() for rows in single],
            [
                score("bleu", counts[ours][rows]) - score("bleu", counts[theirs][rows])
                for rows in single
            ],
        )[0, 1]
        for ours, theirs in pairs
    )
    _row("Pearson's r with similarity", *(f"{value:.2f}" for value in correlations))


def _gain(ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> str:
    runs: list[Counts] = [{"bleu": ours}, {"bleu": theirs}]
    low, high = bleu_gain_interval(runs[:1], runs[1:])
    return f"{score('bleu', ours) - score('bleu', theirs):+.1f} ({low:+.1f} to {high:+.1f})"


def _head(*titles: str) -> None:
    print()
    _row("Domain", *titles)
    print("|---|" + "--:|" * len(titles))


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |")
