"""TSV and CSV files as records, with all their columns."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from hybrid_mt.corpus.cells import is_our_csv, is_quoted_tsv, unguarded
from hybrid_mt.corpus.columns import Row
from hybrid_mt.corpus.delimited import CSV_DELIMITERS, LONE_RETURN, SAMPLE_ROWS, too_wide
from hybrid_mt.corpus.lines import Tolerated, read_chunks
from hybrid_mt.corpus.records.fields import Record
from hybrid_mt.corpus.records.file import CHUNK_BYTES, CHUNK_ROWS, RecordFile, Records, unparsed
from hybrid_mt.corpus.records.settings import ColumnChoice, ColumnsError
from hybrid_mt.corpus.records.table_columns import (
    Layout,
    chosen_layout,
    titled_layout,
    untitled_layout,
    usual_width,
)
from hybrid_mt.corpus.records.table_rows import Dialect, TableRow, table_rows
from hybrid_mt.errors import InputError, StrPath, argument

SHORT_ROW = "this row has too few cells"

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class TableFile(RecordFile):
    def __init__(
        self,
        path: StrPath,
        format: str,
        languages: Sequence[str],
        encoding: str,
        choice: ColumnChoice,
    ) -> None:
        super().__init__(path)
        self.format, self._encoding, self._source = format, encoding, Tolerated(path)
        if format == "csv":
            dialects = [Dialect(delimiter, True) for delimiter in CSV_DELIMITERS]
        else:
            dialects = [Dialect("\t", is_quoted_tsv(self._source, encoding))]
        samples = {own: list(islice(self._rows(own), SAMPLE_ROWS)) for own in dialects}
        self.dialect, self._layout = self._find(samples, languages, choice)
        self._is_guarded = format == "csv" and is_our_csv(self._source, encoding)
        header = self._layout.header
        head = [] if header is None else samples[self.dialect][: header + 1]
        self.head_rows = len(head)
        self.head = b"".join(row[1] + b"\n" for row in head)
        if next(read_chunks(path), b"").startswith(_MARKS):
            self.head = codecs.BOM_UTF8 + self.head  # Excel needs it to know UTF-8.
        self.columns = _names(head[-1][2] if head else (), self._layout, languages)
        self.fields = tuple((self.columns[place],) for place in self._layout.places)

    @property
    def spelling(self) -> object:
        """The rows of two tables can share a file if this is equal."""
        return self.format, self.dialect, self._is_guarded, self.columns, self.fields

    def chunks(self) -> Iterator[Records]:
        rows: list[TableRow] = []
        size = 0
        for row in islice(self._rows(self.dialect), self.head_rows, None):
            rows.append(row)
            size += len(row[1])
            if len(rows) >= CHUNK_ROWS or size >= CHUNK_BYTES:
                yield self._records(rows)
                rows, size = [], 0
        if rows:
            yield self._records(rows)

    def dicts(self, rows: list[TableRow], places: Sequence[int]) -> list[Record]:
        return [
            unparsed(row[1])
            if self._fault(row)
            else dict(zip(self.columns, self._cells(row[2]), strict=False))
            for row in map(rows.__getitem__, places)
        ]

    def is_blank(self, rows: list[TableRow], place: int) -> bool:
        return not rows[place][1].strip()

    def _rows(self, dialect: Dialect) -> Iterator[TableRow]:
        return table_rows(self._source, self._encoding, dialect)

    def _cells(self, cells: list[str]) -> list[str]:
        return list(map(unguarded, cells)) if self._is_guarded else cells

    def _records(self, rows: list[TableRow]) -> Records:
        places, width, _ = self._layout
        table, faults = [row[2] for row in rows], {}
        for place, cells in enumerate(table):
            if len(cells) != width:
                if fault := self._fault(rows[place]):
                    faults[place] = fault
                table[place] = [""] * width if fault else cells + [""] * width
        texts = [self._cells([cells[column] for cells in table]) for column in places]
        return Records(self, rows, [row[0] for row in rows], texts, faults)

    def _fault(self, row: TableRow) -> str | None:
        _, text, cells, fault = row
        is_short = len(cells) <= max(self._layout.places) and text.strip()
        return fault or too_wide(cells, self._layout.width) or (SHORT_ROW if is_short else None)

    def _find(
        self, samples: dict[Dialect, list[TableRow]], languages: Sequence[str], choice: ColumnChoice
    ) -> tuple[Dialect, Layout]:
        tables = {dialect: [row[2] for row in rows] for dialect, rows in samples.items()}

        def evenness(dialect: Dialect) -> int:
            width = usual_width(tables[dialect])
            return sum(len(row) == width > 1 for row in tables[dialect])

        dialects = sorted(tables, key=evenness, reverse=True)
        if not any(row[1].strip() for row in samples[dialects[0]]):
            self.is_empty = True
            return dialects[0], Layout(tuple(range(len(languages))), len(languages), None)
        first, *others = samples[dialects[0]]
        if not others and b"\r" in first[1].strip() and not dialects[0].is_quoted:
            raise InputError.at(self.name, 1, LONE_RETURN)
        finders: list[Callable[[Sequence[Row]], Layout | None]]
        finders = [partial(chosen_layout, languages=languages, choice=choice)]
        if not (choice.names and choice.is_binding):
            finders.append(partial(titled_layout, languages=languages, choice=choice))
        for find in finders:
            for dialect in dialects:
                if layout := find(tables[dialect]):
                    return dialect, layout
        if len(finders) > 1:
            even = [own for own in dialects if evenness(own) == evenness(dialects[0])]
            found = [(own, at) for own in even if (at := untitled_layout(tables[own], languages))]
            if len(found) == 1:
                return found[0]
        raise self._refusal(samples[dialects[0]], languages, choice)

    def _refusal(
        self, rows: list[TableRow], languages: Sequence[str], choice: ColumnChoice
    ) -> InputError:
        faults = [row for row in rows if row[3]]
        if faults and (rows[0][3] or 2 * len(faults) > len(rows)):
            return InputError.at(self.name, faults[0][0], faults[0][3] or "")
        width = usual_width([row[2] for row in rows])
        cells = next((row[2] for row in rows if len(row[2]) == width), [])
        found = [f"{number} {cell[:30]!r}" for number, cell in enumerate(cells, 1)]
        known = {*map(str.strip, cells), *map(str, range(1, width + 1))}
        missing = next(
            (own for own in choice.names if choice.is_binding and own not in known), None
        )
        if len(languages) == 1 and not choice.names:
            cause = f"holds two languages, so it needs {argument('target')}"
            cause += f" or {argument('source_column')}; its columns: {', '.join(found[:40])}"
            return ColumnsError.at(self.name, None, cause)
        return choice.refusal(self.name, languages, found, missing)


def _names(titles: Row, layout: Layout, languages: Sequence[str]) -> list[str]:
    """A distinct name for each column."""
    texts = dict(zip(layout.places, languages, strict=True))
    names: list[str] = []
    for place in range(layout.width):
        name = titles[place].strip() if place < len(titles) else texts.get(place, "")
        names.append(name if name and name not in names else f"column_{place + 1}")
    return names
