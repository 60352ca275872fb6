"""The texts of a file, each with the way to write its translation back."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.office.coding import Coded
from hybrid_mt.documents.office.names import name
from hybrid_mt.documents.office.pieces import Edge, Kept, Markup, Piece, Style, Text
from hybrid_mt.formats.xml import Element
from hybrid_mt.text.segment import Segment

log = logging.getLogger(__name__)

PLAIN = Style("plain")
# These children hold no text, and keep their places at the start or the end of their parent.
FIRST = frozenset(("w:pPr", "w:smartTagPr", "w:customXmlPr", "w:fldData", "a:pPr"))
LAST = frozenset(("a:endParaRPr", "x:phoneticPr"))

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_ESCAPE = re.compile(r"_x((?![dD][89a-fA-F])[0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile(r"\r|_(?=x[0-9A-Fa-f]{4}_)")


class Passage(NamedTuple):
    element: Element
    coded: Coded
    write: Callable[[list[Piece]], None]
    most_characters: int | None = None  # Excel takes a file with a longer text for damaged.
    also_changes: tuple[Element, ...] = ()  # In other parts.


class Runs(Protocol):
    """Writes the runs of one format."""

    def of_text(self, text: Text) -> Iterable[Element]: ...

    def of_markup(self, markup: Markup) -> Element: ...


def passages(
    element: Element,
    pieces: list[Piece],
    write: Callable[[list[Piece]], None],
    most_characters: int | None = None,
) -> Iterator[Passage]:
    """One, or none if there is no word to translate."""
    texts = (own.text for own in pieces if isinstance(own, Text) and not own.style.stays)
    if any(character.isalpha() for text in texts for character in text):
        yield Passage(element, Coded(pieces), write, most_characters)


def plain_passages(
    element: Element, key: str | None = None, most_characters: int | None = None
) -> Iterator[Passage]:
    """For the element's text, or for one of its attributes."""
    is_escaped = name(element).startswith("x:")
    text = (element.get(key) if key else element.text) or ""

    def write(pieces: list[Piece]) -> None:
        new = escaped(text_of(pieces)) if is_escaped else text_of(pieces)
        if key:
            element.set(key, new)
        else:
            element.text = new

    pieces: list[Piece] = [Text(unescaped(text) if is_escaped else text, PLAIN)]
    return passages(element, pieces, write, most_characters)


def translate(path: Path, found: list[Passage], filler: Filler) -> set[Element]:
    """Writes the translations into their parts, and gives the roots of those that changed."""
    changed: set[Element] = set()
    drafts = filler.translated([own.coded.segment for own in found])
    for passage, draft in zip(found, drafts, strict=True):
        source, most = passage.coded.segment, passage.most_characters
        if _spelling(draft.segment) == _spelling(source):
            continue
        pieces = passage.coded.pieces(draft.segment)
        if most and len(text_of(pieces).encode("utf-16-le")) > 2 * most:
            cause = f"its translation has over {most:,} characters, which Excel does not allow"
            log.warning("%s: %r stays, since %s", path, source.prose[:40], cause)
            continue
        passage.write(pieces)
        changed.update(
            own.getroottree().getroot() for own in (passage.element, *passage.also_changes)
        )
    return changed


def rebuild(paragraph: Element, pieces: list[Piece], runs: Runs) -> None:
    """Markup is moved and never copied, so the passages inside it can still be written."""

    def elements(contents: Iterable[Text | Markup]) -> Iterator[Element]:
        for own in contents:
            yield from runs.of_text(own) if isinstance(own, Text) else [runs.of_markup(own)]

    levels: list[list[Element]] = [[]]
    for piece in pieces:
        if not isinstance(piece, Edge):
            levels[-1] += elements(piece.contents if isinstance(piece, Kept) else [piece])
        elif piece.element is None or piece.inside is None:
            levels[-1] += elements(piece.marks)
        elif piece.is_opening:
            levels.append([])
        else:
            _refill(piece.inside, levels.pop())
            levels[-1].append(piece.element)
    _refill(paragraph, levels[0])


def text_of(pieces: Iterable[Piece]) -> str:
    contents = (c for own in pieces for c in (own.contents if isinstance(own, Kept) else [own]))
    return "".join(own.text for own in contents if isinstance(own, Text))


def spaced_text(run: Element, tag: str, text: str) -> Element:
    """Word and Excel would drop the spaces at its edges without the attribute."""
    is_plain = text == " ".join(text.split())
    element = run.makeelement(tag, {} if is_plain else {_XML_SPACE: "preserve"})
    element.text = text
    return element


def unescaped(text: str) -> str:
    """Excel writes a carriage return as _x000D_."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)


def escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _spelling(segment: Segment) -> tuple[str, list[str]]:
    return segment.text, [code.text for code in segment.codes if code.is_native]


def _refill(parent: Element, children: list[Element]) -> None:
    first, last = ([own for own in parent if name(own) in names] for names in (FIRST, LAST))
    parent[:] = [*first, *children, *last]
