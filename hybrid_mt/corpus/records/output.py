"""An output that takes whole records, in the format that its name or its caller says."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, Self, get_args

from hybrid_mt.corpus.formats import format_name, framer_for
from hybrid_mt.corpus.lines import uncompressed_name
from hybrid_mt.corpus.pipes import Staging, is_pipe
from hybrid_mt.corpus.records.fields import Field, usual_fields
from hybrid_mt.corpus.records.file import RecordFile
from hybrid_mt.corpus.records.folder import STATE
from hybrid_mt.corpus.records.opening import require_pyarrow
from hybrid_mt.corpus.records.settings import OutFormat, record_format
from hybrid_mt.corpus.records.sinks import (
    Added,
    JsonLinesSink,
    NewTableSink,
    PairSink,
    SameTableSink,
    Sink,
)
from hybrid_mt.corpus.records.table import TableFile
from hybrid_mt.corpus.writing import CorpusOutput
from hybrid_mt.errors import InputError, StrPath, argument, require_choice
from hybrid_mt.runtime.output import new_folder, open_staged, require_new, require_new_folder

_TABLES = ("tsv", "csv")
_SHARDS = {
    "arrow": "data-00000-of-00001.arrow",
    "parquet": "train-00000-of-00001.parquet",
    "jsonl": "train.jsonl",
}
_IN_A_FOLDER = (*_SHARDS.values(), STATE, "dataset_info.json")


@dataclass(frozen=True)
class RecordOutput:
    files: list[Path]
    format: str
    sources: Sequence[RecordFile]
    languages: Sequence[str]
    pairs: CorpusOutput | None = None  # Where only the texts are written.
    is_folder: bool = False
    added: Added | None = None  # The fields that each record gains, each with one example.

    @classmethod
    def named(
        cls,
        name: StrPath,
        sources: Sequence[RecordFile],
        languages: Sequence[str],
        format: OutFormat | None = None,
        *,
        like_folder: bool = False,
        tidies_tables: bool = False,
        added: Added | None = None,
    ) -> Self:
        """`format` serves where the name gives none. `like_folder`, that is then a folder.

        `tidies_tables`, a table that is made of tables has just the two texts.
        """
        if format is not None:
            require_choice("format", format, get_args(OutFormat))
        path, sources = Path(name), [own for own in sources if not own.is_empty] or sources
        by_name = record_format(path) or (format_name(path) if path.name else None)
        chosen, is_folder = by_name or format, False
        if chosen is None and added:
            chosen = "tsv"
        elif chosen is None and is_pipe(name):
            formats = {source.format for source in sources}
            chosen = formats.pop() if len(formats) == 1 else "jsonl"
            chosen = "tsv" if chosen == "text" and len(languages) == 2 else chosen
        elif chosen is None and like_folder and uncompressed_name(path) == path:
            chosen, is_folder = sources[0].format, True
        elif chosen == "dataset":
            chosen, is_folder = "arrow", True
        if chosen in ("parquet", "arrow"):
            require_pyarrow(name)
            if path.name and uncompressed_name(path) != path:
                raise InputError.at(name, None, f"{chosen.title()} cannot be compressed as a whole")
        of_pairs = ("text", *_TABLES) if tidies_tables else ("text",)
        has_columns = any(source.format not in of_pairs for source in sources)
        if chosen in _SHARDS or (chosen in _TABLES and (has_columns or added)):
            return cls([path], chosen, sources, languages, None, is_folder, added)
        if added:
            cause = "this format has no room for a reason; choose .tsv, .csv, .jsonl or .parquet"
            raise InputError.at(name, None, cause)
        pairs = _pair_output(name, languages, None if by_name else chosen)
        return cls(pairs.files, chosen or "text", sources, languages, pairs)

    def require_new(self, overwrite: bool, inputs: Sequence[StrPath]) -> None:
        for file in self.files:
            if self.is_folder:
                require_new_folder(file, overwrite, _IN_A_FOLDER, inputs)
            else:
                require_new(file, overwrite, inputs)

    @contextmanager
    def opened(self, staging: Staging) -> Iterator[Sink]:
        """The files are closed, which may fail, before `staging` closes and names them."""
        if self.pairs:
            with self.pairs.writing(list(map(staging.file, self.files))) as writer:
                yield PairSink(writer)
            return
        if self.is_folder:
            staging.keep(naming := ExitStack())
            folder = new_folder(self.files[0], staging.overwrite, _IN_A_FOLDER)
            staged = naming.enter_context(folder) / _SHARDS[self.format]
        else:
            staged = staging.file(self.files[0])
        with ExitStack() as stack:
            sink = self._sink(stack.enter_context(open_staged(staged)), staged.parent, stack)
            yield sink
            sink.finish()
        if self.is_folder and self.format == "arrow":
            from hybrid_mt.corpus.records.arrow_sink import describe_dataset

            describe_dataset(staged)

    def _sink(self, stream: BinaryIO, aside: Path, stack: ExitStack) -> Sink:
        name, first, added = self.files[0], self.sources[0], self.added or {}
        if self.format == "jsonl":
            return JsonLinesSink(stream, self._fields())
        spellings = {
            repr(own.spelling) if isinstance(own, TableFile) else 0 for own in self.sources
        }
        is_same = len(spellings) == 1 and first.format == self.format and not added
        if isinstance(first, TableFile) and is_same:
            return SameTableSink(stream, first.head)
        spool = stack.enter_context(TemporaryFile(dir=aside))  # noqa: SIM115
        if self.format in _TABLES:
            return NewTableSink(name, stream, spool, self.format, self._fields(), list(added))
        from hybrid_mt.corpus.records.arrow_sink import ArrowSink

        return ArrowSink(name, stream, spool, self.format, self._fields(), first, added)

    def _fields(self) -> tuple[Field, ...]:
        """Those of the first corpus that has fields."""
        named = [own.fields for own in self.sources if own.format != "text"]
        is_in_list = any(isinstance(key, int) for own in named[:1] for at in own for key in at)
        if named and (not is_in_list or len({own.fields for own in self.sources}) == 1):
            return named[0]
        if self.format in _TABLES:
            return tuple((language,) for language in self.languages)
        return usual_fields(self.languages)


def _pair_output(name: StrPath, languages: Sequence[str], format: str | None) -> CorpusOutput:
    """`format` is given where the name does not say it."""
    if format in _TABLES and len(languages) == 2:
        return CorpusOutput([Path(name)], languages, framer_for(Path(f"corpus.{format}")))
    if format in _TABLES or (format and is_pipe(name) and len(languages) == 2):
        other = argument("out_format", "text" if len(languages) == 1 else "tsv")
        raise InputError.at(name, None, f"{format} does not suit these languages; pass {other}")
    if os.fspath(name) == "-":
        return CorpusOutput([Path(name)], languages, None)
    return CorpusOutput.named(name, languages)
