"""A unit as a TMX <tu>, and back, with nothing lost.

What TMX has no place for goes into one property, as JSON. Codes that are not TMX's own are wrapped
in its <bpt>, <ept> and <ph>, as the codes of any original file are.
"""

import json
import re
from functools import lru_cache
from typing import Any, get_args

from lxml import etree

from hybrid_mt.corpus.unit import Format, Plural, Remarks, Unit, iso_date, seconds_of
from hybrid_mt.formats.inline import (
    CHARACTER,
    Inline,
    Text,
    character_of,
    codes_of,
    counterparts,
    from_fragment,
    parts_of,
    prose_as_xml,
    text_of,
)
from hybrid_mt.formats.tmx import ATTRIBUTES, CODES, date_of, segment_of
from hybrid_mt.formats.xml import (
    NOT_IN_XML,
    SAFE_PARSING,
    XML_LANGUAGE,
    Element,
    name_of,
    xml_attributes,
    xml_text,
)

_OURS, _CONTEXT = "x-hybrid-mt", "x-context"
_FIELDS_WITH_TYPES = {
    **dict.fromkeys(("format", "context", "place", "origin"), str),
    "correction": bool,
    "since": int,
}
# What the DTD of TMX 1.4b allows. Other tools' files often have more.
_CODE_ATTRIBUTES = {
    "bpt": {"i", "x", "type"},
    "ept": {"i"},
    "it": {"pos", "x", "type"},
    "ph": {"x", "assoc", "type"},
    "hi": {"x", "type"},
    "ut": {"x"},
    "sub": {"datatype", "type"},
}
_REQUIRED = {"i", "pos"}
_SEGMENT_TYPES = ("block", "paragraph", "sentence", "phrase")
_REMARK_ATTRIBUTES = {"o-encoding": "o-encoding", "lang": "lang", XML_LANGUAGE: "xml:lang"}
_NONE = Remarks({}, "")
_NO_REMARKS = (_NONE,) * 3


def unit_of(tu: Element, sides: tuple[Element, Element], file_date: str | None) -> Unit:
    """Raises ValueError if our own property is damaged."""
    segments = [segment_of(side) for side in sides]
    source, target = ("" if own is None else text_of(own) for own in segments)
    date = seconds_of(date_of(sides[1], tu, sides[0]) or file_date)
    properties = {own.get("type"): own.text or "" for own in tu.iterchildren("{*}prop")}
    remarks = _all_remarks(tu, sides, date)
    fields, our_date, is_wrapped = _parsed(properties.get(_OURS))
    fields = {"format": "tmx", "context": properties.get(_CONTEXT)} | fields
    if our_date != date:  # Another tool has changed the unit since.
        fields["since"] = None
    if is_wrapped and fields["format"] not in ("text", "po"):
        try:
            source, target = map(_unwrapped, segments)
        except etree.XMLSyntaxError:  # It has put codes of its own there.
            fields["format"] = "tmx"
    elif codes_of(source) or codes_of(target):
        fields["format"] = "tmx"
    if "plural" in fields and source not in fields["plural"][:2]:  # The sides have been swapped.
        del fields["plural"]
    return Unit(source, target, date=date, remarks=remarks, **fields)


def as_tu(unit: Unit, languages: tuple[str, str]) -> str:
    """The languages come with their quotes."""
    source, target = codes_of(unit.source), codes_of(unit.target)
    is_wrapped = any(unit.format != "tmx" or not _is_tmx(own) for own in source + target)
    numbers = [
        range(1, len(source) + 1),
        [
            len(source) + at if place is None else place + 1
            for at, place in enumerate(counterparts(source, target) if target else (), 1)
        ],
    ]
    (attributes, elements), *remarks = unit.remarks or _NO_REMARKS
    if unit.date is not None:
        attributes = {"changedate": re.sub("[-:]", "", iso_date(unit.date))} | attributes
    if unit.context is not None:
        elements += _property(_CONTEXT, NOT_IN_XML.sub("\ufffd", unit.context))
    elements += _property(_OURS, _as_json(unit, is_wrapped))
    for text, language, own, side in zip(unit[:2], languages, numbers, remarks, strict=True):
        content = _content(text, list(own) if is_wrapped else None)
        elements += f"<tuv xml:lang={language}{xml_attributes(side.attributes)}>{side.elements}"
        elements += f"<seg>{content}</seg></tuv>"
    return f"<tu{xml_attributes(attributes)}>{elements}</tu>\n"


def _all_remarks(
    tu: Element, sides: tuple[Element, Element], date: int | None
) -> tuple[Remarks, ...]:
    own = _remarks_of(tu)
    if "changedate" in own.attributes and seconds_of(own.attributes["changedate"]) == date:
        del own.attributes["changedate"]  # It is written from the date.
    remarks = own, *(_remarks_of(s) if len(s) + len(s.keys()) > 2 else _NONE for s in sides)
    return () if remarks == _NO_REMARKS else remarks


