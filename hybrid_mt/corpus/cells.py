"""How CSV and TSV files spell their cells: the guard against formulas, and quotes."""

import re
from itertools import islice

from hybrid_mt.corpus.columns import NUMBER
from hybrid_mt.corpus.lines import read_blocks, read_chunks, read_lines
from hybrid_mt.errors import StrPath

# A spreadsheet would take such a cell for a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
# In "'-' is not allowed" the apostrophe opens a quotation. So one that guards such a cell is
# followed by a space.
_QUOTED_SIGN = r"[=+\-@]+[\w-]*'(?!\w)"
_QUOTATION = re.compile(f"'{_QUOTED_SIGN}")
_LIKE_QUOTATION = re.compile(f"(?:' )*{_QUOTED_SIGN}")
_OUR_HEADER = re.compile(rb'\xef\xbb\xbf"[\w@.-]+"(?:,"[\w@.-]+")*\r\n')
_NEGATIVE = re.compile(r"-[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?")
_OUR_CELL = rf'(?:"(?![=+\-@])(?:[^"]++|"")*+"|{_NEGATIVE.pattern})'
_LONGEST_ROW = 1 << 22
_OUR_ROWS = re.compile(rf"(?:{_OUR_CELL}(?:,{_OUR_CELL})*+\r\n)*+")

_OUR_TSV_HEADER = re.compile(rb"[\w@.-]+\t[\w@.-]+\n")
_CELL = re.compile(r'"((?:[^"]|"")*+)"(?=\t|\Z)|[^\t"]*+(?=\t|\Z)')
_ALL_QUOTED = re.compile(r'(?:(?:"[^"\t\n]*+")?(?:\t|\r?\n))*+')
_MOST_QUOTED_LINES = 1000


def guarded(cell: str) -> str:
    if _LIKE_QUOTATION.match(cell):
        return f"' {cell}"
    return f"'{cell}" if _FORMULA.match(cell) else cell


def csv_cell(cell: str) -> str:
    """Of a table with scores in it. A negative number is no formula, and stays a number."""
    return cell if _NEGATIVE.fullmatch(cell) else in_quotes(guarded(cell))


def in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def unguarded(cell: str) -> str:
    if cell.startswith("'") and not _QUOTATION.match(cell):
        return cell[2 if _LIKE_QUOTATION.match(cell) else 1 if _FORMULA.match(cell) else 0 :]
    return cell


def is_our_csv(path: StrPath, encoding: str) -> bool:
    """Whether all of it is spelt as we write one. Only then is an apostrophe known for a guard."""
    if not _OUR_HEADER.match(next(read_chunks(path), b"")):
        return False
    rest = ""  # A row with a line break may go on in the next block.
    for block in read_blocks(path, encoding):
        rest += block
        rest = rest[rows.end() :] if (rows := _OUR_ROWS.match(rest)) else rest
        if len(rest) > _LONGEST_ROW:
            return False
    return not rest


def is_quoted_tsv(path: StrPath, encoding: str) -> bool:
    """Whether a spreadsheet quoted its cells. In what programs write, quotes are text."""
    # Most files have no quotes, or quotes round every cell, and that is quick to see.
    if all('"' not in block for block in read_blocks(path, encoding)):
        return False
    if all(map(_ALL_QUOTED.fullmatch, read_blocks(path, encoding))):
        return True
    has_doubled = has_breaks = needless = bare_text = False
    lines = read_lines(path, encoding)
    for record in lines:
        if '"' not in record:
            bare_text = bare_text or "\t" in record
            continue
        more = islice(lines, _MOST_QUOTED_LINES)
        while record.count('"') % 2 and (line := next(more, None)) is not None:
            record += f"\n{line}"
        position = 0
        while position <= len(record):
            cell = _CELL.match(record, position)
            if not cell or ("\t" in cell[0] and "\n" in cell[0]):
                return False
            if cell[1] is None:
                bare_text = bare_text or bool(cell[0] and not NUMBER.fullmatch(cell[0]))
            else:
                has_doubled = has_doubled or '"' in cell[1]
                has_breaks = has_breaks or bool(re.search("[\t\r\n]", cell[1]))
                needless = needless or not re.search('[,;"\t\r\n]', cell[1])
            position = cell.end() + 1
    if (needless or has_breaks) and _is_like_our_tsv(path, encoding):
        return False  # A spreadsheet would have quoted the header too, or made ragged lines.
    if has_doubled or not bare_text or (has_breaks and _is_ragged(path, encoding)):
        return True
    # Excel also quotes a cell for its comma or semicolon, and ends its lines with CRLF.
    return not needless and "\r\n" in next(read_blocks(path, encoding))


def _is_like_our_tsv(path: StrPath, encoding: str) -> bool:
    has_header = _OUR_TSV_HEADER.match(next(read_chunks(path), b""))
    return bool(has_header) and not _is_ragged(path, encoding)


def _is_ragged(path: StrPath, encoding: str) -> bool:
    """Whether its lines differ in their number of tabs, as they do if cells hold tabs or breaks."""
    return len({line.count("\t") for line in read_lines(path, encoding) if line}) > 1
