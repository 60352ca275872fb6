"""What a search of the memory finds."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_MATCHES = 1000


@dataclass(frozen=True)
class Match:
    source: str
    target: str
    similarity: float  # From 0 to 1.
    exact: bool  # The source is the query, but for white space and the coding of accents.
    correction: bool = field(default=False, compare=False)  # It was added on its own.


class Correction(NamedTuple):
    id: int  # It grows with each write, and is never used again.
    source: str
    target: str


def spelling(text: str) -> str:
    """Two texts are the same text if this is equal."""
    return " ".join(unicodedata.normalize("NFC", text).split())
