"""An XLIFF source as a segment, whose inline elements are codes, and its translation as XML."""

import re

from hybrid_mt.corpus.unit import Unit
from hybrid_mt.formats.inline import Inline, parts_of, prose_as_xml, text_of
from hybrid_mt.formats.xml import Element
from hybrid_mt.formats.xml_source import XmlSource
from hybrid_mt.text.segment import Code, Role, Segment

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_WRAPPING = re.compile(r"(?<![ \t])[ \t]*+\n\s*")
_TAG_START = re.compile("</?")


def segment_of(document: XmlSource, element: Element, entry: Unit) -> Segment:
    given = parts_of(text_of(element, document))
    parts = [own if isinstance(own, str) else _as_code(own) for own in given if own]
    spaces = (own.get(_XML_SPACE) for own in (element, *element.iterancestors()))
    if next(filter(None, spaces), "") != "preserve":
        for at, part in enumerate(parts):
            if isinstance(part, str):
                parts[at] = _unwrapped(part, at == 0, at == len(parts) - 1)
    return Segment(tuple(parts), entry)


def as_xml(translation: Segment, source: Segment, prefix: str | None) -> str:
    """The prefix is the file's own for XLIFF's elements. Codes from a memory lack it."""
    has_cp = source.entry is not None and source.entry.format == "xliff2"
    start = f"{prefix}:" if prefix else ""
    character = f'<{start}cp hex="{{:04X}}"/>' if has_cp else ""
    given = {code.text for code in source.codes}

    def written(part: str | Code) -> str:
        if isinstance(part, str) or not part.is_native:
            return prose_as_xml(part if isinstance(part, str) else part.text, character)
        return part.text if part.text in given else _TAG_START.sub(rf"\g<0>{start}", part.text)

    return "".join(map(written, translation.parts))


def _as_code(code: Inline) -> Code:
    if code.pair is not None:
        role = Role.OPENING if code.half == "opening" else Role.CLOSING
    elif code.half == "opening":
        role = Role.STRAY
    else:  # An element may stand for %s, so these keep their order.
        role = Role.FIXED if code.half or code.name == "it" else Role.IN_TURN
    return Code(code.markup, role, pair=code.pair, is_native=True)


def _unwrapped(prose: str, is_first: bool, is_last: bool) -> str:
    """A line break is only a space here, but the indents around the whole text stay."""

    def space(found: re.Match[str]) -> str:
        is_edge = (is_first and found.start() == 0) or (is_last and found.end() == len(prose))
        return found[0] if is_edge else " "

    return _WRAPPING.sub(space, prose)
