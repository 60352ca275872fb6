"""One row of a glossary."""

from typing import Literal, NamedTuple

# "keep" is "do not translate", and "forbidden" is "never use".
Status = Literal["preferred", "admitted", "forbidden", "keep"]
FIRST_CHOICES = ("preferred", "keep")


class Term(NamedTuple):
    source: str  # Empty for a target that is forbidden in every sentence.
    target: str  # The source again, if that is to be kept.
    status: Status = "preferred"
    part_of_speech: str = ""  # "noun", "verb", "adjective", any other label, or none.
    note: str = ""
    file: str = ""  # With the row, where it was read.
    row: int = 0
    concept: int = 0  # The number of its entry in a termbase, from 1. A plain row has none.
    gender: str = ""  # Of the target: masculine, feminine or neuter. With none, it is guessed.


def plain_status(source: str, target: str) -> Status:
    """A name has a capital. Another word may be the same in both languages, and is inflected."""
    return "keep" if source == target != target.lower() else "preferred"
