"""The stretches of source that a passage is made of. Markdown has the same ones."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from hybrid_mt.documents.html.templates import is_statement

_SPACES = " \t\n\r\f"
_WHITE_SPACE = re.compile(f"[{_SPACES}]+")


class Kind(Enum):
    PROSE = auto()
    SPACE = auto()
    OPENS = auto()
    CLOSES = auto()
    WORD = auto()  # Markup that stands for a word, such as code or an image.
    MARK = auto()  # Markup that stays where it is, such as a comment or a note's number.
    LINE = auto()  # A line break that readers see.
    WRAP = auto()  # The same, inside a sentence.
    BREAK = auto()  # The text on each side is translated apart.


_BY_GROUP = {"apart": Kind.BREAK, "index": Kind.MARK}


class Piece(NamedTuple):
    kind: Kind
    start: int
    end: int
    name: str = ""  # Of its element. Markdown's own start with "*".
    value: str = ""  # What prose says, or the label of a Markdown link that is named by its text.
    classes: str = ""


class Markup(NamedTuple):
    """A piece that is no prose, as it will be written."""

    piece: Piece
    text: str


Writer = Callable[[list[str | Markup]], str]


def pieces_of(
    source: str, offset: int, kept: re.Pattern[str], unescape: Callable[[str], str]
) -> Iterator[Piece]:
    """Of text with no tags. What `kept` finds is no prose, and a group in it may name its kind."""
    end = 0
    for found in kept.finditer(source):
        yield from _prose(source[end : found.start()], offset + end, unescape)
        end, name = found.end(), found.lastgroup or ""
        kind = Kind.BREAK if is_statement(found[0]) else _BY_GROUP.get(name, Kind.WORD)
        yield Piece(kind, offset + found.start(), offset + end, name)
    yield from _prose(source[end:], offset + end, unescape)


def _prose(source: str, offset: int, unescape: Callable[[str], str]) -> Iterator[Piece]:
    words = source.strip(_SPACES)
    start = offset + len(source) - len(source.lstrip(_SPACES))
    end = start + len(words)
    if offset < start:
        yield Piece(Kind.SPACE, offset, start)
    if words:
        yield Piece(Kind.PROSE, start, end, value=on_one_line(unescape(words)))
    if end < offset + len(source):
        yield Piece(Kind.SPACE, end, offset + len(source))


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def on_one_line(text: str) -> str:
    return _WHITE_SPACE.sub(" ", text)
