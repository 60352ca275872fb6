"""`Translator.fill`: a file's segments through the pipeline, with a report of their warnings."""

import logging
from collections.abc import Callable, Iterator, Sequence

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.filling import fill_catalogue
from hybrid_mt.errors import StrPath
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.tally import WarningTally

log = logging.getLogger(__name__)

_MOST_SHOWN = 50


def fill(
    catalogue: StrPath,
    out: StrPath,
    languages: tuple[str, str],
    answers: Callable[[Sequence[Segment]], Iterator[Answer]],
    encoding: str,
    overwrite: bool,
) -> int:
    tally = WarningTally()

    def translate(segments: Sequence[Segment]) -> Iterator[Segment]:
        for answer in answers(segments):
            tally.add(warnings := answer.best.warnings)
            if warnings and tally.warned <= _MOST_SHOWN:
                log.info("%s, %.60r: %s", catalogue, answer.source.text, "; ".join(warnings))
            yield answer.best.segment

    count = fill_catalogue(catalogue, out, Filler(languages, translate), encoding, overwrite)
    shown = f"; the first {_MOST_SHOWN} are shown" if tally.warned > _MOST_SHOWN else ""
    log.info("%s%s", tally.summary("texts"), shown)
    return count
