"""Corpus scores with sacrebleu's signatures."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hybrid_mt.corpus.formats import require_one_language
from hybrid_mt.corpus.lines import ENCODING_ADVICE, display_name, read_lines
from hybrid_mt.corpus.segments import Role, is_segment_file, read_versions
from hybrid_mt.errors import InputError, Paths, StrPath, as_paths, require_choice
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
    reference_texts = [
        (display_name(path), lines)
        for path in reference_files
        for lines in _texts(path, encoding, "ref", ENCODING_ADVICE)
    ]
    lines = {
        path: _texts(path, "utf-8", "hyp", "save the translations as UTF-8")[0]
        for path in dict.fromkeys(hypothesis_files)
    }
    first, size = reference_texts[0][0], len(reference_texts[0][1])
    if not size:
        raise InputError.at(first, None, "the reference is empty")
    for name, own in (*reference_texts, *((display_name(path), lines[path]) for path in lines)):
        if len(own) != size:
            other = name if name != first else "another translation in it"
            raise InputError.unequal_lines({first: size, other: len(own)})

    for path in hypothesis_files:
        if looks_tokenised(lines[path][:_SAMPLE_LINES]):
            log.warning("%s looks tokenised; the metrics expect raw text", display_name(path))

    reference_lines = [own for _, own in reference_texts]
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


def _texts(path: StrPath, encoding: str, role: Role, advice: str) -> list[list[str]]:
    require_one_language(path)
    if is_segment_file(path, encoding):
        return read_versions(path, encoding, role)
    return [list(read_lines(path, encoding, advice=advice))]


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
