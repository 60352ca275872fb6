"""The inline syntax of MkDocs and Pandoc that the parser takes for text."""

import re
from collections.abc import Iterable, Iterator

from hybrid_mt.documents.html.pieces import Kind, Piece

_NAMES = {"==": "*mark", "^^": "*ins", "++": "*ins"}
_IN_INDEX = r"[A-Za-z0-9+−,.()/-]{1,20}+"
_INDEX = rf"(?:~{_IN_INDEX}~(?!~)|\^{_IN_INDEX}\^(?!\^))"
_KEY = r"""(?:[\w-]{1,30}+|"[^"]{1,30}+")"""
_KEYS = rf"(?<![A-Za-z0-9+\\])\+\+{_KEY}(?:\+{_KEY}){{0,9}}\+\+"

# H~2~O is one word, but in metres^2^ only the index is kept.
PATTERN = (
    rf"{_KEYS}|(?<![A-Za-z0-9])(?![A-Za-z][a-z]{{2}})[A-Za-z0-9]{{1,12}}+"
    rf"(?:{_INDEX}[A-Za-z0-9]{{0,12}}+)+|(?P<index>(?<![\\~^]){_INDEX})"
    r"|(?P<delimiter>(?<![\\=])==(?!=)|(?<![\\^])\^\^(?!\^)|(?<![\\+])\+\+(?!\+))"
)
# The first character of what would be such markup in a translation.
START = (
    r"(?<![A-Za-z0-9])(?:=(?==[^\s=][^=]*+==)|\+(?=\+[^\s+].{0,200}?\+\+))"
    r"|\^(?=\^[^\s^][^^]*+\^\^|[^\s^]++\^)"
)
_IN_WORD = re.compile("[A-Za-z0-9]")


def with_delimiters_as_prose(pieces: Iterable[Piece], text: str) -> Iterator[Piece]:
    """So they stay, unless they find a partner."""
    for own in pieces:
        is_delimiter = own.name == "delimiter"
        yield (
            own._replace(kind=Kind.PROSE, value=text[own.start : own.end]) if is_delimiter else own
        )


def pair_delimiters(pieces: list[Piece], text: str) -> None:
    """A pair may enclose other elements, but crosses none."""
    levels: list[dict[str, int]] = [{}]  # In each open element, the delimiters that wait.
    for at, piece in enumerate(pieces):
        if piece.kind is Kind.OPENS:
            levels.append({})
        elif piece.kind is Kind.CLOSES:
            levels = levels[:-1] or [{}]
        elif piece.name == "delimiter":
            before, after = text[piece.start - 1 : piece.start], text[piece.end : piece.end + 1]
            waiting, name = levels[-1], _NAMES[piece.value]
            if piece.value in waiting and before.strip() and not _IN_WORD.match(after):
                opening = waiting[piece.value]
                levels[-1] = {own: place for own, place in waiting.items() if place < opening}
                pieces[opening] = Piece(Kind.OPENS, *pieces[opening][1:3], name)
                pieces[at] = Piece(Kind.CLOSES, piece.start, piece.end, name)
            elif after.strip() and not _IN_WORD.match(before):
                waiting[piece.value] = at
