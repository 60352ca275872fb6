"""Which columns of a table hold the two languages."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

from hybrid_mt.corpus.languages import base_language, closest

Row = Sequence[str]

NUMBER = re.compile(r"\s*[-+]?\d[\d.,]*(?:e-?\d+)?\s*")

_HEADER_ROWS = 20
_ROLES = dict.fromkeys(("source", "src", "original", "msgid"), 0)
_ROLES |= dict.fromkeys(("target", "tgt", "trg", "translation", "translated", "msgstr"), 1)
_FILLERS = ("text", "string", "sentence", "segment", "term")
_WORD = re.compile(r"[A-Z]?[a-z]+(?=[A-Z])|[^\W_]+")
_REGION = re.compile("[a-z]{2}|[0-9]{3}|latn|cyrl|hans|hant")
_NOTE = re.compile(r"(?<=\w)\s*\([^()]*\)\s*$")


class Columns(NamedTuple):
    source: int
    target: int
    width: int  # A row with text beyond it was split in the wrong place.
    header: int | None = None  # The number of its row, from 0.


class _Title(NamedTuple):
    language: str = ""
    role: int | None = None


def named_columns(rows: Sequence[Row], source: str, target: str) -> Columns | None:
    """By a header that names both languages, or a source and a target, below any titles."""
    names = _language_names(source, target)
    for number, row in enumerate(rows[:_HEADER_ROWS]):
        titles = [_title(cell, names) for cell in row]
        places = closest([title.language for title in titles], source, target)
        roles = [title.role if not title.language else None for title in titles]
        if not places and roles.count(0) == roles.count(1) == 1:
            places = roles.index(0), roles.index(1)
        if places:
            return Columns(*places, len(row), number)
    return None


def unnamed_columns(rows: Sequence[Row], source: str, target: str) -> Columns | None:
    """The only two that hold text. Numbers, such as ids and scores, may stand beside them."""
    names = _language_names(source, target)
    full = [row for row in rows if sum(bool(cell.strip()) for cell in row) > 1]
    if not full:
        return None
    # "Hi" and "No" are codes too, so only lower-case codes and whole names count.
    named = {
        _title(cell, names).language for cell in full[0] if len(cell) > 3 or not cell.istitle()
    }
    if len(named - {""}) > 1:
        return None  # A header of other languages.
    width = len(full[0])
    cells = [[row[n] for row in full if n < len(row) and row[n].strip()] for n in range(width)]
    used = [number for number, column in enumerate(cells) if column]
    if len(used) > 2:
        used = [number for number in used if not all(map(NUMBER.fullmatch, cells[number]))]
    return Columns(used[0], used[1], width) if len(used) == 2 else None


def _title(cell: str, names: dict[str, str]) -> _Title:
    if code := names.get(_NOTE.sub("", cell).strip().casefold()):  # As in "French (Canada)".
        return _Title(code)
    words = [word.casefold() for word in _WORD.findall(cell[:100])]
    role = next((_ROLES[word] for word in words if word in _ROLES), None)
    rest = [word for word in words if word not in _ROLES and word not in _FILLERS]
    if not rest:
        return _Title("", role)
    if rest[0] in names and len(rest) < 4 and all(map(_REGION.fullmatch, rest[1:])):
        return _Title("-".join([names[rest[0]], *rest[1:]]), role)
    return _Title()


@cache
def _language_names(source: str, target: str) -> dict[str, str]:
    """Codes by name: all in English, and the two languages' in each other too."""
    own = list(map(base_language, (source, target)))
    english = {code: name for code, name in Locale("en").languages.items() if len(code) == 2}
    names = {name.casefold(): code for code, name in english.items()}
    for language in own:
        try:
            known = Locale(language).languages
        except (UnknownLocaleError, ValueError):
            continue
        names |= {known[code].casefold(): code for code in own if code in known}
    return names | {code: code for code in (*english, *own)}
