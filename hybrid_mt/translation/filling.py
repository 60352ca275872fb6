"""`Translator.fill`: a file's or a folder's segments through the pipeline, with a summary."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from hybrid_mt.corpus.lines import display_name
from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.filling import fill_file
from hybrid_mt.documents.folders import Folder
from hybrid_mt.documents.recognising import kind_of
from hybrid_mt.documents.review import BY_MACHINE, EXACT_MATCHES, Origin
from hybrid_mt.errors import StrPath
from hybrid_mt.runtime.progress import Report, progress
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.planning import has_words
from hybrid_mt.translation.reviewing import review_of
from hybrid_mt.translation.tally import WarningTally

log = logging.getLogger(__name__)

# Takes segments, and whether their confidence is wanted.
Answers = Callable[[Sequence[Segment], bool], Iterator[Answer]]

_MOST_SHOWN = 50
_MOST_NAMED = 5


class Filling:
    """One run, over a file or a folder."""

    def __init__(
        self, answers: Answers, languages: tuple[str, str], has_memory: bool, encoding: str
    ) -> None:
        self._answers = answers
        self._filler = Filler(languages, lambda _: (), has_memory, encoding)
        self._warnings = WarningTally()
        self._origins = Counter[Origin]()
        self._with_confidence = False
        self._done = self._total = 0  # In characters.

    def run(self, path: StrPath, out: StrPath, format: str | None, overwrite: bool) -> int:
        is_folder = os.fspath(path) != "-" and Path(path).is_dir()
        count = (self._folder if is_folder else self._file)(path, out, format, overwrite)
        log.info("%s: %s", display_name(path), self._summary())
        shown = f"; the first {_MOST_SHOWN} are shown" * (self._warnings.warned > _MOST_SHOWN)
        log.info("%s%s", self._warnings.summary("texts"), shown)
        return count

    def _file(self, path: StrPath, out: StrPath, format: str | None, overwrite: bool) -> int:
        kind, name = kind_of(path, self._filler.encoding, format), display_name(path)
        self._with_confidence = kind.is_bilingual
        with progress(f"Translating {name}") as report:
            count = fill_file(path, out, kind, self._filler_for(report, name), overwrite)
        if kind.is_bilingual:
            log.info("%s: filled in %s untranslated entries, marked for review", name, f"{count:,}")
        return count

    def _folder(self, path: StrPath, out: StrPath, format: str | None, overwrite: bool) -> int:
        only = kind_of(path, self._filler.encoding, format) if format else None
        folder = Folder(Path(path), self._filler, only)
        folder.require_place(out, overwrite)
        self._total = sum(map(_length, set(chain.from_iterable(folder.segments()))))
        self._with_confidence = any(kind.is_bilingual for kind in folder.documents.values())
        with progress(f"Translating {path}") as report:
            count = folder.write(out, overwrite, partial(self._filler_for, report))
        translated = _counted(len(folder.documents), "file", "files")
        log.info(
            "%s: translated %s, copied %s",
            path,
            translated,
            _named([*folder.copied, *folder.links]),
        )
        if folder.in_other_languages:
            log.info("%s: copied as other languages': %s", path, _named(folder.in_other_languages))
        if folder.taken_for_data:
            advice = "name their format to have them translated"
            log.info("%s: copied as data: %s; %s", path, _named(folder.taken_for_data), advice)
        if folder.left_out:
            reason = "version histories, special files and links to elsewhere are not copied"
            log.info("%s: left out %s, since %s", path, _named(folder.left_out), reason)
        return count

    def _filler_for(self, report: Report, path: StrPath) -> Filler:
        return replace(self._filler, translate=partial(self._drafts, report, path))

    def _drafts(
        self, report: Report, path: StrPath, segments: Sequence[Segment]
    ) -> Iterator[Draft]:
        self._total = max(self._total, self._done + sum(map(_length, segments)))
        for answer in self._answers(segments, self._with_confidence) if segments else ():
            review = review_of(answer)
            is_copy = review.origin in BY_MACHINE and not has_words(answer.source)
            self._origins[Origin.COPY if is_copy else review.origin] += 1
            self._warnings.add(review.warnings)
            if review.warnings and self._warnings.warned <= _MOST_SHOWN:
                log.info("%s, %.60r: %s", path, answer.source.text, "; ".join(review.warnings))
            self._done += _length(answer.source)
            report(self._done / self._total)
            yield Draft(answer.best.segment, review)

    def _summary(self) -> str:
        origins, repeats = self._origins, self._filler.done.repeats
        exact, by_machine = (sum(origins[o] for o in own) for own in (EXACT_MATCHES, BY_MACHINE))
        counts = [
            _counted(exact, "exact match", "exact matches"),
            _counted(by_machine, "machine translation", "machine translations"),
        ]
        if replaced := origins[Origin.REPLACED]:
            counts.append(
                f"{_counted(replaced, 'match', 'matches')} with numbers or codes replaced"
            )
        if repeats:
            counts.append(_counted(repeats, "repeat", "repeats"))
        if origins[Origin.COPY]:
            counts.append(f"{origins[Origin.COPY]:,} without words")
        return f"{_counted(origins.total() + repeats, 'text', 'texts')} ({', '.join(counts)})"


def _length(segment: Segment) -> int:
    return len(segment.prose) + 1


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"


def _named(paths: list[Path]) -> str:
    names = ", ".join([*map(str, paths[:_MOST_NAMED]), *["..."] * (len(paths) > _MOST_NAMED)])
    return f"{len(paths):,}" + (names and f" ({names})")
