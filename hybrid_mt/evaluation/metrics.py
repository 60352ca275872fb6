"""Corpus scores with sacrebleu's signatures."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hybrid_mt.corpus.formats import require_one_language
from hybrid_mt.corpus.lines import ENCODING_ADVICE, display_name, read_lines
from hybrid_mt.corpus.segments import Role, is_segment_file, read_versions
from hybrid_mt.errors import InputError, Paths, StrPath, argument, as_paths, require_choice
from hybrid_mt.text.sniffing import looks_tokenised

if TYPE_CHECKING:
    from sacrebleu.metrics.base import Metric

    from hybrid_mt.evaluation.terms import TermCounter
    from hybrid_mt.glossary.glossary import GlossaryLike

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
    references: Paths = (),
    metrics: str | Sequence[str] = METRICS,
    lowercase: bool = False,
    encoding: str = "utf-8",
    glossary: "GlossaryLike | None" = None,
    source: StrPath | None = None,
    source_language: str | None = None,
    target: str | None = None,
) -> list[Score]:
    """Scores each file of detokenised translations against all the reference files.

    `lowercase` is sacrebleu's `-lc` and `--chrf-lowercase`; TER always ignores case. `encoding` is
    the references'; hypotheses are UTF-8, as `translate` writes them. The `target` language, or
    else the references' script, chooses the tokeniser.

    With a `glossary` and the `source` text, the metric "terms" is the percentage of the terms there
    that a translation uses. That needs no reference. File names or the glossary may tell the
    languages, `source_language` and `target`.
    """
    reference_files, hypothesis_files = as_paths(references), as_paths(hypotheses)
    if (glossary is None) != (source is None):
        raise InputError(f"{argument('glossary')} and {argument('source')} go together")
    if not reference_files and source is None:
        raise InputError("there is no reference to score against")
    metrics = [name.lower() for name in ([metrics] if isinstance(metrics, str) else metrics)]
    for name in metrics:
        require_choice("metric", name, METRICS)
    reference_texts = [
        (display_name(path), lines)
        for path in reference_files
        for lines in _texts(path, encoding, "ref", ENCODING_ADVICE)
    ]
    source_texts = [
        (display_name(path), _texts(path, encoding, "src", ENCODING_ADVICE)[0])
        for path in filter(None, [source])
    ]
    lines = {
        path: _texts(path, "utf-8", "hyp", "save the translations as UTF-8")[0]
        for path in dict.fromkeys(hypothesis_files)
    }
    given = reference_texts + source_texts
    first, size = given[0][0], len(given[0][1])
    if not size:
        raise InputError.at(
            first, None, f"the {'reference' if reference_texts else 'source'} is empty"
        )
    for name, own in (*given, *((display_name(path), lines[path]) for path in lines)):
        if len(own) != size:
            other = name if name != first else "another translation in it"
            raise InputError.unequal_lines({first: size, other: len(own)})

    for path in hypothesis_files:
        if looks_tokenised(lines[path][:_SAMPLE_LINES]):
            log.warning("%s looks tokenised; the metrics expect raw text", display_name(path))

    reference_lines = [own for _, own in reference_texts]
    scorers = _scorers(metrics, reference_lines, lowercase, target) if reference_lines else {}
    counter = None
    if glossary is not None and source is not None:
        texts = [source], reference_files + hypothesis_files
        counter = _term_counter(glossary, source_texts[0], (source_language, target), texts)
    scores = []
    for path in hypothesis_files:
        for name, scorer in scorers.items():
            score = scorer.corpus_score(lines[path], None).score
            scores.append(Score(display_name(path), name, score, str(scorer.get_signature())))
        if counter:
            used, forbidden = counter.counts(lines[path])
            signature = (
                f"used:{used}|terms:{counter.total}|forbidden:{forbidden}|lang:{counter.languages}"
            )
            share = 100 * used / counter.total
            scores.append(Score(display_name(path), "terms", share, signature))
    return scores


def _term_counter(
    glossary: "GlossaryLike",
    source: tuple[str, list[str]],
    given: tuple[str | None, str | None],
    texts: tuple[Sequence[StrPath], Sequence[StrPath]],
) -> "TermCounter":
    from hybrid_mt.evaluation.terms import TermCounter, languages_for
    from hybrid_mt.glossary.glossary import Glossary, as_glossary

    if isinstance(glossary, Glossary):
        given = given[0] or glossary.source, given[1] or glossary.target
    files = [] if isinstance(glossary, Glossary | Mapping) else as_paths(glossary)
    counter = TermCounter(as_glossary(glossary, *languages_for(given, texts, files)), source[1])
    if not counter.total:
        raise InputError.at(
            source[0], None, "it has none of the glossary's terms, so there is no share"
        )
    return counter


def _texts(path: StrPath, encoding: str, role: Role, advice: str) -> list[list[str]]:
    require_one_language(path)
    if is_segment_file(path, encoding):
        return read_versions(path, encoding, role)
    return [list(read_lines(path, encoding, advice=advice))]


def _scorers(
    names: Sequence[str], references: list[list[str]], lowercase: bool, language: str | None
) -> dict[str, "Metric"]:
    from hybrid_mt.text.scoring import bleu_tokeniser, metric

    tokeniser = bleu_tokeniser(references[0], language)
    return {
        own: metric(own, tokeniser, lowercase=lowercase, references=references) for own in names
    }
