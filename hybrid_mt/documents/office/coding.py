"""A paragraph's pieces as a segment, and its translation as pieces again."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, groupby
from typing import NamedTuple

from hybrid_mt.documents.office.pieces import Edge, Kept, Piece, Style, Text, has_text
from hybrid_mt.documents.office.tidying import tidied
from hybrid_mt.formats.xml import NOT_IN_XML
from hybrid_mt.text.segment import Code, Part, Role, Segment

_NO_STYLE = Style(None)
_LEAST_SAMPLE = 2  # Models read "Page 3 of 4" for two fields, and so place them as numbers.


class _Mark(NamedTuple):
    """What a code stands for."""

    role: Role
    piece: Kept | Edge | None = None  # None for a pair that is only a change of style.
    style: Style = _NO_STYLE  # Of the text in the pair that it opens.


class Coded:
    """The commonest style needs no code. Every other stretch is in a pair."""

    def __init__(self, pieces: list[Piece]) -> None:
        pieces = tidied(pieces)
        styles = _usual_styles(pieces)
        self._style = styles[-1]
        self._before, inner, self._after = _without_margins(list(_marked(pieces, styles)))
        # Codes are numbered from the first word, so that a repeated text is the same segment.
        self._marks: dict[str, _Mark] = {}
        self.segment = Segment.of(self._coded(inner))

    def pieces(self, translation: Segment) -> list[Piece]:
        items = [*self._before, *self._decoded(translation), *self._after]
        pieces: list[Piece] = []
        styles = [self._style]
        for item in items:
            if isinstance(item, str):
                pieces.append(Text(NOT_IN_XML.sub("", item), styles[-1]))
                continue
            if item.role is Role.OPENING:
                styles.append(item.style)
            elif item.role is Role.CLOSING:
                styles.pop()
            if item.piece is not None:
                pieces.append(item.piece)
        return pieces

    def _coded(self, items: list[str | _Mark]) -> Iterator[Part]:
        numbers, opened = count(1), []
        for item in items:
            if isinstance(item, str):
                yield item
                continue
            if item.role is Role.OPENING:
                opened.append(next(numbers))
                code = Code(f"<{opened[-1]}>", item.role, pair=opened[-1], is_native=True)
            elif item.role is Role.CLOSING:
                code = Code(f"</{opened[-1]}>", item.role, pair=opened.pop(), is_native=True)
            else:
                number = next(numbers)
                is_number = isinstance(item.piece, Kept) and item.piece.is_number
                look = str(number + _LEAST_SAMPLE) if is_number else ""
                code = Code(f"<{number}/>", item.role, look, is_native=True)
            self._marks[code.text] = item
            yield code

    def _decoded(self, translation: Segment) -> list[str | _Mark]:
        def known(part: Part) -> Part:
            if isinstance(part, str) or not part.is_native:
                return part if isinstance(part, str) else part.text
            return part if part.text in self._marks else ""

        parts = Segment.of(map(known, translation.parts))
        if not self._are_whole([code.text for code in parts.codes]):
            # A stored translation may lack our codes. What they stand for then follows its words.
            prose = "".join(own for own in parts.parts if isinstance(own, str))
            return [prose, *self._marks.values()]
        return [own if isinstance(own, str) else self._marks[own.text] for own in parts.parts]

    def _are_whole(self, codes: list[str]) -> bool:
        opened = []
        for code in codes:
            role = self._marks[code].role
            if role is Role.OPENING:
                opened.append(code)
            elif role is Role.CLOSING and (not opened or opened.pop() != code.replace("/", "")):
                return False
        return sorted(codes) == sorted(self._marks)


def _usual_styles(pieces: list[Piece]) -> dict[int, Style]:
    """For the pair that opens at each place, and at -1 for the paragraph."""
    lengths = {-1: Counter[Style]()}
    opened = [-1]
    for at, piece in enumerate(pieces):
        if isinstance(piece, Text):
            lengths[opened[-1]][piece.style] += len(piece.text.strip()) or 1
        elif isinstance(piece, Edge) and piece.is_opening:
            lengths[at] = Counter()
            opened.append(at)
        elif isinstance(piece, Edge):
            closed = lengths[opened.pop()]
            lengths[opened[-1]].update(dict.fromkeys(closed, 0))

    def usual(found: Counter[Style]) -> Style:
        def rank(own: Style) -> tuple[bool, bool, bool, int]:
            # The words that a translation adds get this style, so it should be an ordinary one.
            return (
                not own.stays,
                found[own] > 0,
                not (own.stands_apart or own.shows_spaces),
                found[own],
            )

        return max(found, key=rank, default=_NO_STYLE)

    return {at: usual(found) for at, found in lengths.items()}


def _marked(pieces: list[Piece], styles: dict[int, Style]) -> Iterator[str | _Mark]:
    usual = [styles[-1]]
    stretch: list[Text] = []
    for at, piece in enumerate(pieces):
        if isinstance(piece, Text):
            stretch.append(piece)
            continue
        yield from _styled(stretch, usual[-1])
        stretch = []
        if isinstance(piece, Kept):
            yield _Mark(piece.role, piece)
        elif piece.is_opening:
            usual.append(styles[at])
            yield _Mark(Role.OPENING, piece, styles[at])
        else:
            usual.pop()
            yield _Mark(Role.CLOSING, piece)
    yield from _styled(stretch, usual[-1])


def _styled(texts: list[Text], usual: Style) -> Iterator[str | _Mark]:
    """White space is inside a pair only between two of its words."""
    styles = [own.style if has_text(own) else usual for own in texts]
    for at in range(1, len(texts) - 1):
        before, own, after = texts[at - 1 : at + 2]
        is_between = before.style == after.style and has_text(before) and has_text(after)
        if not has_text(own) and is_between and own.style.shows_spaces == after.style.shows_spaces:
            styles[at] = after.style
    for style, group in groupby(zip(styles, texts, strict=True), lambda own: own[0]):
        text = "".join(own.text for _, own in group)
        if style == usual:
            yield text
        else:
            yield from (_Mark(Role.OPENING, None, style), text, _Mark(Role.CLOSING))


def _without_margins(items: list[str | _Mark]) -> list[list[str | _Mark]]:
    """Marks before the first word and after the last, and pairs around all, need no codes."""
    partners, opened = {}, []
    for at, item in enumerate(items):
        if isinstance(item, _Mark) and item.role is Role.OPENING:
            opened.append(at)
        elif isinstance(item, _Mark) and item.role is Role.CLOSING:
            partners[opened.pop()] = at

    def is_margin(item: str | _Mark) -> bool:
        return item.isspace() if isinstance(item, str) else item.role in (Role.FIXED, Role.BREAK)

    start, end = 0, len(items)
    while start < end:
        if is_margin(items[start]):
            start += 1
        elif is_margin(items[end - 1]):
            end -= 1
        elif partners.get(start) == end - 1:
            start, end = start + 1, end - 1
        else:
            break
    return [items[:start], items[start:end], items[end:]]
