"""TSV and CSV, as scripts and spreadsheets write them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from hybrid_mt.corpus.cells import guarded, in_quotes, is_our_csv, is_quoted_tsv, unguarded
from hybrid_mt.corpus.columns import Columns, Row, named_columns, unnamed_columns
from hybrid_mt.corpus.frame import Frame
from hybrid_mt.corpus.lines import one_line, read_blocks, read_lines
from hybrid_mt.errors import InputError, StrPath

SAMPLE_ROWS = 200
CSV_DELIMITERS = ",;\t"

_SHOWN_CELLS = 20
LONE_RETURN = "a carriage return outside quotes; save the file with LF or CRLF"


Finder = Callable[[Sequence[Row]], Columns | None]  # Takes the first rows.


class Table(NamedTuple):
    rows: Iterator[tuple[int, Row]]  # Each with the line that it starts on.
    columns: Columns | None


def read_csv(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator[tuple[str, str]]:
    rows, columns = open_csv(path, encoding, *finders_for(source, target))
    if is_our_csv(path, encoding):
        rows = ((line, list(map(unguarded, row))) for line, row in rows)
    return table_pairs(path, Table(rows, columns), source, target, skipped)


def read_tsv(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator[tuple[str, str]]:
    table = open_tsv(path, encoding, *finders_for(source, target))
    return table_pairs(path, table, source, target, skipped)


def open_csv(path: Path, encoding: str, named: Finder, unnamed: Finder) -> Table:
    """The delimiter is the one with which the columns are found."""
    _require_file(path)
    samples, first_error = {}, None
    for delimiter in CSV_DELIMITERS:
        try:
            samples[delimiter] = _sample(_quoted_rows(path, encoding, delimiter))
        except _QuotingError as error:
            first_error = first_error or error
    for find in named, unnamed:
        fitting = {own: columns for own, sample in samples.items() if (columns := find(sample))}
        if find is unnamed and len(fitting) > 1:
            full = {own: _full_rows(samples[own], fitting[own]) for own in fitting}
            fitting = {own: fitting[own] for own in fitting if full[own] == max(full.values())}
        if len(fitting) == 1 or (fitting and find is named):
            delimiter, columns = next(iter(fitting.items()))
            return Table(_quoted_rows(path, encoding, delimiter), columns)
    if first_error:
        raise first_error
    widest = max(samples, key=lambda own: sum(map(len, samples[own])))
    return Table(_quoted_rows(path, encoding, widest), None)


def open_tsv(path: Path, encoding: str, named: Finder, unnamed: Finder) -> Table:
    _require_file(path)
    is_quoted = is_quoted_tsv(path, encoding)

    def rows() -> Iterator[tuple[int, Row]]:
        if is_quoted:
            return _quoted_rows(path, encoding, "\t")
        return enumerate((line.split("\t") for line in read_lines(path, encoding)), 1)

    sample = _sample(rows())
    return Table(rows(), named(sample) or unnamed(sample))


def require_empty(path: StrPath, table: Table, source: str, target: str) -> None:
    """For a table whose columns were not found. The error shows what it starts with."""
    sample = islice(table.rows, SAMPLE_ROWS)
    filled = [(line, row) for line, row in sample if any(map(str.strip, row))]
    if not filled:
        return
    if len(filled) == 1 and "\r" in "".join(filled[0][1]):
        raise InputError.at(path, 1, LONE_RETURN)
    line, row = next((own for own in filled if sum(map(bool, own[1])) > 1), filled[0])
    shown = ", ".join(f"{cell[:30]!r}" for cell in row[:_SHOWN_CELLS])
    cause = f"cannot tell which columns hold {source} and {target}: they start with {shown}"
    raise InputError.at(path, line, f"{cause}; name them {source} and {target} in the first row")


def require_width(path: StrPath, line: int, row: Row, width: int) -> None:
    if cause := too_wide(row, width):
        raise InputError.at(path, line, cause)


def too_wide(row: Row, width: int) -> str | None:
    if not any(cell.strip() for cell in row[width:]):
        return None
    return f"this row has {len(row)} cells, not {width}; quote a cell that holds the delimiter"


def quoting_fault(error: csv.Error) -> str:
    if "new-line character" in str(error):
        return LONE_RETURN
    return f"a quoted cell is not closed, or is too long ({error})"


def csv_frame(source: str, target: str) -> Frame:
    def row(*cells: str) -> str:
        return ",".join(in_quotes(guarded(cell)) for cell in cells) + "\r\n"

    # Excel needs the byte-order mark to know UTF-8.
    return Frame("\ufeff" + row(source, target), lambda _, *pair: row(*pair), "", re.compile("\0"))


def tsv_frame(source: str, target: str) -> Frame:
    """It is for programs, which split a line at its tab. So nothing is quoted or guarded."""

    def row(_: int, *pair: str) -> str:
        return "\t".join(pair) + "\n"

    return Frame(f"{source}\t{target}\n", row, "", re.compile("\0"), re.compile("[\t\r\n]"))


class _QuotingError(InputError):
    pass


def _quoted_rows(path: Path, encoding: str, delimiter: str) -> Iterator[tuple[int, Row]]:
    blocks = (block.replace("\r\n", "\n") for block in read_blocks(path, encoding))
    lines = chain.from_iterable(StringIO(block, newline="\n") for block in blocks)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    start = 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise _QuotingError.at(path, start, quoting_fault(error)) from None


def finders_for(source: str, target: str) -> tuple[Finder, Finder]:
    return (
        lambda rows: named_columns(rows, source, target),
        lambda rows: unnamed_columns(rows, source, target),
    )


def table_pairs(
    path: StrPath, table: Table, source: str, target: str, skipped: Counter[str]
) -> Iterator[tuple[str, str]]:
    rows, columns = table
    if not columns:
        require_empty(path, table, source, target)
        return
    if columns.header is not None:
        skipped["header"] += len(list(islice(rows, columns.header + 1)))
    for line, row in rows:
        require_width(path, line, row, columns.width)
        yield _text(row, columns.source), _text(row, columns.target)


def _sample(rows: Iterator[tuple[int, Row]]) -> list[Row]:
    return [row for _, row in islice(rows, SAMPLE_ROWS)]


def _full_rows(rows: Sequence[Row], columns: Columns) -> int:
    return sum(len(row) == columns.width for row in rows)


def _text(row: Row, column: int) -> str:
    cell = row[column] if column < len(row) else ""
    return "\n".join(map(one_line, cell.split("\n"))) if "\n" in cell else one_line(cell)


def _require_file(path: Path) -> None:
    if path.is_fifo():
        raise InputError.at(path, None, "is a pipe; a table is read twice, so give a real file")
