"""Glossaries in Excel's workbooks."""

from collections import Counter
from pathlib import Path

from hybrid_mt.corpus.columns import Columns
from hybrid_mt.corpus.delimited import Table
from hybrid_mt.corpus.workbook import Sheet, sheets_with_columns
from hybrid_mt.errors import InputError
from hybrid_mt.glossary.files.headers import Headers
from hybrid_mt.glossary.files.tables import table_terms
from hybrid_mt.glossary.term import Term


def read_xlsx(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> list[Term]:
    headers, terms = Headers(source, target), []
    finders = headers.named, headers.unnamed
    for sheet, columns in sheets_with_columns(path, (source, target), finders, skipped):
        _require_no_dates(sheet, columns)
        _unmerge(sheet, columns)
        table = Table(enumerate(sheet.rows, 1), columns)
        terms += table_terms(sheet.place, table, headers, skipped)
    return terms


def _unmerge(sheet: Sheet, columns: Columns) -> None:
    """A term that is merged over several rows belongs to each of them."""
    for (top, left), (bottom, _) in sheet.merged:
        if columns.header is None or top > columns.header:
            for row in sheet.rows[top + 1 : bottom + 1]:
                row[left : left + 1] = sheet.rows[top][left : left + 1]


def _require_no_dates(sheet: Sheet, columns: Columns) -> None:
    """Excel makes a date of "1/2" or "MARCH1", and what was typed is lost."""
    for row, column in sheet.dates:
        if column in (columns.source, columns.target) and row >= (columns.header or 0):
            cause = f"a term is stored as a date or a time ({sheet.rows[row][column]})"
            raise InputError.at(
                sheet.place, row + 1, f"{cause}; format the cell as text and retype it"
            )
