"""Glossaries in rows and columns: CSV, TSV and OmegaT's text."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, islice, zip_longest
from pathlib import Path

from hybrid_mt.corpus.columns import Columns, Row
from hybrid_mt.corpus.delimited import (
    SAMPLE_ROWS,
    Table,
    open_csv,
    open_tsv,
    require_empty,
    require_width,
)
from hybrid_mt.corpus.languages import closest, direction
from hybrid_mt.errors import InputError
from hybrid_mt.glossary.files import labels
from hybrid_mt.glossary.files.entries import Concept, Entries, Wording, entries_of, terms_of
from hybrid_mt.glossary.files.headers import Fields, Headers, Layout, TermColumn
from hybrid_mt.glossary.term import Term
from hybrid_mt.runtime.streaming import batches_of

Rows = Iterator[tuple[int, Row]]

_BATCH_ROWS = 1000  # So few stay in the processor's cache while their columns are read.


def read_csv(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> list[Term]:
    headers = Headers(source, target)
    table = open_csv(path, encoding, headers.named, headers.unnamed)
    return table_terms(str(path), table, headers, skipped)


def read_tsv(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> list[Term]:
    headers = Headers(source, target)
    table = open_tsv(path, encoding, headers.named, headers.unnamed)
    return table_terms(str(path), table, headers, skipped)


def read_omegat(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> list[Term]:
    """Source, target and comment. Excel's "Unicode text" has the same suffix, and a header."""
    headers = Headers(source, target)

    def unnamed(rows: Sequence[Row]) -> Columns | None:
        first = next((row for row in rows if len(row) > 1 and not row[0].startswith("#")), None)
        return Columns(0, 1, 3) if first and not headers.are_titles(*first[:2]) else None

    table = open_tsv(path, encoding, headers.named, unnamed)
    if table.columns and table.columns.header is not None:
        return table_terms(str(path), table, headers, skipped)
    rows = ((line, row) for line, row in table.rows if not (row and row[0].startswith("#")))
    if not table.columns:
        require_empty(path, Table(rows, None), source, target)
    layout = Layout([TermColumn(0, [])], [TermColumn(1, [])], [("comment", 2)])
    return _plain_terms(str(path), ((line, row[:3]) for line, row in rows), 3, layout, skipped)


def table_terms(file: str, table: Table, headers: Headers, skipped: Counter[str]) -> list[Term]:
    rows, columns = table
    if not columns:
        require_empty(file, table, *headers)
        return []
    above = [] if columns.header is None else list(islice(rows, columns.header + 1))
    start = list(islice(rows, SAMPLE_ROWS))
    layout = headers.layout(columns, above[-1][1] if above else None, [row for _, row in start])
    rows = chain(start, rows)
    if layout.languages:
        rows = _in_languages(file, rows, layout, headers, skipped)
    has_synonyms = len(layout.sources + layout.targets) > 2
    if has_synonyms or "concept" in dict(layout.fields):
        concepts = _Cells(file, list(rows), columns.width).concepts(layout)
        return terms_of(entries_of(concepts), file, skipped)
    return _plain_terms(file, rows, columns.width, layout, skipped)


def _plain_terms(
    file: str, rows: Rows, width: int, layout: Layout, skipped: Counter[str]
) -> list[Term]:
    terms = []
    for batch in batches_of(rows, _BATCH_ROWS):
        terms += terms_of(_Cells(file, batch, width).plain_entries(layout), file, skipped)
    return terms


def _in_languages(
    file: str, rows: Rows, layout: Layout, headers: Headers, skipped: Counter[str]
) -> Rows:
    """The rows that name our two languages, or none. Those in the other direction are turned."""
    assert layout.languages
    first, second = layout.languages
    source, target = layout.sources[0].place, layout.targets[0].place
    width = max(first, second, source, target) + 1
    orders: dict[tuple[str, str], tuple[int, int] | None] = {("", ""): (0, 1)}
    others: dict[tuple[str, str], int] = {}  # With the first line of each.
    # In a row that is turned, these speak of what is now the source.
    genders = [n for field, n in layout.fields + layout.targets[0].fields if field == "gender"]
    has_terms = False
    for line, cells in rows:
        row = [*cells, *[""] * (width - len(cells))]
        if (codes := (row[first], row[second])) not in orders:
            orders[codes] = closest(codes, *headers)
        if orders[codes] == (1, 0):
            row[source], row[target] = row[target], row[source]
            row = ["" if place in genders else cell for place, cell in enumerate(row)]
        if orders[codes]:
            has_terms = has_terms or bool(row[target])
            yield line, row
        else:
            others.setdefault(codes, line)
            skipped["other languages"] += 1
    if others and not has_terms:
        found = ", ".join(map(direction, list(others)[:10]))
        cause = f"no terms in {headers.source} and {headers.target}; its rows translate {found}"
        raise InputError.at(file, min(others.values()), cause)


