"""Which columns of a wide table hold the texts, from a caller's choice or from its first rows."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hybrid_mt.corpus.columns import (
    HEADER_ROWS,
    NUMBER,
    Row,
    named_columns,
    unnamed_columns,
)
from hybrid_mt.corpus.records.fields import lone_column
from hybrid_mt.corpus.records.settings import ColumnChoice
from hybrid_mt.corpus.titles import Title, read_title


class Layout(NamedTuple):
    places: tuple[int, ...]
    width: int
    header: int | None  # The number of its row, from 0.


def chosen_layout(
    rows: Sequence[Row], languages: Sequence[str], choice: ColumnChoice
) -> Layout | None:
    names = choice.names
    if not names:
        return None
    if all(map(str.isdecimal, names)):
        places, width = tuple(int(name) - 1 for name in names), usual_width(rows)
        if not all(0 <= place < width for place in places):
            return None
        if titled := titled_layout(rows, languages, choice):
            return titled._replace(places=places) if choice.is_binding else titled
        has_header = _has_header(rows, places, languages)
        return Layout(places, width, 0 if has_header else None)
    for number, row in enumerate(rows[:HEADER_ROWS]):
        titles = [cell.strip() for cell in row]
        known = {str(place + 1): place for place in range(len(row))}
        known |= {own: place for place, own in enumerate(titles) if titles.count(own) == 1}
        if all(name in known for name in names):
            return Layout(tuple(known[name] for name in names), len(row), number)
    return None


def titled_layout(
    rows: Sequence[Row], languages: Sequence[str], choice: ColumnChoice
) -> Layout | None:
    if len(languages) == 1:
        places = lone_column(rows[0], languages[0], choice) if rows else ()
        layout = Layout(places, len(rows[0]), 0) if places else None
    else:
        found = named_columns(rows, *languages)
        layout = Layout((found.source, found.target), found.width, found.header) if found else None
    if not layout or layout.header is None:
        return None
    # In a table without a header, each row may name its languages.
    header, *below = rows[layout.header :]
    same = sum(
        all(row[at : at + 1] == header[at : at + 1] for at in layout.places) for row in below
    )
    return None if 2 * same > len(below) else layout


def untitled_layout(rows: Sequence[Row], languages: Sequence[str]) -> Layout | None:
    if len(languages) == 1:
        return None
    width = usual_width(rows)
    found = unnamed_columns([row for row in rows if len(row) <= width], *languages)
    return Layout((found.source, found.target), width, None) if found else None


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=widths.__getitem__, default=1)


def _has_header(rows: Sequence[Row], places: Sequence[int], languages: Sequence[str]) -> bool:
    """Whether the texts' columns start with titles, or a column of numbers with a word."""
    width = usual_width(rows)
    first, below = rows[0], [row for row in rows[1:] if len(row) == width]
    if len(first) != width:
        return False
    titles = [read_title(first[place], languages[0], languages[-1]) for place in places]
    return all(title != Title() for title in titles) or (
        len(below) > 1
        and any(
            cell.isidentifier() and all(NUMBER.fullmatch(row[place]) for row in below)
            for place, cell in enumerate(first)
        )
    )
