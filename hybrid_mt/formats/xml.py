"""What TMX, XLIFF and TBX share as XML. No DTD or external entity is ever loaded."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, cast
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from hybrid_mt.errors import InputError

Element = etree._Element

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
SAFE_PARSING: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
}

_MOST_UNIT_BYTES = 20_000_000  # libxml2 itself allows 256 levels, and 10 MB in one text.
_PLACE = re.compile(r",? line \d+, column \d+.*|,? use XML_PARSE_HUGE.*|,? try XML_PARSE_HUGE.*")


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def line_of(element: Element) -> int | None:
    return element.sourceline  # type: ignore[return-value]


def xml_text(text: str) -> str:
    return escape(text, {"\r": "&#13;"})


def xml_attributes(attributes: Mapping[str, str]) -> str:
    """Each with the space before it."""
    return "".join(f" {name}={quoteattr(value)}" for name, value in attributes.items())


def xml_language(code: str) -> str:
    """With its quotes."""
    return quoteattr(code.replace("_", "-"))


def read_units(
    path: Path, chunks: Iterable[bytes], root: str | tuple[str, ...], names: Collection[str]
) -> Iterator[Element]:
    """The elements with these names, each whole and with its ancestors, until the next is asked."""
    parser = etree.XMLPullParser(("end",), tag=[f"{{*}}{name}" for name in names], **SAFE_PARSING)
    waiting = 0
    try:
        for chunk in chunks:
            parser.feed(chunk)
            waiting += len(chunk)
            for event in parser.read_events():
                waiting, unit = 0, cast(Element, event[1])
                yield unit
                _forget(unit)
            if waiting > _MOST_UNIT_BYTES:
                cause = f"over {_MOST_UNIT_BYTES // 10**6} MB without the end of a unit"
                raise InputError.at(path, None, cause)
        require_root(path, parser.close(), root)
    except etree.XMLSyntaxError as error:
        raise syntax_error(path, error) from None


def require_root(path: Path, element: Element, root: str | tuple[str, ...]) -> None:
    roots = (root,) if isinstance(root, str) else root
    if name_of(element) not in roots:
        cause = f"expected <{'> or <'.join(roots)}>, not <{name_of(element)}>"
        raise InputError.at(path, line_of(element), cause)


def syntax_error(path: Path, error: etree.XMLSyntaxError) -> InputError:
    cause = " ".join(_PLACE.sub("", error.msg or "").split())
    return InputError.at(path, error.lineno or None, f"damaged XML, or cut short: {cause}")


def _forget(unit: Element) -> None:
    unit.clear()
    for element in (unit, *unit.iterancestors()):
        while element.getprevious() is not None and (parent := element.getparent()) is not None:
            del parent[0]
