"""Corpus scores with sacrebleu's signatures."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hybrid_mt.corpus.lines import display_name, read_lines
from hybrid_mt.errors import InputError, Paths, as_paths, require_choice
from hybrid_mt.text.sniffing import looks_tokenised

if TYPE_CHECKING:
    from sacrebleu.metrics.base import Metric

log = logging.getLogger(__name__)

_SAMPLE_LINES = 1000
METRICS = ("bleu", "chrf", "ter")


@dataclass(frozen=True)
class Score:
    hypothesis: str  # The file's name.
    metric: str
    score: float
    signature: str


def evaluate(
    hypotheses: Paths,
    *,
    references: Paths,
    metrics: str | Sequence[str] = METRICS,
    lowercase: bool = False,
    encoding: str = "utf-8",
) -> list[Score]:
    """Scores each file of detokenised translations against all the reference files.

    `lowercase` is sacrebleu's `-lc` and `--chrf-lowercase`; TER always ignores case. `encoding` is
    the references'; hypotheses are UTF-8, as `translate` writes them.
    """
    reference_files, hypothesis_files = as_paths(references), as_paths(hypotheses)
    if not reference_files:
        raise InputError("there is no reference to score against")
    metrics = [name.lower() for name in ([metrics] if isinstance(metrics, str) else metrics)]
    for name in metrics:
        require_choice("metric", name, METRICS)
    lines = {path: list(read_lines(path, encoding)) for path in reference_files}
    for path in hypothesis_files:
        if path not in lines:
            lines[path] = list(read_lines(path, advice="save the translations as UTF-8"))
    first = reference_files[0]
    if not lines[first]:
        raise InputError.at(display_name(first), None, "the reference is empty")
    for path in lines:
        if len(lines[path]) != len(lines[first]):
            counts = {display_name(file): len(lines[file]) for file in (first, path)}
            raise InputError.unequal_lines(counts)

    for path in hypothesis_files:
        if looks_tokenised(lines[path][:_SAMPLE_LINES]):
            log.warning("%s looks tokenised; the metrics expect raw text", display_name(path))

    reference_lines = [lines[path] for path in reference_files]
    scorers = {name: _metric(name, lowercase, reference_lines) for name in metrics}
    return [
        Score(
            display_name(path),
            name,
            scorer.corpus_score(lines[path], None).score,
            str(scorer.get_signature()),
        )
        for path in hypothesis_files
        for name, scorer in scorers.items()
    ]


def _metric(name: str, lowercase: bool, references: list[list[str]]) -> "Metric":
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.metrics.chrf import CHRF
    from sacrebleu.metrics.ter import TER

    if name == "ter":
        return TER(references=references)
    if name == "chrf":
        return CHRF(lowercase=lowercase, references=references)
    # force drops sacrebleu's own warning about tokenised text, whose advice does not apply here.
    return BLEU(lowercase=lowercase, force=True, references=references)
