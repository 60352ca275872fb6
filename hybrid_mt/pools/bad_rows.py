"""The rows of one file that cannot be read. A few are skipped, and more are an error."""

import logging

from hybrid_mt.corpus.records.file import RecordFile, Records
from hybrid_mt.errors import InputError, Message

log = logging.getLogger(__name__)

_LARGEST_SHARE = 0.1
_LISTED = 10


class BadRows:
    def __init__(self, file: RecordFile) -> None:
        self._file = file
        self._rows = self._count = 0
        self._lines: list[int] = []
        self._first = ""

    def see(self, records: Records) -> None:
        self._rows += len(records.lines)
        self._count += len(records.faults)
        if records.faults and len(self._lines) < _LISTED:
            self._first = self._first or records.error().marked
            self._lines += (records.lines[place] for place in sorted(records.faults))

    def report(self) -> None:
        share = f"{self._count:,} of its {self._rows:,} rows"
        if self._count > _LARGEST_SHARE * self._rows:
            raise InputError(f"{self._first}; {share} cannot be read, which is too many to skip")
        if self._count:
            lines = ", ".join(map(str, self._lines[:_LISTED])) + ", …" * (self._count > _LISTED)
            where = f"{self._file.row_word}{'s' * (self._count > 1)} {lines}"
            log.warning(Message(f"{self._first}; skipped {share} as unreadable ({where})"))
