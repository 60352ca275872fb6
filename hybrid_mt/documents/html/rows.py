"""Telling elements that only stand side by side, as tags and links do, from a sentence's parts.

Style sheets are not read, so the evidence is in names, classes, spaces and capitals.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from hybrid_mt.documents.html.elements import INLINE, names
from hybrid_mt.documents.html.pieces import Kind, Piece, has_letters

_CONTROLS = names("a button label")
_FORMATTING = INLINE - _CONTROLS | names("*del *em *ins *mark *strong")
_BOXES = names("small span")  # Style sheets often lay these out.
_BADGE = re.compile(r"(?<![a-z])(?:badge|chip|pill|tag)(?![a-z])")
_FIELD = re.compile(rf"{_BADGE.pattern}|(?<![a-z])(?:key|label|value)(?![a-z])")
_LEADS_ON = re.compile(r"(?:,| [^\W\d_]{1,3})\Z")  # As "to" and "the" do.
_OBJECT = "\ufffc"
_SHOWN = {Kind.SPACE: " ", Kind.WRAP: " ", Kind.WORD: _OBJECT, Kind.MARK: _OBJECT}


class _Item(NamedTuple):
    at: int
    piece: Piece
    text: str
    after_space: bool

    @property
    def is_element(self) -> bool:
        """One with words, or with a number."""
        return self.piece.kind is Kind.OPENS or bool(self.piece.name and self.piece.value)

    @property
    def initial(self) -> str:
        return next(filter(str.isalnum, self.text), "")


def standing_apart(pieces: list[Piece], partners: dict[int, int]) -> Iterator[int]:
    """The places of the elements that are no part of a sentence."""
    if not partners and not any(own.classes for own in pieces):
        return
    shown = [
        "" if own.kind is Kind.CLOSES else own.value or _SHOWN.get(own.kind, "") for own in pieces
    ]
    text, offsets = "".join(shown), [0, *accumulate(map(len, shown))]
    spans = [(0, len(pieces))]
    while spans:
        at, end = spans.pop()
        rows: list[list[_Item]] = [[]]
        after_space = False
        while at < end:
            piece, last = pieces[at], partners.get(at, at)
            if piece.kind in (Kind.LINE, Kind.BREAK):
                rows.append([])
            elif last > at or piece.kind in (Kind.PROSE, Kind.WORD):
                own = text[offsets[at] : offsets[last + 1]]
                rows[-1].append(_Item(at, piece, own, after_space))
                after_space = False
            after_space |= piece.kind in (Kind.SPACE, Kind.WRAP)
            at = last + 1
        for item in (own for row in rows for own in _apart(row)):
            yield item.at
            if item.at in partners:
                spans.append((item.at + 1, partners[item.at]))


def _apart(row: list[_Item]) -> list[_Item]:
    pairs = [own for own in row if own.piece.kind is Kind.OPENS]
    if len(row) == 1:
        return pairs
    if pairs and not any(own.piece.kind is Kind.PROSE and has_letters(own.text) for own in row):
        if all(own.piece.name not in _FORMATTING for own in pairs):  # A menu.
            return pairs
        elements = [own for own in row if own.is_element]
        has_code = any(own.text == _OBJECT and own.piece.name != "img" for own in row)
        is_closed = row[-1].piece.kind is Kind.PROSE and row[-1].text in (".", "!", "?")
        if len(elements) > 1 and not has_code and not is_closed and _is_list(elements):
            return elements
    seams = [True, *(_is_seam(*pair) for pair in pairwise(row)), True]
    return [own for at, own in enumerate(row) if own.is_element and seams[at] and seams[at + 1]]


def _is_list(elements: list[_Item]) -> bool:
    if all(_FIELD.search(own.piece.classes) for own in elements):
        return True
    # An editor that cuts a sentence leaves its spaces inside the pieces. Indents are on both sides.
    if any(own.text.startswith(" ") != own.text.endswith(" ") for own in elements):
        return False
    first, *rest = elements
    is_alike = all(own.piece.classes == first.piece.classes != "" for own in rest)
    if is_alike and all(own.after_space for own in rest):
        return first.initial.islower() or not any(own.initial.islower() for own in rest)
    return all(_starts_anew(*pair) for pair in pairwise(elements))


def _starts_anew(before: _Item, after: _Item) -> bool:
    end = before.text.rstrip()[-4:]
    if not (after.initial.isupper() or after.initial.isdigit()):
        return False
    if not (after.after_space or after.text.startswith(" ")):
        return end[-1:].islower() or (after.initial.isupper() and not end[-1:].isalpha())
    has_box = before.piece.name in _BOXES or after.piece.name in _BOXES
    return has_box and not (_LEADS_ON.search(end) and end == end.lower())


def _is_seam(before: _Item, after: _Item) -> bool:
    """Beside running text, it takes a badge, or a capital where a space is missing."""
    if _BADGE.search(before.piece.classes):
        return after.is_element or (after.initial != "" and not after.initial.islower())
    if _BADGE.search(after.piece.classes):
        return not after.initial.islower()
    has_box = not (_BOXES | _CONTROLS).isdisjoint((before.piece.name, after.piece.name))
    end = before.text[-3:]
    is_word = len(end) == 3 and end.isalpha() and end[-1].islower()
    return has_box and is_word and not after.after_space and after.text[:1].isupper()
