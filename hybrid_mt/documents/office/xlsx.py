"""Translating an Excel workbook."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.office.cell_texts import (
    MOST_IN_CELL,
    note_passages,
    page_passages,
    string_passages,
)
from hybrid_mt.documents.office.charts import label_passages
from hybrid_mt.documents.office.dependencies import needed_texts
from hybrid_mt.documents.office.drawings import (
    CHART_PARTS,
    DRAWING_PARTS,
    drawing_passages,
    drawing_runs,
)
from hybrid_mt.documents.office.filling import filled
from hybrid_mt.documents.office.languages import Languages
from hybrid_mt.documents.office.marks import Marks, marks_of, telling_marks
from hybrid_mt.documents.office.names import attribute, child, name
from hybrid_mt.documents.office.package import Package
from hybrid_mt.documents.office.passages import Passage, escaped, plain_passages, text_of
from hybrid_mt.documents.office.pieces import Piece
from hybrid_mt.documents.office.sheets import Sheet, sheets_of
from hybrid_mt.errors import InputError
from hybrid_mt.formats.xml import Element

log = logging.getLogger(__name__)

_MOST_IN_HEADING = 255
_STARTS_FORMULA = ("=", "+", "-", "@")


class _Label(NamedTuple):
    """A table repeats its headings and the labels of its totals, and Excel compares them."""

    column: Element
    key: str
    taken: set[str]  # The table's headings so far, in small letters.


def fill_xlsx(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    package, languages = Package(path, content, "XLSX"), Languages.of(filler.languages)
    book = _Workbook(package)
    found = list(book.passages(languages))
    if count := sum(any(map(str.isalpha, own)) for own in book.needed):
        package.notices.append(f"texts that stay because formulas or rules read them: {count:,}")
    return filled(package, found, book.drawings, filler)


def embedded_chart_passages(package: Package, languages: Languages) -> Iterator[Passage]:
    """With the charts' workbooks, or else the old labels would return when the data is edited."""
    kept: dict[str, set[str]] = {}
    for chart in package.parts(*CHART_PARTS):
        part = next((own for *_, own in package.links(chart) if own.endswith(".xlsx")), "")
        if part and part not in kept:
            try:
                book = _Workbook(package.workbook(part))
                kept[part], found = book.kept, list(book.passages(languages))
            except InputError as error:  # The document shows the chart without it.
                package.notices.append(f"a chart's data stays as it is: {error}")
                kept[part], found = set(), []
            yield from found
        yield from label_passages(package.root(chart), kept.get(part, ()))


class _Workbook:
    def __init__(self, package: Package) -> None:
        self._package, self._sheets = package, sheets_of(package)
        self.drawings = package.roots("officedocument.drawing", *DRAWING_PARTS, *CHART_PARTS)
        self.needed = needed_texts(package, self._sheets)
        fonts = _cell_marks(package)
        cells = [cell for sheet in self._sheets.values() for cell in sheet.cells.values()]
        marked = [(fonts.get(own.style, frozenset()), own.text) for own in cells]
        runs = chain(marked, *map(drawing_runs, self.drawings))
        self._telling = telling_marks(package, runs)
        self._holders = {cell.holder: cell.text for cell in cells}
        # A text stays in every cell if it stays in one, so that equal cells remain equal.
        self.kept = self.needed | {
            text for marks, text in marked if marks & self._telling or text.startswith("=")
        }

    def passages(self, languages: Languages) -> Iterator[Passage]:
        labels: dict[Element, list[_Label]] = {}
        for sheet in self._sheets.values():
            for holder, label in _table_labels(sheet):
                labels.setdefault(holder, []).append(label)
            yield from page_passages(sheet.root)
        for holder, text in self._holders.items():
            if text not in self.kept:
                yield from self._cell_passages(holder, text, labels.get(holder, []))
        for root in self._package.roots(".comments", ".threadedcomments"):
            yield from note_passages(root, self._telling)
        for root in self.drawings:
            yield from drawing_passages(root, self._telling, languages)
            yield from label_passages(root, self.kept)

    def _cell_passages(self, holder: Element, text: str, labels: list[_Label]) -> Iterator[Passage]:
        most = _MOST_IN_HEADING if labels else MOST_IN_CELL
        if name(holder) == "x:v":
            found = plain_passages(holder, None, most)
        else:
            found = string_passages(holder, self._telling, most=most)
        for own in found:
            write = partial(self._write_cell, text, labels, own.write)
            yield own._replace(write=write, also_changes=tuple(label.column for label in labels))

    def _write_cell(
        self,
        old: str,
        labels: list[_Label],
        write: Callable[[list[Piece]], None],
        pieces: list[Piece],
    ) -> None:
        new = text_of(pieces)
        folded = new.strip().casefold()
        # The cell's type keeps it a text, but only until somebody edits it or saves it as CSV.
        is_formula = new.lstrip().startswith(_STARTS_FORMULA) and new.lstrip()[0] != old.lstrip()[0]
        if is_formula or not any(map(str.isalpha, new)):
            cause = "would be read as a formula or a number"
        elif folded != old.strip().casefold() and any(
            folded in own.taken for own in labels if own.key == "name"
        ):
            cause = "is the heading of another column of its table"
        else:
            write(pieces)
            for column, key, taken in labels:
                taken.add(folded)
                column.set(key, escaped(new).replace("\n", "_x000a_"))
            return
        log.warning("%s: %r stays, since %r %s", self._package.path, old[:40], new[:40], cause)


def _table_labels(sheet: Sheet) -> Iterator[tuple[Element, _Label]]:
    for table in sheet.tables:
        taken = set(table.names)
        rows = {"name": table.area.top} if table.root.get("headerRowCount") != "0" else {}
        if table.root.get("totalsRowCount", "0") != "0":
            rows["totalsRowLabel"] = table.area.bottom
        for at, column in enumerate(table.columns, table.area.left):
            for key, row in rows.items():
                if column.get(key) and (cell := sheet.cells.get((row, at))):
                    yield cell.holder, _Label(column, key, taken)


def _cell_marks(package: Package) -> dict[str, Marks]:
    """By the number of a cell's style."""
    marks = {}
    for root in package.roots("spreadsheetml.styles"):
        fonts = {
            str(at): attribute(child(own, "name"))
            for at, own in enumerate(root.iterfind("{*}fonts//{*}font"))
        }
        for at, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
            marks[str(at)] = marks_of(fonts.get(style.get("fontId", "0"), ""))
    return marks
