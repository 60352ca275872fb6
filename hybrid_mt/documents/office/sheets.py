"""A workbook's sheets and tables, and which text stands in which cell."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from hybrid_mt.documents.office.formulas import Area
from hybrid_mt.documents.office.names import child, name, named
from hybrid_mt.documents.office.package import Package
from hybrid_mt.documents.office.passages import unescaped
from hybrid_mt.formats.xml import Element


class Cell(NamedTuple):
    text: str
    holder: Element  # A shared string, an inline string, or a plain value.
    style: str


class Table(NamedTuple):
    root: Element
    area: Area
    columns: list[Element]
    names: list[str]  # Of the columns, in small letters.


class Sheet:
    def __init__(self, package: Package, part: str, shared: list[tuple[str, Element]]) -> None:
        self.root = package.root(part)
        links = [(kind, target) for _, kind, target in package.links(part)]
        self.tables = [_table(package.root(own)) for kind, own in links if kind == "table"]
        self.pivots = [package.root(own) for kind, own in links if kind == "pivotTable"]
        self.controls = [package.root(own) for kind, own in links if kind == "ctrlProp"]
        self.cells = dict(_text_cells(self.root, shared))  # By row and column.

    def texts_in(self, areas: Iterable[Area]) -> Iterator[str]:
        rows: dict[int, list[int]] = {}
        for row, column in sorted(self.cells):
            rows.setdefault(column, []).append(row)
        columns = sorted(rows)
        # Each area adds one where it starts in a column, and takes one away where it ends.
        steps = {column: [0] * (len(own) + 1) for column, own in rows.items()}
        for top, left, bottom, right in areas:
            for column in columns[bisect_left(columns, left) : bisect_right(columns, right)]:
                steps[column][bisect_left(rows[column], top)] += 1
                steps[column][bisect_right(rows[column], bottom)] -= 1
        for column, own in rows.items():
            covered = zip(own, accumulate(steps[column]), strict=False)
            yield from (self.cells[row, column].text for row, count in covered if count)


def sheets_of(package: Package) -> dict[str, Sheet]:
    """By their names in small letters."""
    links = {identity: (kind, part) for identity, kind, part in package.links(package.main)}
    listed = [package.root(part) for kind, part in links.values() if kind == "sharedStrings"]
    shared = [(string_of(own), own) for root in listed[:1] for own in named(root, "x:si")]
    sheets = {}
    for entry in named(package.root(package.main), "x:sheet"):
        identity = next((str(own) for key, own in entry.items() if str(key).endswith("}id")), "")
        if link := links.pop(identity, None):
            sheets[unescaped(entry.get("name", "")).casefold()] = Sheet(package, link[1], shared)
    return sheets


def string_of(holder: Element) -> str:
    texts = (
        own if name(own) == "x:t" else child(own, "t")
        for own in holder.iterchildren("{*}t", "{*}r")
    )
    return unescaped("".join(own.text or "" for own in texts if own is not None))


def _table(root: Element) -> Table:
    columns = list(named(root, "x:tableColumn"))
    names = [unescaped(own.get("name", "")).strip().casefold() for own in columns]
    return Table(root, Area.of(root.get("ref", "")), columns, names)


def _text_cells(
    root: Element, shared: list[tuple[str, Element]]
) -> Iterator[tuple[tuple[int, int], Cell]]:
    """A row or a cell without an address follows the one before it."""
    row = 0
    for line in named(root, "x:row"):
        row = _number(line.get("r")) or row + 1
        address, since = "", 0
        for cell in line.iterchildren("{*}c"):
            address, since = (cell.get("r", ""), 0) if cell.get("r") else (address, since + 1)
            if content := _content(cell, shared):
                start = Area.of(address) if address else Area(row, 0, row, 0)
                yield (start.top, start.left + since), Cell(*content, cell.get("s", "0"))


def _content(cell: Element, shared: list[tuple[str, Element]]) -> tuple[str, Element] | None:
    kind = cell.get("t")
    if kind not in ("s", "str", "inlineStr") or child(cell, "f") is not None:
        return None
    if (value := child(cell, "is" if kind == "inlineStr" else "v")) is None:
        return None
    if kind == "s":
        number = _number(value.text)
        return shared[number] if number is not None and number < len(shared) else None
    return string_of(value) if kind == "inlineStr" else unescaped(value.text or ""), value


def _number(text: str | None) -> int | None:
    digits = (text or "").strip()
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None
