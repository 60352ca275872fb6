"""Excel's workbooks, for corpora and glossaries. Each visible sheet is a table."""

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
from hybrid_mt.corpus.delimited import SAMPLE_ROWS, Finder, Table, require_empty
from hybrid_mt.corpus.lines import read_whole
from hybrid_mt.corpus.zip_members import unpacks_in_pieces
from hybrid_mt.errors import InputError

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000

_FILLED_CELL = re.compile(rb' r="([A-Z]+)([0-9]+)"[^>/]*+>(?!</)')
_FILLED_COLUMN = re.compile(rb' r="([A-Z]+)[0-9]++"[^>/]*+>(?!</)')


class Sheet(NamedTuple):
    place: str
    rows: list[list[str]]
    dates: list[tuple[int, int]]  # The row and the column of each, from 0.
    merged: list[tuple[tuple[int, int], tuple[int, int]]]  # The first and last cell of each.


def sheets_with_columns(
    path: Path, languages: tuple[str, str], finders: tuple[Finder, Finder], skipped: Counter[str]
) -> Iterator[tuple[Sheet, Columns]]:
    """Every sheet whose header names the languages, or else the only sheet that is filled."""
    (named, unnamed), sheets = finders, _sheets(path)
    found = [named(sheet.rows[:SAMPLE_ROWS]) for sheet in sheets]
    if len(sheets) == 1 and not found[0]:
        found = [unnamed(sheets[0].rows[:SAMPLE_ROWS])]
    if sheets and not any(found):
        longest = max(sheets, key=lambda sheet: len(sheet.rows))
        require_empty(longest.place, Table(enumerate(longest.rows, 1), None), *languages)
    for sheet, columns in zip(sheets, found, strict=True):
        if columns:
            yield sheet, columns
        else:
            skipped["sheets without these languages"] += 1


def _sheets(path: Path) -> list[Sheet]:
    content = BytesIO(read_whole(path, MAX_UNPACKED_BYTES, _too_large()))
    try:
        _require_room(path, ZipFile(content))
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        filled = [
            sheet
            for own in book.sheets_metadata
            if (own.typ, own.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            and (sheet := book.get_sheet_by_name(own.name, load_merged_cells=True)).height
        ]
        return [_sheet(f"{path}[{own.name}]" if filled[1:] else str(path), own) for own in filled]
    except InputError:
        raise
    except Exception as error:  # The archive, its compression and its XML have error types apart.
        cause = f"this is no XLSX file, or it is damaged or has a password: {error}"
        raise InputError.at(path, None, cause) from None


def _require_room(path: Path, archive: ZipFile) -> None:
    """A small file can ask for any memory: all is unpacked, and a sheet is one full rectangle."""
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError.at(path, None, _too_large())
    if not all(map(unpacks_in_pieces, archive.infolist())):
        raise InputError.at(path, None, "it is compressed in a way that Excel does not read")
    cells = 0
    for part in archive.infolist():
        with archive.open(part) as file:
            xml = file.read(part.file_size + 1)  # This fails if the stated size is untrue.
        if b"sheetData" in xml and (columns := set(_FILLED_COLUMN.findall(xml))):
            cells += max(map(_column_number, columns)) * _last_filled_row(xml)
    if cells > MAX_CELLS:
        cause = f"its sheets span {cells:,} cells, and the most is {MAX_CELLS:,}"
        raise InputError.at(path, None, f"{cause}; clear the cells that lie far from the text")


def _too_large() -> str:
    return f"a workbook may unpack to at most {MAX_UNPACKED_BYTES // 10**6} MB; save it as CSV"


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**n for n, letter in enumerate(letters[::-1][:8]))


def _last_filled_row(xml: bytes) -> int:
    tail = 1 << 12
    while not (cells := _FILLED_CELL.findall(xml[-tail:])):
        tail *= 8
    return max(int(row) for _, row in cells)


def _sheet(place: str, sheet: CalamineSheet) -> Sheet:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    dates = []
    for row, column in _other_than_text(rows):
        if isinstance(value := rows[row][column], date | time | timedelta):
            dates.append((row, column))
        rows[row][column] = f"{value:.15g}" if isinstance(value, float) else str(value).upper()
    return Sheet(place, rows, dates, sheet.merged_cell_ranges or [])


def _other_than_text(rows: Sequence[Sequence[object]]) -> Iterator[tuple[int, int]]:
    if set(map(type, chain.from_iterable(rows))) != {str}:
        for number, row in enumerate(rows):
            yield from ((number, n) for n, cell in enumerate(row) if not isinstance(cell, str))
