"""Which cells a formula reads as text."""

import re
from collections.abc import Iterator
from typing import NamedTuple, Self

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384

_COLUMN, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?\d{1,7}"
_AREA = rf"{_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW}"
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)(\d{1,7}))?")
_TOKEN = re.compile(
    rf"""
    "(?P<string>(?:[^"]|"")*+)"?
    | (?P<function>[\w.]++)\(
    | (?:(?P<sheet>'(?:[^']|'')*+'|[\w.]++(?::[\w.]++)?)!)?
      (?: (?P<area>{_AREA})(?![\w.\[(!])
        | (?P<name>[\w.\\]*+)\[(?P<columns>(?:'.|[^\[\]]|\[(?:'.|[^\[\]])*+\]?)*+)\]?
        | (?P<word>[\w.\\]++) )
    | '(?:[^']|'')*+'? | [()]
    """,
    re.VERBOSE,
)
_ITEM = re.compile(r"(?:'.|[^\[\]])+")
# These skip text, count it, or ask only where it is. No translation changes what they give.
_BLIND = {"SUM", "AVERAGE", "MIN", "MAX", "MEDIAN", "PRODUCT", "LARGE", "SMALL", "STDEV", "VAR"}
_BLIND |= {"COUNT", "COUNTA", "COUNTBLANK", "SUBTOTAL", "ISBLANK", "ISTEXT", "ISNUMBER"}
_BLIND |= {"ROW", "ROWS", "COLUMN", "COLUMNS"}


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, reference: str, down: int = 0, across: int = 0) -> Self:
        """All that it covers while its formula is filled that far down and across."""
        rows, columns = [], []
        for corner in reference.split(":")[:2]:
            found = _CORNER.match(corner)
            assert found
            holds_column, letters, holds_row, digits = found.groups()
            column = sum(
                26**at * (ord(c) - 64) for at, c in enumerate((letters or "").upper()[::-1])
            )
            rows += [int(digits), int(digits) + down * (not holds_row)] if digits else [1, LAST_ROW]
            columns += (
                [column, column + across * (not holds_column)] if column else [1, LAST_COLUMN]
            )
        return cls(min(rows), min(columns), max(rows), max(columns))


class Reference(NamedTuple):
    sheet: str  # Empty for the formula's own. Two names with a colon span several.
    area: str  # Empty if it is by name.
    name: str  # Of a table or a defined name. Empty for the table that the formula is in.
    columns: tuple[str, ...]
    function: str  # The one that it is given to.

    @property
    def reads_text(self) -> bool:
        return self.function not in _BLIND


def references(formula: str) -> Iterator[Reference]:
    """Names are in small letters."""
    functions = [""]
    for found in _TOKEN.finditer(formula):
        if found["function"] or found[0] == "(":
            functions.append((found["function"] or "").upper())
        elif found[0] == ")":
            del functions[max(len(functions) - 1, 1) :]
        elif found["area"] or found["word"] or found["columns"] is not None:
            # In SUM(A1*2) or ISNUMBER(A1="x"), an operator reads the cell first.
            is_whole = _is_argument(formula, found) or functions[-1] not in _BLIND
            items = (re.sub("'(.)", r"\1", own) for own in _ITEM.findall(found["columns"] or ""))
            yield Reference(
                (found["sheet"] or "").strip("'").replace("''", "'").casefold(),
                found["area"] or "",
                (found["name"] or found["word"] or "").casefold(),
                tuple(own.lstrip("@").strip().casefold() for own in items),
                functions[-1] if is_whole else "",
            )


def strings(formula: str) -> Iterator[str]:
    found = _TOKEN.finditer(formula) if '"' in formula else ()
    return (own["string"].replace('""', '"') for own in found if own["string"])


def _is_argument(formula: str, found: re.Match[str]) -> bool:
    before = formula[max(found.start() - 8, 0) : found.start()].rstrip()
    after = formula[found.end() : found.end() + 8].lstrip()
    return before.endswith(("(", ",")) and after.startswith((")", ","))
