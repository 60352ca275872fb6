"""From the pieces between two block tags to a segment, and from its translation back."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from hybrid_mt.documents.html.elements import INLINE
from hybrid_mt.documents.html.pieces import Kind, Piece, Writer, has_letters
from hybrid_mt.documents.html.rows import standing_apart
from hybrid_mt.text.segment import Code, Part, Role, Segment

_ROLES = {
    Kind.OPENS: Role.OPENING,
    Kind.CLOSES: Role.CLOSING,
    Kind.WORD: Role.MOVABLE,
    Kind.MARK: Role.FIXED,
    Kind.WRAP: Role.WRAP,
    Kind.LINE: Role.BREAK,
    Kind.BREAK: Role.BREAK,
}
_LONGEST_INDEX = 3  # The characters of a superscript that is no word.
_SIGNS = ("¶", "#", "§", "↩", "*", "†")  # A link to a heading or a note.
_SECTION_NUMBER = re.compile(r"(?:\d+\.)+")
_STOP = re.compile(r"[.!?。！？][\"'”’)]?\Z")
_FIRST_LINE = re.compile(r"\S \S+ \S*[\w,]\Z")


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    segment: Segment
    before: list[Piece]  # Markup and space at the edges are no part of the segment.
    after: list[Piece]
    markup: dict[str, Piece]  # By the text of its code.
    write: Writer

    def parts_of(self, translation: Segment) -> list[str | Piece] | None:
        """None unless it has the passage's markup, nested, and no other."""
        parts = [
            own
            if isinstance(own, str)
            else self.markup.get(own.text)
            if own.is_native
            else own.text
            for own in translation.parts
        ]
        found = Counter(own for own in parts if isinstance(own, Piece))
        missing = [own for own in self.markup.values() if own not in found]
        if any(own.kind is not Kind.WRAP for own in missing) or found.total() > len(found):
            return None
        if not _is_nested(translation, self.segment):
            return None
        # A short translation may have no room for a line break.
        return [*self.before, *filter(None, parts), *missing, *self.after]


def passage_of(pieces: list[Piece], write: Writer) -> Passage | None:
    """None if there is nothing to translate."""
    prose = (own.value for own in pieces if own.kind is Kind.PROSE)
    if not (first_words := next(filter(has_letters, prose), "")):
        return None
    pieces = _without_wordless_pairs(pieces)
    if not first_words[0].islower():  # Lines that all start small are a list.
        pieces = list(_with_wraps(pieces))
    partners = _partners(pieces)
    roles = _roles(pieces, partners)
    inner = [at for at, own in enumerate(pieces) if _is_inner(own, roles[at])]
    if not any(pieces[at].kind is Kind.PROSE for at in inner):
        return None
    first, last = inner[0], inner[-1] + 1
    parts: list[Part] = []
    markup: dict[str, Piece] = {}
    for at in range(first, last):
        piece, role = pieces[at], roles[at]
        if role is None:
            if piece.kind is Kind.PROSE or pieces[at - 1].kind is not Kind.SPACE:
                parts.append(piece.value or " ")
            continue
        is_paired = role in (Role.OPENING, Role.CLOSING)
        number = (min(at, partners[at]) if is_paired else at) - first
        # Codes are numbered and have no attributes, so that like passages are translated once.
        text = f"<{'/' * (piece.kind is Kind.CLOSES)}{piece.name.lstrip('*') or 'x'}{number}>"
        markup[text] = piece
        parts.append(Code(text, role, pair=number if is_paired else None, is_native=True))
    span = pieces[0].start, pieces[-1].end
    return Passage(*span, Segment.of(parts), pieces[:first], pieces[last:], markup, write)


def _is_inner(piece: Piece, role: Role | None) -> bool:
    return piece.kind is not Kind.SPACE and role not in (Role.BREAK, Role.FIXED)


def _partners(pieces: list[Piece]) -> dict[int, int]:
    """The place of each tag's other half. Misnested tags have none."""
    partners: dict[int, int] = {}
    opened: list[int] = []
    counts = Counter[str]()
    for at, piece in enumerate(pieces):
        if piece.kind is Kind.OPENS:
            opened.append(at)
            counts[piece.name] += 1
        elif piece.kind is Kind.CLOSES and counts[piece.name]:
            is_crossed = False
            while (name := pieces[opening := opened.pop()].name) != piece.name:
                counts[name] -= 1
                is_crossed |= name in INLINE or name.startswith("*")
            counts[name] -= 1
            if not is_crossed or name.startswith("*"):
                partners[opening], partners[at] = at, opening
    return partners


