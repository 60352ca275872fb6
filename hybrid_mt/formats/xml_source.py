"""An XML file's elements with their places in its text, to change some and copy the rest."""

import codecs
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from lxml import etree

from hybrid_mt.errors import InputError
from hybrid_mt.formats.xml import SAFE_PARSING, Element, syntax_error

_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_BY_FIRST_BYTES = {
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}


class Place(NamedTuple):
    start: int
    inside: int  # After the opening tag.
    closing: int
    end: int


class XmlSource:
    def __init__(self, path: Path, content: bytes, abridged: bytes | None = None) -> None:
        """`abridged` has the same elements, without some text that is too long to parse."""
        try:
            self.root = etree.fromstring(abridged or content, etree.XMLParser(**SAFE_PARSING))
            declared = self.root.getroottree().docinfo.encoding or "utf-8"
            self._encoding = _BY_FIRST_BYTES.get(content[:2], declared)
            self._text = content.decode(self._encoding).encode()
            places = _places(self._text)
            self._places = dict(zip(self.root.iter("*"), places, strict=True))
        except etree.XMLSyntaxError as error:
            raise syntax_error(path, error) from None
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise InputError.at(path, None, f"cannot be rewritten: {error}") from None
        self._edits: dict[tuple[int, int], str] = {}

    def whole(self, element: Element) -> str:
        place = self._places[element]
        return self._text[place.start : place.end].decode()

    def tags(self, element: Element) -> tuple[str, str]:
        """As written. An empty-element tag comes as a pair."""
        place = self._places[element]
        opening = self._text[place.start : place.inside].decode()
        if place.inside < place.end:
            return opening, self._text[place.closing : place.end].decode()
        name = opening[1:-2].split()[0]
        return f"{opening[:-2].rstrip()}>", f"</{name}>"

    def inside(self, element: Element, texts: Mapping[Element, str]) -> str:
        """Its content as written, but with these texts in some of the elements that it holds."""
        parts: list[str] = []
        position = self._places[element].inside
        for inner in sorted(texts, key=self._places.__getitem__):
            if (place := self._places[inner]).start >= position:
                parts += (
                    self._text[position : place.start].decode(),
                    texts[inner].join(self.tags(inner)),
                )
                position = place.end
        return "".join(parts) + self._text[position : self._places[element].closing].decode()

    def space_before(self, element: Element) -> str:
        start = self._places[element].start
        between = self._text[self._text.rfind(b">", 0, start) + 1 : start]
        return between.decode() if between.isspace() else ""

    def replace(self, element: Element, text: str) -> None:
        place = self._places[element]
        self._edits[place.start, place.end] = text

    def remove(self, element: Element) -> None:
        """With the white space before it."""
        place = self._places[element]
        self._edits[place.start - len(self.space_before(element).encode()), place.end] = ""

    def insert_after(self, element: Element, text: str) -> None:
        """Indented as the element is, and after what was inserted there earlier."""
        self._insert(self._places[element].end, self.space_before(element) + text)

    def insert_before(self, element: Element, text: str) -> None:
        self._insert(self._places[element].start, text + self.space_before(element))

    def set_attributes(self, element: Element, values: dict[str, str]) -> None:
        place = self._places[element]
        tag = self._text[place.start : place.inside].decode()
        self._edits[place.start, place.inside] = with_attributes(tag, values)

    def edited(self) -> bytes:
        parts, position = [], 0
        for (start, end), text in sorted(self._edits.items()):
            parts += [self._text[position:start].decode(), text]
            position = end
        parts.append(self._text[position:].decode())
        return "".join(parts).encode(self._encoding, "xmlcharrefreplace")

    def _insert(self, at: int, text: str) -> None:
        self._edits[at, at] = self._edits.get((at, at), "") + text


def with_attributes(tag: str, values: dict[str, str]) -> str:
    """The values need no escaping."""
    others = dict(values)

    def changed(found: re.Match[str]) -> str:
        return f'{found[1]}="{others.pop(found[1])}"' if found[1] in others else found[0]

    tag = re.sub(r"""([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""", changed, tag)
    end = -2 if tag.endswith("/>") else -1
    return tag[:end] + "".join(f' {name}="{value}"' for name, value in others.items()) + tag[end:]


def _places(text: bytes) -> list[Place]:
    """In document order. lxml knows only lines, and expat knows bytes."""
    parser = expat.ParserCreate("utf-8")
    places: list[Place] = []
    unclosed: list[int] = []

    def tag_end() -> int:
        if not (tag := _TAG.match(text, parser.CurrentByteIndex)):
            raise ValueError("one of its entities holds elements")
        return tag.end()

    def opened(*_: object) -> None:
        unclosed.append(len(places))
        places.append(Place(parser.CurrentByteIndex, *[tag_end()] * 3))

    def closed(_: str) -> None:
        place = places[number := unclosed.pop()]
        if not text.endswith(b"/>", 0, place.inside):
            places[number] = place._replace(closing=parser.CurrentByteIndex, end=tag_end())

    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.Parse(text, True)
    return places