def _remarks_of(element: Element) -> Remarks:
    attributes = {str(name): str(value) for name, value in element.items() if name in ATTRIBUTES}
    remarks = element.iterchildren("{*}prop", "{*}note")
    has_ours = element.tag.endswith("tu")
    if not has_ours:
        attributes.pop("tuid", None)
    if not has_ours or attributes.get("segtype") not in _SEGMENT_TYPES:
        attributes.pop("segtype", None)
    kept = (own for own in remarks if not has_ours or own.get("type") not in (_OURS, _CONTEXT))
    return Remarks(attributes, "".join(map(_remark, kept)))


def _remark(element: Element) -> str:
    """A note or a property, with only what TMX allows in one."""
    name = name_of(element)
    given = {"type": element.get("type", "x-unknown")} if name == "prop" else {}
    given |= {own: value for key, own in _REMARK_ATTRIBUTES.items() if (value := element.get(key))}
    text = "".join(map(str, element.itertext()))
    return f"<{name}{xml_attributes(given)}>{xml_text(text)}</{name}>"


@lru_cache(maxsize=1024)
def _is_tmx(code: Inline) -> bool:
    """Whether it may be written as it is."""
    if code.name not in CODES or code.markup.startswith("</"):
        return code.name in CODES
    ending = "</hi>" if code.name == "hi" and not code.markup.endswith(("/>", "</hi>")) else ""
    for element in etree.fromstring(code.markup + ending, etree.XMLParser(**SAFE_PARSING)).iter():
        allowed = _CODE_ATTRIBUTES.get(str(element.tag))
        if allowed is None or not allowed & _REQUIRED <= set(element.keys()) <= allowed:
            return False
    return True


def _as_json(unit: Unit, is_wrapped: bool) -> str:
    fields = {name: getattr(unit, name) for name in (*_FIELDS_WITH_TYPES, "plural")}
    fields["wrapped"] = is_wrapped
    if not NOT_IN_XML.search(unit.context or ""):
        del fields["context"]
    if unit.since == (unit.date or 0) * 10**6:
        del fields["since"]
    elif unit.date is not None:
        fields["date"] = unit.date
    given = {name: own for name, own in fields.items() if own is not None and own is not False}
    return json.dumps(given)


@lru_cache(maxsize=64)  # Most units of a file have the same.
def _parsed(text: str | None) -> tuple[dict[str, Any], object, bool]:
    """Our property's fields of a unit, the date that it had, and whether its codes are wrapped."""
    if text is None:
        return {}, None, False
    if not isinstance(ours := json.loads(text), dict):
        raise ValueError("expected a JSON object")
    fields = {name: ours[name] for name in _FIELDS_WITH_TYPES if name in ours}
    if (plural := ours.get("plural")) is not None:
        if not isinstance(plural, list) or list(map(type, plural)) != [str, str, int, int, str]:
            raise ValueError("'plural' is wrong")
        fields["plural"] = Plural(*plural)
    for name, value in fields.items():
        is_known = name != "format" or value in get_args(Format)
        if type(value) is not _FIELDS_WITH_TYPES.get(name, Plural) or not is_known:
            raise ValueError(f"'{name}' is wrong")
    json.dumps(fields, ensure_ascii=False).encode()  # JSON can spell half a character.
    return {"origin": ""} | fields, ours.get("date"), bool(ours.get("wrapped"))


def _content(text: Text, numbers: list[int] | None) -> str:
    """With `numbers`, which tie each code to that of the other side, the codes are wrapped."""
    pieces = []
    for part in parts_of(text):
        if isinstance(part, str):
            pieces.append(prose_as_xml(part, f'<ph type="{CHARACTER}">{{:04X}}</ph>'))
        else:
            pieces.append(part.markup if numbers is None else _wrapped(part, numbers.pop(0)))
    return "".join(pieces)


def _wrapped(code: Inline, number: int) -> str:
    markup = xml_text(code.markup)
    if code.pair is None:
        return f'<ph x="{number}">{markup}</ph>'
    if code.half == "opening":
        return f'<bpt i="{code.pair}" x="{number}">{markup}</bpt>'
    return f'<ept i="{code.pair}">{markup}</ept>'


def _unwrapped(segment: Element | None) -> Text:
    if segment is None:
        return ""
    fragment = xml_text(segment.text or "")
    for child in segment:
        if isinstance(child.tag, str):
            character = character_of(child)
            fragment += prose_as_xml(character) if character else child.text or ""
        fragment += xml_text(child.tail or "")
    return from_fragment(fragment)


def _property(kind: str, text: str) -> str:
    return f'<prop type="{kind}">{xml_text(text)}</prop>'