def _without_wordless_pairs(pieces: list[Piece]) -> list[Piece]:
    """An element with no prose in it becomes one piece."""
    partners = _partners(pieces)
    letters = [
        0,
        *accumulate(sum(map(str.isalnum, own.value)) * (own.kind is Kind.PROSE) for own in pieces),
    ]
    words = [0, *accumulate(own.kind in (Kind.WORD, Kind.PROSE) for own in pieces)]
    breaks = [0, *accumulate(own.kind in (Kind.BREAK, Kind.LINE) for own in pieces)]
    joined, at = [], 0
    while at < len(pieces):
        piece, end = pieces[at], partners.get(at, at)
        is_index = piece.name in ("sub", "sup")
        if end > at and letters[end] - letters[at] <= _LONGEST_INDEX * is_index:
            is_sign = is_index or (end == at + 2 and pieces[at + 1].value in _SIGNS)
            is_seen = words[end] > words[at] and piece.name not in ("script", "style")
            kind = Kind.WORD if is_seen and not is_sign else Kind.MARK
            kind = Kind.BREAK if breaks[end] > breaks[at] else kind
            inner = (own.value for own in pieces[at:end] if own.kind is Kind.PROSE)
            value = "".join(inner) if kind is Kind.WORD else ""
            piece, at = piece._replace(kind=kind, end=pieces[end].end, value=value), end
        elif at < end <= at + 3 and not letters[at] and _is_section_number(pieces[at:end]):
            piece, at = Piece(Kind.BREAK, piece.start, pieces[end].end, piece.name), end
        joined.append(piece)
        at += 1
    return joined


def _is_section_number(pieces: list[Piece]) -> bool:
    return bool(_SECTION_NUMBER.fullmatch("".join(own.value for own in pieces)))


def _with_wraps(pieces: list[Piece]) -> Iterator[Piece]:
    """A line break in the middle of a sentence does not end it. It takes in the space around it."""
    at = 0
    while at < len(pieces):
        yield (piece := pieces[at])
        at += 1
        if piece.kind is Kind.PROSE:
            end = at
            while end < len(pieces) and pieces[end].kind in (Kind.SPACE, Kind.LINE):
                end += 1
            lines = [own for own in pieces[at:end] if own.kind is Kind.LINE]
            if len(lines) == 1 and end < len(pieces) and _goes_on(piece, pieces[end]):
                yield Piece(Kind.WRAP, piece.end, pieces[end].start, lines[0].name)
                at = end


def _goes_on(before: Piece, after: Piece) -> bool:
    is_small = after.kind is Kind.PROSE and after.value[0].islower()
    return is_small and bool(_FIRST_LINE.search(before.value[-80:]))


def _roles(pieces: list[Piece], partners: dict[int, int]) -> list[Role | None]:
    roles = [_ROLES.get(own.kind) for own in pieces]
    for at, piece in enumerate(pieces):
        if piece.kind in (Kind.OPENS, Kind.CLOSES) and at not in partners:
            is_placeholder = piece.kind is Kind.OPENS and piece.name not in INLINE  # <file>
            roles[at] = Role.IN_TURN if is_placeholder else Role.FIXED
        if roles[at] is Role.FIXED and at:  # A note's mark would hide the end of a sentence.
            follows_stop = _STOP.search(pieces[at - 1].value[-2:])
            if follows_stop or roles[at - 1] is Role.BREAK:
                roles[at] = Role.BREAK
    for at in standing_apart(pieces, partners):
        roles[at] = roles[partners.get(at, at)] = Role.BREAK
    return roles


def _is_nested(translation: Segment, source: Segment) -> bool:
    given = {code.text: code for code in source.codes}
    opened: list[int | None] = []
    for code in (given.get(own.text) for own in translation.codes if own.is_native):
        if code and code.role is Role.OPENING:
            opened.append(code.pair)
        elif code and code.role is Role.CLOSING and (not opened or opened.pop() != code.pair):
            return False
    return True
