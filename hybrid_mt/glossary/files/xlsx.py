"""Excel's workbooks. Each visible sheet is a table."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from hybrid_mt.corpus.columns import Columns
from hybrid_mt.corpus.delimited import SAMPLE_ROWS, Table, require_empty
from hybrid_mt.corpus.lines import read_chunks
from hybrid_mt.errors import InputError
from hybrid_mt.glossary.files.headers import Headers
from hybrid_mt.glossary.files.tables import table_terms
from hybrid_mt.glossary.term import Term

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000

_FILLED_CELL = re.compile(rb' r="([A-Z]+)([0-9]+)"[^>/]*+>(?!</)')
_FILLED_COLUMN = re.compile(rb' r="([A-Z]+)[0-9]++"[^>/]*+>(?!</)')


class _Sheet(NamedTuple):
    place: str
    rows: list[list[str]]
    dates: list[tuple[int, int]]  # The row and the column of each, from 0.
    merged: list[tuple[tuple[int, int], tuple[int, int]]]  # The first and last cell of each.


def read_xlsx(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> list[Term]:
    """Every sheet whose header names the languages, or else the only sheet that is filled."""
    headers = Headers(source, target)
    sheets = _sheets(path)
    found = [headers.named(sheet.rows[:SAMPLE_ROWS]) for sheet in sheets]
    if len(sheets) == 1 and not found[0]:
        found = [headers.unnamed(sheets[0].rows[:SAMPLE_ROWS])]
    if sheets and not any(found):
        longest = max(sheets, key=lambda sheet: len(sheet.rows))
        require_empty(longest.place, Table(enumerate(longest.rows, 1), None), source, target)
    terms = []
    for sheet, columns in zip(sheets, found, strict=True):
        if columns:
            _require_no_dates(sheet, columns)
            _unmerge(sheet, columns)
            table = Table(enumerate(sheet.rows, 1), columns)
            terms += table_terms(sheet.place, table, headers, skipped)
        else:
            skipped["sheets without these languages"] += 1
    return terms


def _sheets(path: Path) -> list[_Sheet]:
    content = BytesIO()
    for chunk in read_chunks(path):
        content.write(chunk)
        _require_size(path, content.tell())
    try:
        _require_room(path, ZipFile(content))
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        filled = [
            sheet
            for own in book.sheets_metadata
            if (own.typ, own.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            and (sheet := book.get_sheet_by_name(own.name)).height
        ]
        return [_sheet(f"{path}[{own.name}]" if filled[1:] else str(path), own) for own in filled]
    except InputError:
        raise
    except Exception as error:  # The archive, its compression and its XML have error types apart.
        cause = f"this is no XLSX file, or it is damaged or has a password: {error}"
        raise InputError.at(path, None, cause) from None


def _require_room(path: Path, archive: ZipFile) -> None:
    """A small file can ask for any memory: all is unpacked, and a sheet is one full rectangle."""
    _require_size(path, sum(part.file_size for part in archive.infolist()))
    cells = 0
    for part in archive.infolist():
        with archive.open(part) as file:
            xml = file.read(part.file_size + 1)  # This fails if the stated size is untrue.
        if b"sheetData" in xml and (columns := set(_FILLED_COLUMN.findall(xml))):
            cells += max(map(_column_number, columns)) * _last_filled_row(xml)
    if cells > MAX_CELLS:
        cause = f"its sheets span {cells:,} cells, and the most is {MAX_CELLS:,}"
        raise InputError.at(path, None, f"{cause}; clear the cells that lie far from the terms")


def _require_size(path: Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        cause = f"a workbook may unpack to at most {MAX_UNPACKED_BYTES // 10**6} MB"
        raise InputError.at(path, None, f"{cause}; save it as CSV")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**n for n, letter in enumerate(letters[::-1][:8]))


def _last_filled_row(xml: bytes) -> int:
    tail = 1 << 12
    while not (cells := _FILLED_CELL.findall(xml[-tail:])):
        tail *= 8
    return max(int(row) for _, row in cells)


def _sheet(place: str, sheet: CalamineSheet) -> _Sheet:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    dates = []
    for row, column in _other_than_text(rows):
        if isinstance(value := rows[row][column], date | time | timedelta):
            dates.append((row, column))
        rows[row][column] = f"{value:.15g}" if isinstance(value, float) else str(value).upper()
    return _Sheet(place, rows, dates, sheet.merged_cell_ranges or [])


def _other_than_text(rows: Sequence[Sequence[object]]) -> Iterator[tuple[int, int]]:
    if set(map(type, chain.from_iterable(rows))) != {str}:
        for number, row in enumerate(rows):
            yield from ((number, n) for n, cell in enumerate(row) if not isinstance(cell, str))


def _unmerge(sheet: _Sheet, columns: Columns) -> None:
    """A term that is merged over several rows belongs to each of them."""
    for (top, left), (bottom, _) in sheet.merged:
        if columns.header is None or top > columns.header:
            for row in sheet.rows[top + 1 : bottom + 1]:
                row[left : left + 1] = sheet.rows[top][left : left + 1]


def _require_no_dates(sheet: _Sheet, columns: Columns) -> None:
    """Excel makes a date of "1/2" or "MARCH1", and what was typed is lost."""
    for row, column in sheet.dates:
        if column in (columns.source, columns.target) and row >= (columns.header or 0):
            cause = f"a term is stored as a date or a time ({sheet.rows[row][column]})"
            raise InputError.at(
                sheet.place, row + 1, f"{cause}; format the cell as text and retype it"
            )
