"""Pipes and Python iterables, copied to files so that they can be read several times."""

import io
import json
import os
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType
from typing import Any, Self, get_args

from hybrid_mt.corpus.formats import format_name
from hybrid_mt.corpus.lines import StandIn, display_name, read_chunks, uncompressed_name
from hybrid_mt.corpus.pipes import all_at_once
from hybrid_mt.corpus.plain import side_candidates
from hybrid_mt.corpus.records.fields import Record, move, usual_fields
from hybrid_mt.corpus.records.jsonl import json_line
from hybrid_mt.corpus.records.settings import Corpora, InputFormat, record_format
from hybrid_mt.errors import InputError, StrPath, argument, require_choice

_OPENINGS = {b"PAR1": "parquet", b"ARROW1": "arrow", b"\xff\xff\xff\xff": "arrow"}


class Spools:
    """The copies are in TMPDIR until the `with` block ends. Errors name their originals."""

    def __init__(self, languages: Sequence[str]) -> None:
        self._languages = languages
        self._folder: TemporaryDirectory[str] | None = None
        self._originals: dict[str, str] = {}
        self._stand_ins: dict[Path, StrPath] = {}
        self._pipes: set[Path] = set()
        self._count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if self._folder:
            self._folder.cleanup()
        if isinstance(error, InputError):
            for copy in sorted(self._originals, key=len, reverse=True):
                error.args = (error.marked.replace(copy, self._originals[copy]),)

    def corpora(
        self,
        given: Corpora,
        role: str,
        format: InputFormat | None = None,
        *,
        may_be_one_side: bool = False,
    ) -> list[StrPath]:
        """`role` is the argument's name. `format` is that of a pipe, or of a file of no suffix."""
        if format is not None:
            require_choice("format", format, get_args(InputFormat))
        items: Iterable[Any] = iter([given] if isinstance(given, str | os.PathLike) else given)
        for first in items:
            items = chain([first], items)
            if not isinstance(first, str | os.PathLike):
                return [self._written(items, role)]
            corpora = []
            for own in items:
                corpora.append(self._corpus(own, format, may_be_one_side))
                self._stand_ins[Path(own)] = corpora[-1]
            return corpora
        return []

    def stand_in_for(self, corpus: StrPath) -> StrPath:
        return self._stand_ins.get(Path(corpus), corpus)

    def _corpus(self, corpus: StrPath, format: str | None, may_be_one_side: bool) -> StrPath:
        path = Path("-" if os.fspath(corpus) == "/dev/stdin" else corpus)
        if path in self._pipes:
            raise InputError.at(display_name(path), None, "a pipe can be given only once")
        if str(path) == "-" or path.is_fifo():
            self._pipes.add(path)
            return self._copied(path, format, may_be_one_side)
        if format and path.is_file() and not (format_name(path) or record_format(path)):
            link = self._new_folder() / f"corpus.{format}"
            link.symlink_to(path.resolve())
            return self._stand_in(link, os.fspath(corpus))
        sides = [own for language in self._languages for own in side_candidates(path, language)]
        if not any(map(Path.is_fifo, sides)):
            return corpus
        self._pipes.add(path)
        folder = self._new_folder()
        # One program may be writing both sides, a line of each in turn.
        all_at_once([partial(_copy, side, folder / side.name) for side in sides])
        return self._stand_in(folder / path.name, os.fspath(corpus))

    def _copied(self, pipe: Path, format: str | None, may_be_one_side: bool) -> StrPath:
        copy = self._new_folder() / ("corpus" if str(pipe) == "-" else pipe.name)
        self._stand_in(copy, display_name(pipe))
        _copy(pipe, copy)
        names_side = uncompressed_name(copy).suffix[1:] in self._languages
        if format or not (names_side or format_name(copy) or record_format(copy)):
            format = format or self._format_of(copy, may_be_one_side)
            copy = copy.rename(copy.with_name(f"corpus.{format}"))
        return self._stand_in(copy, display_name(pipe))

    def _format_of(self, path: Path, may_be_one_side: bool) -> str:
        opening = next(read_chunks(path), b"")
        if format := next((own for at, own in _OPENINGS.items() if opening.startswith(at)), None):
            return format
        if opening.lstrip().startswith((b"<?xml", b"<tmx")):
            return "tmx"
        lines = [
            line for line in opening.decode("utf-8-sig", "replace").split("\n") if line.strip()
        ]
        if any(map(_is_object, lines[:5])) or (len(lines) == 1 and lines[0].startswith('{"')):
            return "jsonl"
        if len(self._languages) == 1:
            return "text"
        if 2 * sum("\t" in line for line in lines) >= len(lines):
            return "tsv"
        if may_be_one_side:
            return "text"
        cause = "its lines are not JSON, and have no tabs"
        raise InputError.at(path, None, f"{cause}; for CSV, pass {argument('input_format', 'csv')}")

    def _written(self, items: Iterable[Any], role: str) -> StrPath:
        path, name = self._new_folder() / "corpus.jsonl", f"the iterable `{role}`"
        with path.open("wb") as file:
            for number, item in enumerate(items, 1):
                file.write(json_line(self._record(item, name, number)) + b"\n")
        return self._stand_in(path, name, is_utf8=True)

    def _record(self, item: Any, name: str, number: int) -> Record:
        if isinstance(item, Mapping):
            return dict(item)
        texts = list(item) if isinstance(item, Iterable) and not isinstance(item, str) else []
        if not 1 <= len(texts) <= len(self._languages):
            cause = f"expected a text for each language, or a dict, not {repr(item)[:60]}"
            raise InputError(f"{name}, item {number}: {cause}")
        record: Record = {}
        move(record, (), usual_fields(self._languages[: len(texts)]), texts)
        return record

    def _new_folder(self) -> Path:
        self._folder = self._folder or TemporaryDirectory(prefix="hybrid-mt-")
        self._count += 1
        folder = Path(self._folder.name, str(self._count))
        folder.mkdir()
        return folder

    def _stand_in(self, path: Path, original: str, is_utf8: bool = False) -> StandIn:
        self._originals[str(path)] = original
        return StandIn(path, original, is_utf8)


def _is_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _copy(source: Path, copy: Path) -> None:
    is_input = str(source) == "-"
    with io.FileIO(sys.stdin.fileno() if is_input else source, closefd=not is_input) as reader:
        try:
            with copy.open("wb") as writer:
                shutil.copyfileobj(reader, writer)
        except OSError as error:
            cause = f"cannot be copied: {error.strerror}; set TMPDIR to a folder with room for it"
            raise InputError.at(display_name(source), None, cause) from None
