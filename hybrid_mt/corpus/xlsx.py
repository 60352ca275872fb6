"""Pairs from and to an Excel workbook."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from hybrid_mt.corpus.delimited import Table, finders_for, table_pairs
from hybrid_mt.corpus.workbook import sheets_with_columns
from hybrid_mt.corpus.writing import CorpusWriter
from hybrid_mt.errors import InputError, StrPath

MOST_ROWS, MOST_CHARACTERS = 1 << 20, (1 << 15) - 1  # Excel's own limits.

_COLUMN_WIDTH = 80


def read_xlsx(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator[tuple[str, str]]:
    finders = finders_for(source, target)
    for sheet, columns in sheets_with_columns(path, (source, target), finders, skipped):
        # Excel makes a date of "1/2" or "May 5", and what was typed is lost.
        first = 0 if columns.header is None else columns.header + 1
        dated = {row for row, column in sheet.dates if column in columns[:2] and row >= first}
        if dated:
            skipped["stored as a date"] += len(dated)
        rows = ((at + 1, row) for at, row in enumerate(sheet.rows) if at not in dated)
        yield from table_pairs(sheet.place, Table(rows, columns), source, target, skipped)


class WorkbookWriter(CorpusWriter):
    """Every cell is stored as text, so none needs an apostrophe. Rows wait in the folder."""

    def __init__(
        self, name: StrPath, stream: BinaryIO, languages: Sequence[str], folder: Path
    ) -> None:
        from xlsxwriter import Workbook  # type: ignore[import-untyped]

        super().__init__([stream], None)
        self.holds_both_sides = True
        self._name, self._packed = name, folder / "packed"
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        self._book = Workbook(self._packed, options)
        self._sheet = self._book.add_worksheet()
        # With this format, a cell stays text when somebody edits it.
        self._text = self._book.add_format({"num_format": "@"})
        self._sheet.set_column(0, 1, _COLUMN_WIDTH, self._text)
        self._write_row(languages)

    def write(self, rows: Iterable[Sequence[str]]) -> None:
        for row in rows:
            self.count += 1
            self._write_row(row)

    def finish(self, name: StrPath) -> None:
        from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError, such as a full disk.
        with self._packed.open("rb") as packed:
            shutil.copyfileobj(packed, self.streams[0])

    def _write_row(self, row: Sequence[str]) -> None:
        if self.count >= MOST_ROWS:
            cause = f"a sheet holds at most {MOST_ROWS - 1:,} pairs; choose .tsv or .csv"
            raise InputError.at(self._name, None, cause)
        for column, cell in enumerate(row):
            if len(cell) > MOST_CHARACTERS:
                cause = f"pair {self.count:,} is too long for a cell, which holds"
                cause += f" {MOST_CHARACTERS:,} characters; choose .tsv"
                raise InputError.at(self._name, None, cause)
            if cell.startswith("<r>") and cell.endswith("</r>"):
                # XlsxWriter would take it for the XML of formatted text.
                self._sheet.write_rich_string(self.count, column, "<", "r", cell[2:], self._text)
            else:
                self._sheet.write_string(self.count, column, cell, self._text)
