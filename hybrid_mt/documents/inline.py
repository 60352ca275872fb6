"""An XLIFF source as a segment, whose inline elements are codes, and its translation as XML."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from hybrid_mt.corpus.unit import Unit
from hybrid_mt.formats.inline import Inline, codes_of, parts_of, prose_as_xml
from hybrid_mt.formats.phrase_tags import as_phrase_tag, has_phrase_tags
from hybrid_mt.formats.xliff import content_of
from hybrid_mt.formats.xml import Element, name_of
from hybrid_mt.formats.xml_source import XmlSource
from hybrid_mt.text.segment import Code, Role, Segment

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_WRAPPING = re.compile(r"(?<![ \t])[ \t]*+\n\s*")
_TAG_START = re.compile("</?")


def segment_of(
    document: XmlSource, element: Element, entry: Unit, kept: Collection[str]
) -> Segment:
    given = parts_of(content_of(element, document, kept))
    parts = [own if isinstance(own, str) else _as_code(own) for own in given if own]
    spaces = (own.get(_XML_SPACE) for own in (element, *element.iterancestors()))
    if next(filter(None, spaces), "") != "preserve":
        for at, part in enumerate(parts):
            if isinstance(part, str):
                parts[at] = _unwrapped(part, at == 0, at == len(parts) - 1)
    return Segment(tuple(parts), entry)


def as_xml(translation: Segment, source: Segment, element: Element) -> str:
    """For the place of the source's element, whose prefix codes from a memory lack."""
    prefix, is_for_phrase = element.prefix, has_phrase_tags(element)
    has_cp = source.entry is not None and source.entry.format == "xliff2"
    start = f"{prefix}:" if prefix else ""
    character = f'<{start}cp hex="{{:04X}}"/>' if has_cp else ""
    given = {code.text for code in source.codes}

    def written(part: str | Code) -> str:
        if isinstance(part, str) or not part.is_native:
            return prose_as_xml(part if isinstance(part, str) else part.text, character)
        if is_for_phrase and (tag := as_phrase_tag(part.text)):
            return tag
        return part.text if part.text in given else _TAG_START.sub(rf"\g<0>{start}", part.text)

    return "".join(map(written, translation.parts))


def without_codes_outside(translation: Segment, source: Segment, unit: Element) -> Segment:
    """A translator may have moved a code out of its sentence, to between the target's marks."""
    moved = Counter(_outside(unit.find("{*}target"))) - Counter(
        _outside(unit.find("{*}seg-source"))
    )
    if not moved or source.entry is None:
        return translation
    dropped: Counter[tuple[str, int | None]] = Counter()
    for given, code in zip(codes_of(source.entry.source), source.codes, strict=True):
        if given.pair is not None and given.name == "g" and given.half == "closing":
            dropped[code.text, code.pair] += any(pair == code.pair for _, pair in +dropped)
        elif moved[given.name, given.identity] > 0:
            moved[given.name, given.identity] -= 1
            dropped[code.text, code.pair] += 1
    parts: list[str | Code] = []
    for part in translation.parts:
        if isinstance(part, Code) and part.is_native and dropped[part.text, part.pair] > 0:
            dropped[part.text, part.pair] -= 1
        else:
            parts.append(part)
    return Segment.of(parts)


def _outside(element: Element | None) -> Iterator[tuple[str, str | None]]:
    """The name and the id of each code that is in none of the element's sentences."""
    for child in () if element is None else element.iterchildren("*"):
        if child.get("mtype") != "seg":
            yield name_of(child), child.get("id")
            yield from _outside(child)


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
