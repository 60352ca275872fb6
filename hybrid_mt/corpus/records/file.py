"""A file of records, and the pieces in which it is read."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hybrid_mt.corpus.lines import ENCODING_ADVICE, display_name
from hybrid_mt.corpus.records.fields import Field, Record, dotted
from hybrid_mt.errors import InputError, StrPath

CHUNK_ROWS = 4096
CHUNK_BYTES = 1 << 21


@dataclass(frozen=True)
class Records:
    """Consecutive records of one file."""

    file: "RecordFile"
    rows: Any  # In the file's own form.
    lines: Sequence[int]  # Where each starts, from 1.
    texts: Sequence[Sequence[str]]  # Of each side, with their line breaks. A bad row's are empty.
    faults: dict[int, str]  # Why a row cannot be read, by its place here.

    def error(self) -> InputError:
        """For the first bad row."""
        place = min(self.faults)
        where = f"{self.file.name}, {self.file.row_word} {self.lines[place]}"
        return InputError(f"{where}: {self.faults[place]}")


class RecordFile(ABC):
    format: str
    fields: tuple[Field, ...]  # Of the texts.
    row_word = "line"
    is_empty = False  # Then its fields are only a guess.

    def __init__(self, path: StrPath) -> None:
        self.path, self.name = path, display_name(path)

    @abstractmethod
    def chunks(self) -> Iterator[Records]: ...

    @abstractmethod
    def dicts(self, rows: Any, places: Sequence[int]) -> list[Record]:
        """New ones each time. A row that cannot be parsed has its text under `record`."""

    def is_blank(self, rows: Any, place: int) -> bool:
        """Whether it is an empty line, and so no record at all."""
        return False


class BadRowError(Exception):
    """Its message is the cause."""


def as_text(value: Any, field: Field) -> str:
    if value is None:
        return ""
    if isinstance(value, bytes):
        return decoded(value)
    if not isinstance(value, str):
        raise BadRowError(f"'{dotted(field)}' holds {str(value)[:30]}, which is not text")
    return value


def decoded(row: bytes) -> str:
    try:
        return row.decode()
    except UnicodeDecodeError as error:
        cause = f"byte 0x{row[error.start]:02x} is not valid UTF-8; {ENCODING_ADVICE}"
        raise BadRowError(cause) from None


def unparsed(row: bytes) -> Record:
    return {"record": row.decode(errors="backslashreplace").rstrip("\r")}
