"""An XLIFF source as a segment, whose inline elements are codes, and its translation as XML."""

import re
from collections.abc import Iterator
from itertools import count

from hybrid_mt.formats.xml import NOT_IN_XML, Element, name_of, xml_text
from hybrid_mt.formats.xml_source import XmlSource
from hybrid_mt.text.segment import Code, Part, Role, Segment

_AROUND_WORDS = ("g", "pc", "mrk")
_OPENINGS = {"bpt": "ept", "bx": "ex", "sc": "ec", "sm": "em"}
_ANGULAR_HALF = re.compile(r"(START|CLOSE)_(.+?)(?:_\d+)?")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_WRAPPING = re.compile(r"(?<![ \t])[ \t]*+\n\s*")


def segment_of(document: XmlSource, element: Element) -> Segment:
    parts = list(Segment.of(_Reader(document).parts(element)).parts)
    spaces = (own.get(_XML_SPACE) for own in (element, *element.iterancestors()))
    if next(filter(None, spaces), "") != "preserve":
        for at, part in enumerate(parts):
            if isinstance(part, str):
                parts[at] = _unwrapped(part, at == 0, at == len(parts) - 1)
    return Segment(tuple(parts))


def as_xml(translation: Segment) -> str:
    return "".join(
        part.text
        if isinstance(part, Code) and part.is_native
        else xml_text(NOT_IN_XML.sub("", part if isinstance(part, str) else part.text))
        for part in translation.parts
    )


def _unwrapped(prose: str, is_first: bool, is_last: bool) -> str:
    """A line break is only a space here, but the indents around the whole text stay."""

    def space(found: re.Match[str]) -> str:
        is_edge = (is_first and found.start() == 0) or (is_last and found.end() == len(prose))
        return found[0] if is_edge else " "

    return _WRAPPING.sub(space, prose)


class _Reader:
    def __init__(self, document: XmlSource) -> None:
        self._document = document
        self._numbers = count(1)
        self._unclosed: dict[tuple[str, str], list[int]] = {}

    def parts(self, element: Element) -> Iterator[Part]:
        yield element.text or ""
        for child in element:
            if isinstance(child.tag, str):  # Not a comment.
                is_kept = child.get("translate") == "no" or child.get("mtype") == "protected"
                has_words = len(child) or (child.text or "").strip()
                if name_of(child) in _AROUND_WORDS and has_words and not is_kept:
                    opening, closing = self._document.tags(child)
                    number = next(self._numbers)
                    yield Code(opening, Role.OPENING, pair=number, is_native=True)
                    yield from self.parts(child)
                    yield Code(closing, Role.CLOSING, pair=number, is_native=True)
                else:
                    role, pair = self._role(child)
                    yield Code(self._document.whole(child), role, pair=pair, is_native=True)
            yield child.tail or ""

    def _role(self, element: Element) -> tuple[Role, int | None]:
        """Of an element that is one code. It may be half of a pair."""
        name, identity = name_of(element), element.get("id", "")
        key = element.get("rid") or element.get("startRef") or identity
        if half := _ANGULAR_HALF.fullmatch(identity):
            name, key = "bx" if half[1] == "START" else "ex", half[2]
        if name in _OPENINGS:
            self._unclosed.setdefault((_OPENINGS[name], key), []).append(
                number := next(self._numbers)
            )
            return Role.OPENING, number
        if waiting := self._unclosed.get((name, key)):
            return Role.CLOSING, waiting.pop()
        # An element may stand for %s, so these keep their order.
        return Role.FIXED if name in _OPENINGS.values() or name == "it" else Role.IN_TURN, None
