"""Which columns of a table hold the two languages. None means that it is not certain."""

import re
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from hybrid_mt.corpus.languages import closeness, closest
from hybrid_mt.corpus.titles import Title, read_title

Row = Sequence[str]

NUMBER = re.compile(r"\s*[-+]?\d[\d.,]*(?:e-?\d+)?\s*")

HEADER_ROWS = 20


class Columns(NamedTuple):
    source: int
    target: int
    width: int  # A row with text beyond it was split in the wrong place.
    header: int | None = None  # The number of its row, from 0.


def named_columns(rows: Sequence[Row], source: str, target: str) -> Columns | None:
    """By a header that names both languages, or a source and a target, below any titles."""
    for number, row in enumerate(rows[:HEADER_ROWS]):
        below = rows[number + 1] if number + 1 < len(rows) else ()
        if not _is_label(row) and (places := columns_titled(row, below, source, target)):
            above = rows[number - 1] if number else ()
            if not _is_label(above) and all(n < len(above) and above[n].strip() for n in places):
                return None  # It may be one of the pairs.
            return Columns(*places, len(row), number)
    return None


def unnamed_columns(rows: Sequence[Row], source: str, target: str) -> Columns | None:
    """The only two that hold text. Numbers, such as ids and scores, may stand beside them."""
    full = [row for row in rows if sum(bool(cell.strip()) for cell in row) > 1]
    if not full or any(columns_titled(row, (), source, target) for row in full[1:HEADER_ROWS]):
        return None
    if is_header(full[0], source, target):
        return None  # A header that does not fit.
    width = len(full[0])
    cells = [[row[n] for row in full if n < len(row) and row[n].strip()] for n in range(width)]
    used = [number for number, column in enumerate(cells) if column]
    if len(used) > 2:
        used = [number for number in used if not all(map(NUMBER.fullmatch, cells[number]))]
    return Columns(used[0], used[1], width) if len(used) == 2 else None


def is_header(row: Row, source: str, target: str) -> bool:
    """Whether a first row gives titles, if only those of other languages."""
    # "Hi", "No" and "ja" are codes too, so one code alone is no sign of a header.
    titles = [cell.strip() for cell in row if read_title(cell, source, target) != Title()]
    codes = {cell for cell in titles if cell.islower() or cell.isupper()}
    has_own = any(closeness(cell, own) for cell in titles for own in (source, target))
    return len(codes) > 1 or (has_own and len(set(titles)) > 1) or any(len(c) > 3 for c in titles)


def _is_label(row: Row) -> bool:
    return bool(row) and row[0].rstrip().endswith(":")


def columns_titled(row: Row, below: Row, source: str, target: str) -> tuple[int, int] | None:
    """The two titles that fit best. `below` is the first row of values."""
    titles = [read_title(cell, source, target) for cell in row]
    fits = {
        (first, second): to_source + to_target
        for first, second in permutations([n for n, own in enumerate(titles) if own != Title()], 2)
        if (to_source := _fit(titles[first], source, 0))
        and (to_target := _fit(titles[second], target, 1))
    }
    best = [places for places, fit in fits.items() if fit == max(fits.values())]
    if len(best) != 1:
        return None
    # Columns such as sourceLang say what "source" and "target" are.
    codes = {own.names_language_of: cell for own, cell in zip(titles, below, strict=False)}
    if not titles[best[0][0]].language and codes.get(0) and codes.get(1):
        order = closest([codes[0], codes[1]], source, target)
        return (best[0][order[0]], best[0][order[1]]) if order else None
    return best[0]


def _fit(title: Title, language: str, role: int) -> int:
    if not title.language:
        return int(title.role == role)
    near = closeness(title.language, language)
    return near and (2 if title.is_doubtful else 2 + near)