class _Cells:
    """Some rows, as columns."""

    def __init__(self, file: str, rows: Sequence[tuple[int, Row]], width: int) -> None:
        self._file = file
        self._lines = [line for line, _ in rows]
        self._empty = [""] * len(rows)
        cells = [row for _, row in rows]
        if max(map(len, cells), default=0) > width:
            for line, row in rows:
                require_width(file, line, row, width)
            cells = [row[:width] for row in cells]
        self._columns: list[Sequence[str]] = list(zip_longest(*cells, fillvalue=""))
        self._columns += [self._empty] * (width - len(self._columns))

    def plain_entries(self, layout: Layout) -> Entries:
        """One for each row."""
        (source,), (target,) = layout.sources, layout.targets
        fields = layout.fields + source.fields + target.fields
        statuses = self._statuses(layout.fields + target.fields)
        if "keep" in (of_sources := self._statuses(source.fields)):
            both = zip(of_sources, statuses, strict=True)
            statuses = [
                own if own == "keep" and other != "forbidden" else other for own, other in both
            ]
        sides = self._columns[source.place], self._columns[target.place]
        about = self._labels(fields, "part", labels.part_of_speech), self._notes(fields)
        genders = self._labels(target.fields + layout.fields, "gender", labels.gender)
        return Entries(*sides, statuses, *about, self._lines, [0] * len(self._lines), genders)

    def concepts(self, layout: Layout) -> Iterator[Concept]:
        """One for each row, or for all the rows that share a concept's id."""
        terms = layout.sources + layout.targets
        notes = self._notes(layout.fields + [field for own in terms for field in own.fields])
        ids = next(iter(self._of(layout.fields, "concept")), self._empty)
        keys = [own or line for own, line in zip(ids, self._lines, strict=True)]
        sources = self._wordings(layout.sources, layout.fields, keys)
        targets = self._wordings(layout.targets, layout.fields, keys)
        first_notes: dict[str | int, str] = {}
        for key, note in zip(keys, notes, strict=True):
            first_notes[key] = first_notes.get(key) or note
        return (Concept(sources[key], targets[key], note) for key, note in first_notes.items())

    def _wordings(
        self, columns: list[TermColumn], shared: Fields, keys: Sequence[str | int]
    ) -> defaultdict[str | int, list[Wording]]:
        found = defaultdict(list)
        for place, own in columns:
            texts, fields = list(map(str.strip, self._columns[place])), own + shared
            parts = self._labels(fields, "part", labels.part_of_speech)
            genders = self._labels(fields, "gender", labels.gender)
            wordings = map(Wording, texts, self._statuses(fields), parts, genders, self._lines)
            for key, wording in compress(zip(keys, wordings, strict=True), texts):
                found[key].append(wording)
        return found

    def _of(self, fields: Fields, *wanted: str) -> list[Sequence[str]]:
        columns = (self._columns[place] for field, place in fields if field in wanted)
        return list(filter(any, columns))

    def _statuses(self, fields: Fields) -> Sequence[str]:
        comments = map(labels.statuses_in_comments, self._of(fields, "comment"))
        columns = list(filter(any, comments))
        for field in labels.STATUS_FIELDS:
            for cells in self._of(fields, field):
                meanings = {cell: labels.status_in(field, cell) for cell in dict.fromkeys(cells)}
                for cell, status in meanings.items():
                    if status is None:
                        line = self._lines[cells.index(cell)]
                        raise labels.unknown_status(self._file, line, field, cell)
                columns.append([meanings[cell] or "" for cell in cells])
        if len(columns) < 2:
            return columns[0] if columns else self._empty
        rows = list(zip(*columns, strict=True))
        strongest = {row: labels.strongest(row) for row in set(rows)}
        return [strongest[row] for row in rows]

    def _labels(self, fields: Fields, field: str, meaning: Callable[[str], str]) -> Sequence[str]:
        columns = [list(map(meaning, own)) for own in self._of(fields, field)]
        if len(columns) < 2:
            return columns[0] if columns else self._empty
        return [next(filter(None, row), "") for row in zip(*columns, strict=True)]

    def _notes(self, fields: Fields) -> Sequence[str]:
        columns = [list(map(str.strip, cells)) for cells in self._of(fields, "note", "comment")]
        if len(columns) < 2:
            return columns[0] if columns else self._empty
        return ["; ".join(filter(None, row)) for row in zip(*columns, strict=True)]
