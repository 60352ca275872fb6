"""The names of elements, whichever prefixes and which of the two standards a file uses."""

import re
from collections.abc import Iterator
from functools import lru_cache

from hybrid_mt.formats.xml import Element

# The transitional standard puts /2006 in its namespaces, and the strict one does not.
_STANDARD = re.compile(r"http://(?:schemas\.openxmlformats\.org|purl\.oclc\.org/ooxml)/|/2006")
_PREFIXES = {
    "wordprocessingml/main": "w",
    "spreadsheetml/main": "x",
    "presentationml/main": "p",
    "drawingml/main": "a",
    "drawingml/chart": "c",
    "officeDocument/math": "m",
}


def name(element: Element) -> str:
    """Such as `w:p`. Outside the main namespaces it is the local name alone."""
    return _name(element.tag) if isinstance(element.tag, str) else ""


def named(root: Element, *names: str) -> Iterator[Element]:
    """The elements with these names, at any depth."""
    tags = ("{*}" + own.rpartition(":")[2] for own in names)
    return (element for element in root.iter(*tags) if name(element) in names)


def child(element: Element | None, *path: str) -> Element | None:
    for local in path:
        element = None if element is None else next(element.iterchildren("{*}" + local), None)
    return element


def beside(element: Element, local: str) -> str:
    """A tag or an attribute in the element's own namespace."""
    return element.tag[: element.tag.rfind("}") + 1] + local


def attribute(element: Element | None, local: str = "val") -> str:
    """Word puts its attributes in a namespace, and the others do not."""
    if element is None:
        return ""
    return element.get(local) or element.get(beside(element, local)) or ""


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off", "none")


@lru_cache(maxsize=4096)
def _name(tag: str) -> str:
    namespace, _, local = tag.lstrip("{").rpartition("}")
    prefix = _PREFIXES.get(_STANDARD.sub("", namespace))
    return f"{prefix}:{local}" if prefix else local
