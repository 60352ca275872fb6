"""What a search of the memory finds."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_MATCHES = 1000


@dataclass(frozen=True)
class Match:
    """Each side is one line of plain text, with {} for an inline code that stands alone."""

    source: str
    target: str
    similarity: float  # From 0 to 1.
    exact: bool  # The source is the query, but for white space and the coding of accents.
    correction: bool = field(default=False, compare=False)  # It was added on its own.
    context: str | None = field(default=None, compare=False)
    in_context: bool = field(default=False, compare=False)  # That is the query's context too.
    date: str | None = field(default=None, compare=False)  # Such as 2024-01-31T12:00:00Z.
    origin: str | None = field(default=None, compare=False)  # The name of its file.


class Correction(NamedTuple):
    id: int  # It grows with each write, and is never used again.
    source: str
    target: str


def spelling(text: str) -> str:
    """Two texts are the same text if this is equal."""
    return " ".join(composed(text).split())


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
