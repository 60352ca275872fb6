"""Which columns of a glossary hold its terms, and what the other columns say about them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hybrid_mt.corpus.columns import HEADER_ROWS, Columns, Row, named_columns, unnamed_columns
from hybrid_mt.corpus.languages import closeness
from hybrid_mt.corpus.titles import Title, read_title
from hybrid_mt.glossary.files.labels import bare, status_in
from hybrid_mt.glossary.files.language_names import with_english_names

_OWNER = "(?:(?:concept|entry|term|usage|translator|developer) )?"
# Each field's titles. What is left of a title may name a language, as in "Status [fr]".
_FIELD_TITLES = {
    "status": "(?:term |usage |administrative |admin )?status|normative authori[sz]ation|statut",
    "forbidden": "(?:is )?(?:forbidden|deprecated|prohibited|banned)|never use|do not use",
    "keep": "do not translate|don t translate|dnt|(?:non ?|not |un)translatable|read only|keep",
    "translatable": "(?:is )?translatable|translate",
    "preferred": "(?:is )?preferred(?!.* (?:term|translation))",
    "flags": "(?:weblate )?flags|term info",
    "part": "part of speech|pos|word class|wortart",
    "gender": "(?:grammatical )?gender|genus|geschlecht|genre|g[eéê]nero|genere|geslacht",
    "comment": f"{_OWNER}(?:notes?|comments?)|remarks?|remarque|commentaire|kommentar",
    "note": f"{_OWNER}(?:d[eé]f|d[eé]finition|description|subject(?: field)?|(?:sub)?domain)"
    "|context|explanation|meaning|sense",
    "concept": "cid|(?:concept|entry) id",
}
_FIELD = re.compile(
    r"\b(?:" + "|".join(f"(?P<{name}>{own})" for name, own in _FIELD_TITLES.items()) + r")\b"
)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_TERM_TITLES = ("term", "terms", "glossaryterm")

Fields = list[tuple[str, int]]  # Each field's name and its column.


class TermColumn(NamedTuple):
    place: int
    fields: Fields  # Those that speak of this term alone.


class Layout(NamedTuple):
    sources: list[TermColumn]  # A language has several columns if its terms have synonyms.
    targets: list[TermColumn]
    fields: Fields  # Those that speak of the whole row.
    languages: tuple[int, int] | None = None  # The columns in which each row names its own.


class Headers(NamedTuple):
    source: str
    target: str

    def named(self, rows: Sequence[Row]) -> Columns | None:
        """A column called "Term" is the source, unless another one is."""
        if self._name_languages(rows):
            return None
        titles = [self._term_titles(row) for row in rows[:HEADER_ROWS]]
        return (
            named_columns(titles, *self)
            or named_columns(_with_source(titles), *self)
            or named_columns([with_english_names(row, *self) for row in titles], *self)
        )

    def unnamed(self, rows: Sequence[Row]) -> Columns | None:
        if self._name_languages(rows):
            return Columns(0, 1, 4)
        filled = [row for row in rows if any(map(str.strip, row))]
        first = [with_english_names(row, *self) for row in filled[:1]]
        return unnamed_columns([*_with_source(first), *filled[1:]], *self)

    def are_titles(self, first: str, second: str) -> bool:
        row = with_english_names([first, second], *self)
        titles = {read_title(cell, *self) for cell in _with_source([row])[0]}
        return len(titles - {Title()}) == 2

    def layout(self, columns: Columns, header: Row | None, sample: Sequence[Row]) -> Layout:
        """The sample is of the rows below the header."""
        if header is None:
            sides = [TermColumn(columns.source, [])], [TermColumn(columns.target, [])]
            return Layout(*sides, [], (2, 3) if self._name_languages(sample) else None)
        header = with_english_names(header, *self)
        fields = {place: own for place, cell in enumerate(header) if (own := self._field(cell))}
        titles = {n: read_title(cell, *self) for n, cell in enumerate(header) if n not in fields}
        names = [cell.strip() for cell in header]
        sources, targets = (
            [TermColumn(place, []) for place, name in enumerate(names) if name == names[first]]
            for first in (columns.source, columns.target)
        )
        own_fields = {column.place: column.fields for column in sources + targets}
        for place, title in titles.items():
            if title == Title() and place not in own_fields and _holds_statuses(sample, place):
                fields[place] = "status", title
        starts = sorted({*own_fields, *(n for n, title in titles.items() if title.language)})
        named = {n: titles[n].language for n in starts if n in titles}
        for column, language in zip((columns.source, columns.target), self, strict=True):
            named[column] = language
        gendered = [n for n in starts if not closeness(named.get(n) or "", "en")]
        shared: Fields = []
        for place, (field, of) in fields.items():
            before = [
                start for start in (gendered if field == "gender" else starts) if start < place
            ]
            if of != Title():
                for role, side in enumerate((sources, targets)):
                    if self._is_about(of, role, titles[side[0].place], titles.values()):
                        earlier = [column for column in side if column.place < place]
                        (earlier or side[:1])[-1].fields.append((field, place))
            elif before and (field == "gender" or (names[place] and names.count(names[place]) > 1)):
                # A gender, or a title that is repeated, speaks of the term to its left.
                own_fields.get(before[-1], []).append((field, place))
            else:
                shared.append((field, place))
        codes = {title.names_language_of: place for place, title in titles.items()}
        has_codes = 0 in codes and 1 in codes and not titles[columns.source].language
        return Layout(sources, targets, shared, (codes[0], codes[1]) if has_codes else None)

    def _is_about(self, field: Title, role: int, term: Title, others: Iterable[Title]) -> bool:
        if not field.language:
            return field.role == (role if term.role is None else term.role)
        near = closeness(field.language, term.language or self[role])
        return near > 0 and all(closeness(field.language, own.language) <= near for own in others)

    def _field(self, cell: str) -> tuple[str, Title] | None:
        """The field that a title names, and the language or side that it is for."""
        words = _WORD_BREAK.sub(" ", cell[:100]).casefold()
        if not (found := _FIELD.search(words)):
            return None
        rest = f"{words[: found.start()]} {words[found.end() :]}".strip()
        of = read_title(rest, *self)
        is_plain = bare(rest) in ("", *_TERM_TITLES)
        return (str(found.lastgroup), of) if is_plain or of != Title() else None

    def _term_titles(self, row: Row) -> Row:
        """The row, with a dash for each title that could only mislead the search for terms."""
        return [
            "-" if cell.strip() and (cell in row[:place] or self._is_other(cell)) else cell
            for place, cell in enumerate(row)
        ]

    def _is_other(self, cell: str) -> bool:
        if cell.rstrip().endswith(":"):
            return False  # A label above the table.
        return bool(self._field(cell)) or read_title(cell, *self).names_language_of is not None

    def _name_languages(self, rows: Sequence[Row]) -> bool:
        """DeepL writes no header, and may end each row with its two language codes."""
        ends = [row[2:] for row in rows[:HEADER_ROWS] if any(row)]
        return bool(ends) and all(
            len(end) == 2 and all(len(own) < 8 and read_title(own, *self).language for own in end)
            for end in ends
        )


def _with_source(rows: Sequence[Row]) -> list[Row]:
    return [["source" if bare(cell) in _TERM_TITLES else cell for cell in row] for row in rows]


def _holds_statuses(rows: Sequence[Row], place: int) -> bool:
    """Under any title they must count, or a forbidden term would be enforced."""
    statuses = {status_in("status", row[place]) for row in rows if place < len(row)}
    return None not in statuses and not statuses.isdisjoint(("forbidden", "keep"))
