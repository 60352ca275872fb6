"""Writing a corpus, in the format that its name says."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Self

from hybrid_mt.corpus.formats import Framer, format_name, framer_for
from hybrid_mt.corpus.frame import Frame
from hybrid_mt.corpus.lines import uncompressed_name
from hybrid_mt.corpus.plain import side_candidates
from hybrid_mt.corpus.records.settings import RECORD_SUFFIXES
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.runtime.output import new_file, open_staged

log = logging.getLogger(__name__)

_OTHER_FORMATS = (".xls", ".ods", ".docx", ".mo", ".zip", *RECORD_SUFFIXES)


class CorpusWriter:
    """With no frame, each language has a stream of plain lines."""

    def __init__(self, streams: Sequence[BinaryIO], frame: Frame | None) -> None:
        self.streams, self.frame = streams, frame
        self.holds_both_sides = frame is not None
        self.count = self._replaced = self._spaced = 0
        if frame:
            streams[0].write(frame.head.encode())

    def write(self, rows: Iterable[Sequence[str]]) -> None:
        for row in rows:
            self.count += 1
            if self.frame:
                unit = self.frame.unit(self.count, *self._without_separators(row))
                text, replaced = self.frame.impossible.subn("\ufffd", unit)
                self._replaced += replaced
                self.streams[0].write(text.encode())
            else:
                for stream, line in zip(self.streams, row, strict=True):
                    stream.write(f"{line}\n".encode())

    def finish(self, name: StrPath) -> None:
        if self.frame:
            self.streams[0].write(self.frame.tail.encode())
        if self._replaced:
            message = "%s: %d control characters that the format cannot hold became U+FFFD"
            log.warning(message, name, self._replaced)
        if self._spaced:
            message = "%s: %d tabs or returns inside a text became spaces; .csv would keep them"
            log.warning(message, name, self._spaced)

    def _without_separators(self, row: Sequence[str]) -> Sequence[str]:
        separators = self.frame and self.frame.separators
        if not separators or not any(map(separators.search, row)):
            return row
        cells, counts = zip(*(separators.subn(" ", cell) for cell in row), strict=True)
        self._spaced += sum(counts)
        return cells


@dataclass(frozen=True)
class CorpusOutput:
    files: list[Path]
    languages: Sequence[str]
    framer: Framer | None

    @classmethod
    def named(cls, corpus: StrPath, languages: Sequence[str]) -> Self:
        """With two languages, `best` is best.de and best.en, and `best.gz` compresses them."""
        path = Path(corpus)
        prefix = uncompressed_name(path) if path.name else path
        if os.fspath(corpus) == "-" or prefix.name in ("", ".."):
            raise InputError.at(corpus, None, "give a name for the corpus files, such as selected")
        framer = framer_for(path)
        is_one_file = bool(framer) or format_name(path) == "xlsx"
        if is_one_file and len(languages) == 1:
            cause = f"holds two languages, so it needs {argument('target')}"
            raise InputError.at(path, None, cause)
        if prefix.suffix.lower() in _OTHER_FORMATS and len(languages) > 1:
            choices = ".csv, .tsv, .xlsx, .tmx, .xlf, .po or no suffix"
            cause = f"this format cannot be written; choose {choices}"
            raise InputError.at(path, None, cause)
        if is_one_file or len(languages) == 1:
            return cls([path], languages, framer)
        if prefix.suffix[1:] in languages:
            cause = f"names one side; give the prefix of both files, {prefix.with_suffix('')}"
            raise InputError.at(path, None, cause)
        compression = "" if prefix == path else path.suffix
        files = [Path(f"{prefix}.{language}{compression}") for language in languages]
        for language, file in zip(languages, files, strict=True):
            for other in side_candidates(prefix, language):
                if other != file:
                    cause = f"{other} already has this prefix; choose another name"
                    raise InputError.at(file, None, cause)
        return cls(files, languages, None)

    @contextmanager
    def opened(self, naming: ExitStack, overwrite: bool) -> Iterator[CorpusWriter]:
        """The files are closed, which may fail, before `naming` closes and names them."""
        staged = [naming.enter_context(new_file(path, overwrite)) for path in self.files]
        with self.writing(staged) as writer:
            yield writer

    @contextmanager
    def writing(self, staged: Sequence[Path]) -> Iterator[CorpusWriter]:
        """To a stand-in for each of the files."""
        with ExitStack() as writing:
            streams = [writing.enter_context(open_staged(path)) for path in staged]
            writer = self._writer(streams, staged[0].parent, writing)
            yield writer
            writer.finish(self.files[0])

    def _writer(self, streams: Sequence[BinaryIO], aside: Path, stack: ExitStack) -> CorpusWriter:
        if format_name(self.files[0]) != "xlsx":
            return CorpusWriter(streams, self.framer(*self.languages) if self.framer else None)
        from hybrid_mt.corpus.xlsx import WorkbookWriter

        folder = Path(stack.enter_context(TemporaryDirectory(dir=aside)))
        return WorkbookWriter(self.files[0], streams[0], self.languages, folder)
