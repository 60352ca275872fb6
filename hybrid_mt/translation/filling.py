"""`Translator.fill`: a file's segments through the pipeline, with a report of their warnings."""

import logging
from collections.abc import Callable, Iterator, Sequence

from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.filling import fill_catalogue
from hybrid_mt.documents.review import Origin, Review
from hybrid_mt.errors import StrPath
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.tally import WarningTally

log = logging.getLogger(__name__)

_MOST_SHOWN = 50
_ORIGINS = {"exact": Origin.EXACT, "replaced": Origin.REPLACED, "adapted": Origin.ADAPTED}


def fill(
    catalogue: StrPath,
    out: StrPath,
    languages: tuple[str, str],
    answers: Callable[[Sequence[Segment]], Iterator[Answer]],
    encoding: str,
    overwrite: bool,
    has_memory: bool,
) -> int:
    tally = WarningTally()

    def translate(segments: Sequence[Segment]) -> Iterator[Draft]:
        for answer in answers(segments):
            tally.add(warnings := answer.best.warnings)
            if warnings and tally.warned <= _MOST_SHOWN:
                log.info("%s, %.60r: %s", catalogue, answer.source.text, "; ".join(warnings))
            yield Draft(answer.best.segment, _review(answer))

    filler = Filler(languages, translate, has_memory)
    count = fill_catalogue(catalogue, out, filler, encoding, overwrite)
    shown = f"; the first {_MOST_SHOWN} are shown" if tally.warned > _MOST_SHOWN else ""
    log.info("%s%s", tally.summary("texts"), shown)
    return count


def _review(answer: Answer) -> Review:
    best, result = answer.best, answer.result
    origin = _ORIGINS.get(result.action, Origin.MACHINE)
    if not result.matches:
        return Review(origin, best.confidence, best.warnings)
    match = result.matches[0]
    has_codes = any(code.is_native for code in answer.source.codes)
    if origin is Origin.EXACT:
        origin = Origin.IN_CONTEXT if match.in_context else origin
        return Review(origin, best.confidence, best.warnings, match, 100, has_codes)
    if origin is Origin.REPLACED:  # Translators' tools count such a difference as 1%.
        return Review(origin, best.confidence, best.warnings, match, 99, has_codes)
    # The match of one sentence covers only its own share of a paragraph.
    share = len(match.source) / max(len(answer.source.prose.strip()), 1)
    percent = min(round(100 * min(match.similarity, share)), 99)
    return Review(origin, best.confidence, best.warnings, match, percent)
