"""A study's figures as JSON data, from its stored results alone."""

from statistics import mean, stdev
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ablation.counts import Counts, paired_gain, score
from ablation.plan import Comparison, Plan
from ablation.results import FORMAT_VERSION, Record, Results

Chosen = NDArray[np.bool_]  # Of the test sentences.

SIMILARITY_BINS = 5


def summarise(plan: Plan, results: Results) -> Record:
    task = results.task()
    runs = {name: own for name in plan.systems if task and (own := results.runs(name))}
    stream = Stream(task or {"sentences": 0})
    return {
        "version": FORMAT_VERSION,
        "title": plan.title,
        "note": plan.note,
        "test_sentences": int(stream.total.sum()),
        "controls": stream.controls,
        "similarity": stream.mean_similarities(),
        "systems": {name: _system(results.record(name), own, stream) for name, own in runs.items()},
        "not_run": [name for name in plan.systems if name not in runs],
        "comparisons": [
            _comparison(own, runs, stream)
            for own in plan.comparisons
            if own.baseline in runs and runs.keys() & set(own.systems)
        ],
    }


class Stream:
    """The parts of the test set."""

    def __init__(self, task: Record) -> None:
        labels = np.array(task.get("domain", [""] * task["sentences"]), dtype=str)
        self.controls: list[str] = task.get("controls", [])
        self.total: Chosen = ~np.isin(labels, self.controls)
        names = sorted(set(task.get("domain", ())), key=lambda name: (name in self.controls, name))
        self.domains: dict[str, Chosen] = {name: labels == name for name in names}
        self.similarity = 100 * np.array(task.get("similarity", []), dtype=float)

    def mean_similarities(self) -> dict[str, float]:
        parts = self.domains.items() if self.similarity.size else ()
        return {name: round(float(self.similarity[rows].mean()), 1) for name, rows in parts}

    def bins(self) -> list[Chosen]:
        numbers = np.minimum(self.similarity * SIMILARITY_BINS // 100, SIMILARITY_BINS - 1)
        return [numbers == number for number in np.unique(numbers)]


def _system(record: Record, runs: list[Counts], stream: Stream) -> Record:
    made, speeds = record.get("made", {}), record.get("words_per_second")
    dev = list(record["dev_bleu"].values())
    figures: Record = {
        metric: _spread([score(metric, run[metric][stream.total]) for run in runs])
        for metric in runs[0]
    }
    figures |= {
        "dev_bleu": None if None in dev else _spread(dev),
        "bleu_by_domain": {
            name: round(_bleu(runs, rows), 2) for name, rows in stream.domains.items()
        },
        "words_per_second": speeds and round(mean(speeds.values())),
    }
    if "selection" in made:
        figures["selection"] = made["selection"] | {"pairs": made["pairs"]["out-domain"]}
    elif "methods" in made:
        figures["out_domain_pairs"] = made["pairs"]["out-domain"]
    copied = ("dev_perplexity", "training_seconds", "machine", "settings", "signatures")
    return figures | {key: record.get(key) for key in copied}


def _comparison(comparison: Comparison, runs: dict[str, list[Counts]], stream: Stream) -> Record:
    baseline = runs[comparison.baseline]
    return {
        "title": comparison.title,
        "note": comparison.note,
        "baseline": comparison.baseline,
        "gains": {
            name: _gains(runs[name], baseline, stream)
            for name in comparison.systems
            if name in runs
        },
    }


def _gains(runs: list[Counts], baseline: list[Counts], stream: Stream) -> Record:
    def tested(rows: Chosen) -> dict[str, Any]:
        gain = paired_gain(*([run["bleu"][rows] for run in side] for side in (runs, baseline)))
        return {key: round(value, 4 if key == "p" else 2) for key, value in gain._asdict().items()}

    gains = tested(stream.total)
    if stream.domains:
        gains["by_domain"] = {name: tested(rows) for name, rows in stream.domains.items()}
    if stream.similarity.size:
        gains["by_similarity"] = [
            {
                "similarity": round(float(stream.similarity[rows].mean()), 1),
                "sentences": int(rows.sum()),
                "bleu": round(_bleu(runs, rows) - _bleu(baseline, rows), 2),
            }
            for rows in stream.bins()
        ]
        counted = [name for name in stream.domains if name not in stream.controls]
        similarities = [stream.mean_similarities()[name] for name in counted]
        by_domain = [gains["by_domain"][name]["bleu"] for name in counted]
        if len(by_domain) > 2 and min(np.ptp(similarities), np.ptp(by_domain)) > 0:
            gains["correlation"] = round(float(np.corrcoef(similarities, by_domain)[0, 1]), 2)
    return gains


def _bleu(runs: list[Counts], rows: Chosen) -> float:
    return mean(score("bleu", run["bleu"][rows]) for run in runs)


def _spread(values: list[float]) -> Record:
    return {
        "mean": round(mean(values), 2),
        "deviation": round(stdev(values), 2) if len(values) > 1 else None,
        "runs": [round(value, 2) for value in values],
    }
