"""Excel's kinds of text: rich strings, notes, and the headers and footers of printed pages."""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import partial

from hybrid_mt.documents.office.marks import Marks, marks_of
from hybrid_mt.documents.office.names import attribute, beside, child, is_on, name, named
from hybrid_mt.documents.office.passages import (
    PLAIN,
    Passage,
    escaped,
    passages,
    plain_passages,
    rebuild,
    spaced_text,
    unescaped,
)
from hybrid_mt.documents.office.pieces import Kept, Markup, Piece, Style, Text
from hybrid_mt.formats.xml import Element
from hybrid_mt.text.segment import Role

MOST_IN_CELL = 32_767

_MOST_IN_MESSAGE = {"promptTitle": 32, "errorTitle": 32, "prompt": 255, "error": 255}
_MARGINS = [f"x:{page}{side}" for page in ("odd", "even", "first") for side in ("Header", "Footer")]
_MARGIN_CODE = re.compile(r'(&(?:"[^"]*+"?|K[0-9A-Fa-f+-]{6}|\d+|P[+-]\d+|[^&])|&&)')
_STANDS_FOR_WORD = "PNDTZFAG"  # The page, the date and so on. Other codes set a place or a font.
_CODE = Style("code", stays=True)


def string_passages(
    holder: Element, telling: Marks, author: str = "", most: int = MOST_IN_CELL
) -> Iterator[Passage]:
    """A note starts with its author's name, which stays."""
    pieces: list[Piece] = [_text(own, telling) for own in holder.iterchildren("{*}t", "{*}r")]
    if author and pieces and isinstance(first := pieces[0], Text):
        start, colon, rest = first.text.partition(":")
        if start == author and colon:
            signature = Kept([Text(start + colon, first.style)], Role.BREAK)
            pieces[:1] = signature, Text(rest, first.style)
    return passages(holder, pieces, partial(rebuild, holder, runs=_Runs(holder)), most)


def note_passages(root: Element, telling: Marks) -> Iterator[Passage]:
    authors = {str(at): own.text or "" for at, own in enumerate(named(root, "x:author"))}
    for note in named(root, "x:comment"):
        if (text := child(note, "text")) is not None:
            yield from string_passages(text, telling, authors.get(note.get("authorId", ""), ""))
    for comment in named(root, "threadedComment"):
        # A mention of a person is stored as a place in the text.
        if (text := child(comment, "text")) is not None and child(
            comment, "mentions", "mention"
        ) is None:
            yield from plain_passages(text)


def page_passages(sheet: Element) -> Iterator[Passage]:
    """What a sheet says outside its cells."""
    for rule in sheet.iter("{*}dataValidation"):
        for key, most in _MOST_IN_MESSAGE.items():
            yield from plain_passages(rule, key, most)
    for link in named(sheet, "x:hyperlink"):
        yield from plain_passages(link, "tooltip", 255)
    for margin in named(sheet, *_MARGINS):
        pieces = [_margin_piece(own) for own in _MARGIN_CODE.split(unescaped(margin.text or ""))]
        yield from passages(margin, pieces, partial(_write_margin, margin), 255)


def _text(element: Element, telling: Marks) -> Text:
    if name(element) == "x:t":
        return Text(unescaped(element.text or ""), PLAIN)
    text = unescaped(element.findtext("{*}t") or "")
    if (properties := child(element, "rPr")) is None:
        return Text(text, PLAIN)
    key = frozenset((own.tag, frozenset(own.items())) for own in properties.iterchildren("*"))
    stays = bool(marks_of(attribute(child(properties, "rFont"))) & telling)
    is_raised = attribute(child(properties, "vertAlign")) not in ("", "baseline")
    return Text(text, Style(key, stays, element, is_on(child(properties, "u")), is_raised))


class _Runs:
    def __init__(self, holder: Element) -> None:
        self._holder, self._is_rich = holder, child(holder, "r") is not None

    def of_text(self, text: Text) -> Iterator[Element]:
        holder = self._holder
        words = spaced_text(holder, beside(holder, "t"), escaped(text.text))
        if not self._is_rich:
            yield words
            return
        run = holder.makeelement(beside(holder, "r"))
        if (properties := child(text.style.run, "rPr")) is not None:
            run.append(deepcopy(properties))
        run.append(words)
        yield run

    def of_markup(self, markup: Markup) -> Element:
        return markup.element


def _margin_piece(text: str) -> Piece:
    if text == "&&" or not text.startswith("&"):
        return Text(text.replace("&&", "&"), PLAIN)
    role = Role.MOVABLE if text[1:2] in _STANDS_FOR_WORD else Role.BREAK
    return Kept([Text(text, _CODE)], role, True, is_number=text[:2] in ("&P", "&N"))


def _write_margin(margin: Element, pieces: list[Piece]) -> None:
    written = [""]
    for piece in pieces:
        if isinstance(piece, Kept):
            written += (own.text for own in piece.contents if isinstance(own, Text))
        elif isinstance(piece, Text):
            # A digit would join a font's size before it.
            needs_gap = piece.text[:1].isdigit() and re.fullmatch(r"&\d+", written[-1])
            written.append(" " * bool(needs_gap) + piece.text.replace("&", "&&"))
    margin.text = escaped("".join(written))
