"""Word's fields. Three marks part a field's code from its result, and may lie paragraphs apart."""

from dataclasses import dataclass, field

from hybrid_mt.documents.office.names import attribute
from hybrid_mt.documents.office.pieces import Content, Edge, Kept, Markup, Piece, Text
from hybrid_mt.text.segment import Role

# The results of these are prose, or repeat the document's own. Others are dates, numbers or data.
_OF_PROSE = frozenset(("HYPERLINK", "TOC", "REF", "STYLEREF", "FORMTEXT", "TITLE", "SUBJECT"))
_OF_NUMBERS = frozenset(("PAGE", "NUMPAGES", "SECTIONPAGES", "PAGEREF", "SEQ", "REF", "SECTION"))
_HIDDEN = frozenset(("XE", "TC", "TA"))  # Entries for an index or a table of contents.


@dataclass(eq=False)
class _Field:
    pieces: list[Piece]  # The list that its first mark went into,
    start: int  # and at which place.
    is_in_prose: bool  # The fields around it are all showing prose.
    code: list[str] = field(default_factory=list)
    shows_prose: bool = False


def shows_prose(code: str) -> bool:
    return _kind(code) in _OF_PROSE


def kept_field(contents: list[Content], code: str) -> Kept:
    if _kind(code) in _HIDDEN:
        return Kept(contents)
    return Kept(contents, Role.MOVABLE, is_visible=True, is_number=_kind(code) in _OF_NUMBERS)


def has_words(pieces: list[Piece]) -> bool:
    return any(isinstance(own, Text) and any(map(str.isalpha, own.text)) for own in pieces)


class Fields:
    """The fields that are open. Until a field proves whole, its parts are breaks and stay put."""

    def __init__(self) -> None:
        self._open: list[_Field] = []

    @property
    def depth(self) -> int:
        return len(self._open)

    @property
    def is_in_prose(self) -> bool:
        return not self._open or self._open[-1].shows_prose

    def add_code(self, code: str) -> None:
        if self._open:
            self._open[-1].code.append(code)

    def add_mark(self, mark: Markup, pieces: list[Piece]) -> None:
        kind = attribute(mark.element, "fldCharType")
        if kind == "begin":
            self._open.append(_Field(pieces, len(pieces), self.is_in_prose))
        pieces.append(Kept([mark], Role.BREAK))
        if kind == "separate" and self._open:
            own = self._open[-1]
            own.shows_prose = own.is_in_prose and shows_prose("".join(own.code))
            if own.shows_prose and (contents := _taken(own, pieces)):
                pieces.append(Kept(contents, starts=own))
        elif kind == "end" and self._open:
            own = self._open.pop()
            if not own.is_in_prose:
                return
            is_number = own.pieces is pieces and not has_words(pieces[own.start :])
            if (is_number or not own.shows_prose) and (contents := _taken(own, pieces)):
                pieces.append(kept_field(contents, "".join(own.code)))
            elif own.shows_prose:
                pieces[-1] = Kept([mark], ends=own)


def _kind(code: str) -> str:
    return next(iter(code.upper().split(maxsplit=1)), "")


def _taken(own: _Field, pieces: list[Piece]) -> list[Content]:
    """Removes the field so far and gives its contents, if it is all in this list."""
    if own.pieces is not pieces:
        return []
    contents: list[Content] = []
    for piece in pieces[own.start :]:
        if isinstance(piece, Edge):
            return []
        contents += piece.contents if isinstance(piece, Kept) else [piece]
    del pieces[own.start :]
    return contents
