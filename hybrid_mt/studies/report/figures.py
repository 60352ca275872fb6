"""A study's figures as JSON data, from its stored results alone."""

from collections.abc import Collection
from statistics import mean, stdev
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.studies.corpora import domain_of
from hybrid_mt.studies.counts import Counts, paired_gain, score
from hybrid_mt.studies.plan import Comparison, Plan
from hybrid_mt.studies.results import FORMAT_VERSION, Record

Chosen = NDArray[np.bool_]  # Of the test sentences.

SIMILARITY_BINS = 5


def figures_of(
    plan: Plan,
    task: Record,
    records: dict[str, Record],
    counts: dict[str, dict[str, Counts]],
    terms: Record,
) -> Record:
    """`records` and `counts` are of the systems that have been run, the counts by seed."""
    runs = {name: list(own.values()) for name, own in counts.items()}
    stream, overlap = Stream(task), task.get("overlap", {})
    seen = [own["seen"] for name, own in overlap.items() if domain_of(name) not in stream.controls]
    own_records = {name: records[name] for name in plan.own_systems() if name in records}
    code = _grouped({name: _code(own) for name, own in own_records.items()})
    return {
        "version": FORMAT_VERSION,
        "title": plan.title,
        "note": plan.note,
        "test_sentences": int(stream.total.sum()),
        "controls": stream.controls,
        "seen": sum(seen) if overlap else None,
        "overlap": overlap,
        "dev_left_out": task.get("dev_left_out", 0),
        "code": code,
        "cautions": _cautions(code, own_records),
        "glossaries": {label: _term_use(own, runs) for label, own in terms.items() if own["terms"]},
        "similarity": stream.mean_similarities(),
        "systems": {name: _system(records[name], own, stream) for name, own in runs.items()},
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


def _code(record: Record) -> str:
    return f"hybrid-mt {record['code']}" if "code" in record else "an earlier release"


def _grouped(values: dict[str, str]) -> dict[str, list[str]]:
    return {value: [name for name in values if values[name] == value] for value in values.values()}


def _cautions(code: dict[str, list[str]], records: dict[str, Record]) -> list[str]:
    """Reasons why a gain may not come from the systems' settings."""
    cautions = []
    if len(code) > 1:
        made = "; ".join(f"{label} made {', '.join(names)}" for label, names in code.items())
        cautions.append(f"Different code made these runs, which may explain a gain: {made}.")
    key = "generic_model"
    models = _grouped({name: own[key] for name, own in records.items() if key in own})
    if len(models) > 1:
        groups = "; ".join(map(", ".join, models.values()))
        cautions.append(f"These neural systems come from different generic models: {groups}.")
    return cautions


def _term_use(counted: Record, systems: Collection[str]) -> Record:
    """In percent of the glossary's terms that the test set holds."""

    def share(used: float) -> float:
        return round(100 * used / int(counted["terms"]), 1)

    used = counted["used"]
    return {
        "terms": counted["terms"],
        "reference": share(counted["reference"]),
        "systems": {name: share(mean(used[name])) for name in systems if name in used},
    }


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
    copied = ("dev_perplexity", "training_seconds", "machine", "settings", "signatures", "code")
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
