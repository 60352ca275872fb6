"""From a corpus to its files of records."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hybrid_mt.corpus.formats import format_name, record_paths
from hybrid_mt.corpus.lines import StandIn, display_name
from hybrid_mt.corpus.records.file import RecordFile, Records
from hybrid_mt.corpus.records.jsonl import JsonLinesFile
from hybrid_mt.corpus.records.settings import ColumnChoice, record_format
from hybrid_mt.corpus.records.table import SHORT_ROW, TableFile
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.extras import require_extra


def record_files(
    corpus: StrPath, languages: Sequence[str], encoding: str, choice: ColumnChoice
) -> list[RecordFile] | None:
    """None for a corpus that has no records, such as plain text or TMX."""
    paths = record_paths(corpus, languages, with_tables=True, has_columns=bool(choice.names))
    if paths is None:
        if choice.names and choice.is_binding and format_name(corpus) == "xlsx":
            cause = "a workbook's columns cannot be chosen; title them, or save it as CSV"
            raise InputError.at(corpus, None, cause)
        return None
    # A corpus that is its one file keeps the name by which it is shown.
    own: Sequence[StrPath] = [corpus] if paths == [Path(corpus)] else paths
    return [_opened(path, languages, encoding, choice) for path in own]


def strictly(file: RecordFile) -> Iterator[Records]:
    """Stops at the first bad row. One that only lacks a side, as in a spreadsheet, is empty."""
    for records in file.chunks():
        for place in [place for place, cause in records.faults.items() if cause == SHORT_ROW]:
            del records.faults[place]
        if records.faults:
            raise records.error()
        yield records


def record_pairs(files: Sequence[RecordFile]) -> Iterator[tuple[str, str]]:
    """A text keeps its line breaks."""
    for file in files:
        for records in strictly(file):
            for source, target in zip(*records.texts, strict=True):
                yield source.replace("\r\n", "\n"), target.replace("\r\n", "\n")


def require_pyarrow(path: StrPath) -> None:
    require_extra("records", f"{display_name(path)}: a Parquet or Arrow file", "pyarrow")


def _opened(
    path: StrPath, languages: Sequence[str], encoding: str, choice: ColumnChoice
) -> RecordFile:
    format = record_format(path)
    if format is None:
        return TableFile(path, format_name(path) or "tsv", languages, encoding, choice)
    if format == "jsonl":
        is_ours = isinstance(path, StandIn) and path.is_utf8
        return JsonLinesFile(path, languages, "utf-8" if is_ours else encoding, choice)
    require_pyarrow(path)
    from hybrid_mt.corpus.records.arrow import ArrowFile

    return ArrowFile(path, format, languages, choice)
