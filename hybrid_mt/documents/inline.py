"""XLIFF's inline elements pass through a system as tags and placeholders that keep their order."""

import re
from collections.abc import Iterator

from hybrid_mt.documents.message import Filler, Message
from hybrid_mt.formats.xml import NOT_IN_XML, Element, name_of, xml_text
from hybrid_mt.formats.xml_source import XmlSource

_OPENING, _CLOSING, _ALONE = "<g>", "</g>", "{}"
_STAND_IN = re.compile(r"(</?g>|\{\})")
_AROUND_WORDS = ("g", "pc", "mrk")
_HALVES = dict.fromkeys(("bpt", "bx", "sc", "sm"), _OPENING)
_HALVES |= dict.fromkeys(("ept", "ex", "ec", "em"), _CLOSING)
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_WRAPPING = re.compile(r"(?<=\S)[ \t]*\n\s*(?=\S)")


class InlineText:
    def __init__(self, document: XmlSource, element: Element, filler: Filler) -> None:
        self._document = document
        self._codes: dict[bool, list[str]] = {False: [], True: []}  # By whether they stand alone.
        text = "".join(self._parts(element))
        spaces = (own.get(_XML_SPACE) for own in (element, *element.iterancestors()))
        if next(filter(None, spaces), "") != "preserve":
            text = _WRAPPING.sub(" ", text)
        self.message = filler.message(text)

    def restored(self, translation: Message) -> str:
        """Each element comes once and in its order, so the result is always well-formed."""
        waiting = {alone: iter(codes) for alone, codes in self._codes.items()}
        parts = [
            next(waiting[part == _ALONE], "") if number % 2 else xml_text(NOT_IN_XML.sub("", part))
            for number, part in enumerate(_STAND_IN.split("".join(translation)))
        ]
        return "".join([*parts, *waiting[True], *waiting[False]])

    def _parts(self, element: Element) -> Iterator[str]:
        yield self._plain(element.text)
        for child in element:
            if isinstance(child.tag, str):  # Not a comment.
                is_kept = child.get("translate") == "no" or child.get("mtype") == "protected"
                if name_of(child) in _AROUND_WORDS and not is_kept:
                    opening, closing = self._document.tags(child)
                    yield self._code(_OPENING, opening)
                    yield from self._parts(child)
                    yield self._code(_CLOSING, closing)
                else:
                    stand_in = _HALVES.get(name_of(child), _ALONE)
                    yield self._code(stand_in, self._document.whole(child))
            yield self._plain(child.tail)

    def _plain(self, text: str | None) -> str:
        return _STAND_IN.sub(lambda found: self._code(found[0], xml_text(found[0])), text or "")

    def _code(self, stand_in: str, code: str) -> str:
        self._codes[stand_in == _ALONE].append(code)
        return stand_in
