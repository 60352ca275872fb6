"""A paragraph of any of the three formats, as a flat list of its text and its markup."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from hybrid_mt.formats.xml import Element
from hybrid_mt.text.segment import Role


@dataclass(frozen=True)
class Style:
    """The formatting of a run. Two are equal if a reader could not tell them apart."""

    key: Hashable
    stays: bool = False  # It marks code, or text that is not to be translated.
    run: Element | None = field(default=None, compare=False)  # New runs are copied from it.
    shows_spaces: bool = field(default=False, compare=False)  # As underlining does.
    stands_apart: bool = field(default=False, compare=False)  # A superscript or a link.


class Text(NamedTuple):
    text: str  # With \t for a tab, and \n for a line break.
    style: Style


class Markup(NamedTuple):
    element: Element
    run: Element | None = None  # The one that it was in, if it needs one.


Content = Text | Markup


class Kept(NamedTuple):
    """What is not translated. It is MOVABLE if it stands for a word, and else FIXED or a BREAK."""

    contents: list[Content]
    role: Role = Role.FIXED
    is_visible: bool = False
    is_number: bool = False  # A model then reads a number in its place.
    starts: Hashable = None  # Names the range that it starts or ends, such as a bookmark.
    ends: Hashable = None


class Edge(NamedTuple):
    """One side of something that encloses words: an element, or a range between two marks."""

    is_opening: bool
    marks: tuple[Content, ...] = ()
    element: Element | None = None
    inside: Element | None = None  # The element or its child, whichever holds the words.


Piece = Text | Kept | Edge


def has_text(piece: Piece) -> bool:
    return isinstance(piece, Text) and bool(piece.text.strip())
