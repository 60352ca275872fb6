"""An XML fragment as a tree that keeps each piece as it was written.

A parser would want one root and every prefix declared, and would expand entities.
"""

import html
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from hybrid_mt.documents.html.elements import MOST_DEPTH
from hybrid_mt.formats.xml import NOT_IN_XML
from hybrid_mt.server.refusal import Refusal

_QUOTED = r""""[^"]*+"|'[^']*+'"""
_REFERENCE = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|amp|lt|gt|quot|apos);")
_PIECE = re.compile(
    rf"(?P<text>(?:[^<&]++|{_REFERENCE.pattern}|&(?!#?[\w.:-]++;))++)"
    r"|<!\[CDATA\[(?P<data>.*?)\]\]>"
    r"|(?P<entity>&#?[\w.:-]++;)"
    r"|(?P<aside><!--.*?-->|<\?.*?\?>"
    rf"""|<!DOCTYPE(?:[^\[>"']++|{_QUOTED}|\[(?:[^\]"']++|{_QUOTED})*+\])*+>)"""
    r"|</(?P<closed>[\w:.-]++)\s*+>"
    rf"|<(?P<opened>[\w:.-]++)(?:\s++[\w:.-]++\s*+=\s*+(?:{_QUOTED}))*+\s*+(?P<empty>/?)>",
    re.S,
)
_LONGEST_NAME = 40  # In a message.


class Text(NamedTuple):
    written: str
    value: str


class Opaque(NamedTuple):
    """A comment, a declaration, or an entity that only a DTD knows."""

    written: str
    is_word: bool


@dataclass
class Element:
    name: str
    opening: str
    closing: str = ""
    written: str = ""  # With its tags.
    children: "list[Element | Text | Opaque]" = field(default_factory=list)


def tree_of(source: str) -> Element:
    """Its root has no name and no tags."""
    if found := NOT_IN_XML.search(source):
        raise _fault(found.start(), f"XML cannot hold the character U+{ord(found[0]):04X}")
    unclosed = [(0, Element("", ""))]
    at = 0
    while at < len(source):
        if not (piece := _PIECE.match(source, at)):
            raise _fault(at, "this < starts no whole tag; in text, write it as &lt;")
        start, parent = unclosed[-1]
        if piece["closed"]:
            if piece["closed"] != parent.name:
                raise _fault(at, f"</{piece['closed'][:_LONGEST_NAME]}> ends no open element here")
            parent.closing, parent.written = piece[0], source[start : piece.end()]
            unclosed.pop()
        elif piece["opened"]:
            parent.children.append(element := Element(piece["opened"], piece[0], written=piece[0]))
            if not piece["empty"]:
                unclosed.append((at, element))
            if len(unclosed) > MOST_DEPTH + 1:
                raise _fault(at, f"elements may be nested at most {MOST_DEPTH} deep")
        else:
            parent.children.append(_leaf(piece))
        at = piece.end()
    start, last = unclosed[-1]
    if last.name:
        raise _fault(start, f"<{last.name[:_LONGEST_NAME]}> is never closed")
    return last


def _leaf(piece: re.Match[str]) -> Text | Opaque:
    if piece["text"]:
        return Text(piece[0], _REFERENCE.sub(lambda found: html.unescape(found[0]), piece[0]))
    if piece["data"] is not None:
        return Text(piece[0], piece["data"])
    return Opaque(piece[0], is_word=bool(piece["entity"]))


def _fault(position: int, cause: str) -> Refusal:
    return Refusal(400, f"the XML is damaged at character {position + 1:,}: {cause}")
