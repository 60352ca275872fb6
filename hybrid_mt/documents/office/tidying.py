"""Leaves a paragraph with whole words and few marks, since each mark constrains a translation."""

import re
from collections.abc import Hashable, Iterator
from itertools import groupby

from hybrid_mt.documents.office.pieces import Edge, Kept, Piece, Text, has_text
from hybrid_mt.text.scripts import UNSPACED
from hybrid_mt.text.segment import Role

_LETTERS = re.compile(rf"([^\W\d_{UNSPACED}]+)")
_SPACES = re.compile(r"(\s+)")
_ENDS_SENTENCE = re.compile(r"[.!?。！？][\"'”’»)]*\Z")


def tidied(pieces: list[Piece]) -> list[Piece]:
    """In the result, white space is a piece of its own unless there is only one piece."""
    pieces = [own for piece in _joined(pieces) for own in _set_aside(piece)]
    if len(pieces) < 2:
        return pieces
    pieces = _joined(list(_with_whole_words(_with_ranges(pieces))))
    return list(_split(_with_sentence_ends(pieces), _SPACES))


def _joined(pieces: list[Piece]) -> list[Piece]:
    def likeness(piece: Piece) -> Hashable:
        if isinstance(piece, Kept) and not (piece.starts or piece.ends):
            return piece.role
        return piece.style if isinstance(piece, Text) else object()

    joined: list[Piece] = []
    for _, group in groupby(pieces, likeness):
        first, *_ = alike = list(group)
        if isinstance(first, Text):
            first = Text("".join(own.text for own in alike if isinstance(own, Text)), first.style)
        elif isinstance(first, Kept):
            kept = [own for own in alike if isinstance(own, Kept)]
            contents = [content for own in kept for content in own.contents]
            first = first._replace(contents=contents, is_visible=any(k.is_visible for k in kept))
        joined.append(first)
    return joined


def _set_aside(piece: Piece) -> list[Piece]:
    """Code stays, and so does an underlined blank to fill in."""
    if not isinstance(piece, Text):
        return [piece]
    text, style = piece
    if not (core := text.strip()):
        is_blank = style.shows_spaces and text not in ("", " ", "\n")
        return [Kept([piece], Role.BREAK, True)] if is_blank else [piece] * bool(text)
    if not style.stays:
        return [piece]
    before, _, after = text.partition(core)
    code = Kept([Text(core, style)], Role.BREAK if "\n" in core else Role.MOVABLE, True)
    return [*[Text(before, style)] * bool(before), code, *[Text(after, style)] * bool(after)]


def _with_ranges(pieces: list[Piece]) -> list[Piece]:
    """A range moves with its words if it nests with the rest. Else its marks stay in place."""
    paired = list(pieces)
    # For each open element, its open ranges, with their places and how many texts came before.
    levels: list[dict[Hashable, tuple[int, Kept, int]]] = [{}]
    texts = 0
    for at, piece in enumerate(pieces):
        if isinstance(piece, Text):
            texts += has_text(piece)
        elif isinstance(piece, Edge):
            levels.append({}) if piece.is_opening else levels.pop()
        elif piece.starts:
            levels[-1][piece.starts] = at, piece._replace(starts=None), texts
            paired[at] = piece._replace(starts=None)
        elif piece.ends:
            paired[at] = piece._replace(ends=None)
            while piece.ends in levels[-1]:
                key, (start, opening, before) = levels[-1].popitem()
                if key == piece.ends and before < texts:
                    paired[start] = Edge(True, tuple(opening.contents))
                    paired[at] = Edge(False, tuple(piece.contents))
    return paired


def _with_whole_words(pieces: list[Piece]) -> Iterator[Piece]:
    def is_in_word(piece: Piece) -> bool:
        if isinstance(piece, Text):
            return bool(_LETTERS.match(piece.text)) and not piece.style.stands_apart
        return isinstance(piece, Edge) or (piece.role is Role.FIXED and not piece.is_visible)

    for is_word, group in groupby(_split(pieces, _LETTERS), is_in_word):
        word = list(group)
        yield from _whole(word) if is_word and len(word) > 1 else word


def _whole(word: list[Piece]) -> list[Piece]:
    """It takes the style of its longest part, and the marks inside it go to its edges."""
    texts = {at: own for at, own in enumerate(word) if isinstance(own, Text)}
    if len(texts) < 2:
        return word
    first, last = min(texts), max(texts)
    marks = [own for own in word[first:last] if not isinstance(own, Text)]
    sides = {at: own.is_opening for at, own in enumerate(marks) if isinstance(own, Edge)}
    cut = min((at for at, is_opening in sides.items() if not is_opening), default=len(marks))
    if any(is_opening for at, is_opening in sides.items() if at > cut):
        return word  # Two links touch here, and each must keep its words.
    style = max(texts.values(), key=lambda own: len(own.text)).style
    whole = Text("".join(own.text for own in texts.values()), style)
    return [*word[:first], *marks[:cut], whole, *marks[cut:], *word[last + 1 :]]


def _with_sentence_ends(pieces: list[Piece]) -> list[Piece]:
    """A note's mark after a full stop would hide the end of the sentence."""
    result, is_at_end = list(pieces), False
    for at, piece in enumerate(pieces):
        if isinstance(piece, Text):
            is_at_end = bool(_ENDS_SENTENCE.search(piece.text[-5:]))
        elif isinstance(piece, Kept):
            is_at_end = is_at_end and piece.role is not Role.MOVABLE
            result[at] = piece._replace(role=Role.BREAK) if is_at_end else piece
    return result


def _split(pieces: list[Piece], pattern: re.Pattern[str]) -> Iterator[Piece]:
    for piece in pieces:
        if isinstance(piece, Text):
            yield from (Text(own, piece.style) for own in pattern.split(piece.text) if own)
        else:
            yield piece
