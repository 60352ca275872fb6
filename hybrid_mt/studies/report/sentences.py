"""The test sentences and their translations, packed for the page's browser."""

import base64
import gzip
import json
from typing import NamedTuple

import numpy as np

from hybrid_mt.studies.counts import Counts, sentence_scores
from hybrid_mt.studies.results import Record, Results

_MOST_TRANSLATIONS = 100_000  # Over all the systems. They take a few megabytes.


class Packed(NamedTuple):
    systems: list[str]
    size: int
    total: int
    # Gzipped JSON in base 64. One sentence's translations are alike, so they shrink well together.
    data: str


def packed_sentences(
    results: Results, task: Record, runs: dict[str, dict[str, Counts]]
) -> Packed | None:
    """Of each system's first run. None unless two systems have kept their translations."""
    size = task["sentences"]
    sources, references = (results.text(f"study.{side}", size) for side in ("source", "reference"))
    texts, scores = {}, {}
    for name, by_seed in runs.items():
        seed = min(by_seed, key=int)
        if lines := results.text(f"{name}.{seed}.translation", size):
            texts[name], scores[name] = lines, sentence_scores("chrf", by_seed[seed]["chrf"])
    if not sources or not references or len(texts) < 2:
        return None
    spread = np.ptp(list(scores.values()), axis=0)
    rows = sorted(np.argsort(-spread, kind="stable")[: _MOST_TRANSLATIONS // len(texts)].tolist())
    domains = task.get("domain", [""] * size)
    content = {
        "systems": list(texts),
        "languages": task.get("languages", ["", ""]),
        "sentences": [
            {
                "line": row + 1,
                "domain": domains[row],
                "source": sources[row],
                "reference": references[row],
                "translations": [own[row] for own in texts.values()],
                "scores": [round(own[row], 1) for own in scores.values()],
            }
            for row in rows
        ],
    }
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    data = base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()
    return Packed(list(texts), len(rows), size, data)
