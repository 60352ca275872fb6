"""PO files through polib, with the checks it lacks: it would take a cut-off string as whole."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polib

from hybrid_mt.corpus.lines import one_line, read_lines
from hybrid_mt.errors import InputError

STATEMENT = re.compile(
    r'(msgctxt|msgid_plural|msgid|msgstr\[\d\]|msgstr|)\s*("(?:[^"\\]|\\.)*+")', re.ASCII
)
_OBSOLETE = re.compile(r'#~\s*(?=msg|")')
_CHARSET = re.compile(r'\s*"Content-Type:.*\bcharset=([\w.:-]+)')
_HEADER_LINES = 2000


def parse_catalogue(path: Path, encoding: str) -> Any:
    """A polib.POFile without comments. `encoding` serves where the header declares no charset."""
    content = "".join(f"{line}\n" for line in _checked_lines(path, encoding))
    try:
        # The newline keeps polib from taking short content for a path.
        return polib.pofile(content + "\n", encoding="utf-8")
    except OSError as error:
        line = re.search(r"\(line (\d+)\)", str(error))
        cause = "PO syntax error: an entry is a msgid and then its msgstr"
        raise InputError.at(path, int(line[1]) if line else None, cause) from None


def _checked_lines(path: Path, encoding: str) -> Iterator[str]:
    unfinished_since, last_keyword = None, ""
    for number, line in enumerate(_decoded_lines(path, encoding), 1):
        if "\rmsg" in line:
            cause = "lines end in a carriage return alone; save the file with LF or CRLF"
            raise InputError.at(path, number, cause)
        line = one_line(line).strip()  # polib would break the line at any of these.
        obsolete = _OBSOLETE.match(line)
        if not line or (line.startswith("#") and not obsolete):
            is_flags = line.startswith("#,") and line[2:].strip()
            yield f"#, {line[2:]}" if is_flags else ""
            continue
        statement = STATEMENT.fullmatch(line, obsolete.end() if obsolete else 0)
        if not statement:
            cause = "expected a keyword and one quoted string; the file may be cut short"
            raise InputError.at(path, number, f"PO syntax error: {cause}")
        keyword, string = statement.groups()
        if keyword in ("msgctxt", "msgid") and last_keyword.startswith("msgid"):
            raise InputError.at(path, unfinished_since, "PO syntax error: the entry has no msgstr")
        if keyword:
            last_keyword = keyword
            unfinished_since = None if keyword.startswith("msgstr") else unfinished_since or number
        yield f"{'#~ ' if obsolete else ''}{keyword} {string}"
    if unfinished_since:
        raise InputError.at(path, unfinished_since, "the last entry has no msgstr: it is cut short")


def _decoded_lines(path: Path, encoding: str) -> Iterator[str]:
    if path.is_fifo():
        raise InputError.at(path, None, "is a pipe; a PO file is read twice, so give a real file")
    charset = declared_charset(path, encoding)
    if charset is None:
        return read_lines(path, encoding)
    advice = f"save the file as {charset}, or correct the charset in its header"
    return read_lines(path, charset, advice=advice)


def declared_charset(path: Path, encoding: str) -> str | None:
    if re.match(r"utf.?(16|32)", encoding, re.I):
        return None
    for number, line in enumerate(islice(read_lines(path, "latin-1"), _HEADER_LINES), 1):
        if number == 1 and line.startswith(codecs.BOM_UTF8.decode("latin-1")):
            return "UTF-8"  # An editor that adds the mark does not update the header.
        if declared := _CHARSET.match(line):
            if declared[1] == "CHARSET":  # Left over from the template.
                return None
            try:
                "".encode(declared[1])
            except (LookupError, UnicodeError):
                raise InputError.at(path, number, f"unknown charset '{declared[1]}'") from None
            return declared[1]
    return None
