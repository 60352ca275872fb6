"""Where a PO file's untranslated entries stand among its lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hybrid_mt.corpus.po_syntax import STATEMENT


@dataclass
class Entry:
    start: int = -1  # Its first line after the comments that come before the flags.
    flags: int | None = None
    translation: range = range(0)  # The lines of its msgstr.
    strings: dict[str, str] = field(default_factory=dict)  # By keyword, still escaped.

    @property
    def forms(self) -> list[str]:
        return [keyword for keyword in self.strings if keyword.startswith("msgstr")]


def untranslated_entries(lines: Sequence[str]) -> Iterator[Entry]:
    """The lines are known to be a valid catalogue."""
    for entry in _entries(lines):
        if entry.strings.get("msgid") and not any(entry.strings[form] for form in entry.forms):
            yield entry


def _entries(lines: Sequence[str]) -> Iterator[Entry]:
    entry, keyword = Entry(), ""
    for number, line in enumerate(line.lstrip("\ufeff").strip() for line in lines):
        if line.startswith("#~") or (entry.forms and re.match("#|msgctxt|msgid", line)):
            yield entry
            entry = Entry()
        statement = STATEMENT.fullmatch(line)
        if entry.start < 0 and (statement or line.startswith("#|")):
            entry.start = number
        if line.startswith("#,"):
            entry.flags = number
        elif statement:
            keyword = statement[1] or keyword
            entry.strings[keyword] = entry.strings.get(keyword, "") + statement[2][1:-1]
            if keyword.startswith("msgstr"):
                entry.translation = range(entry.translation.start or number, number + 1)
    yield entry
