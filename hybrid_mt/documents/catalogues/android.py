"""Android's string resources: strings, arrays of them, and plurals."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hybrid_mt.documents.catalogues.android_text import AndroidText
from hybrid_mt.documents.catalogues.guarding import adds_directives, warn_of_copy
from hybrid_mt.documents.catalogues.messages import is_message
from hybrid_mt.documents.catalogues.plurals import CATEGORIES, PluralForms
from hybrid_mt.documents.filler import Filler
from hybrid_mt.formats.xml import Element, require_root
from hybrid_mt.formats.xml_source import XmlSource, with_attributes
from hybrid_mt.text.segment import Segment

# By custom, such an array holds what a preference stores, and another holds what it shows.
_STORED_VALUES = re.compile(r"(?:_v|V)alues$")


class _Job(NamedTuple):
    element: Element
    text: AndroidText
    segment: Segment
    new_quantity: str = ""  # Of an item to add before the element.


def fill_android(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    document = XmlSource(path, content)
    require_root(path, document.root, "resources")
    is_wanted = _is_translatable(document.root) and not path.name.startswith("donottranslate")
    jobs = list(_jobs(document, PluralForms(filler.languages[1]))) if is_wanted else []
    drafts = filler.translated([job.segment for job in jobs])
    has_changed = False
    for job, draft in zip(jobs, drafts, strict=True):
        opening, closing = document.tags(job.element)
        source, new = job.segment.text, draft.segment.text
        if job.text.is_format and adds_directives(new, [source]):
            warn_of_copy(path, source, new)
            new = source
        is_same = new == source
        has_changed |= not is_same
        inside = job.text.written if is_same else job.text.replaced(draft.segment)
        if job.new_quantity:
            opening = with_attributes(opening, {"quantity": job.new_quantity})
            document.insert_before(job.element, opening + inside + closing)
        elif inside != _inside(document, job.element):
            document.replace(job.element, opening + inside + closing)
    return document.edited() if has_changed else content, len(jobs)


def _jobs(document: XmlSource, plurals: PluralForms) -> Iterator[_Job]:
    for resource in filter(_is_translatable, document.root.iterchildren("*")):
        items = list(filter(_is_translatable, resource.iterchildren("item")))
        if resource.tag == "plurals":
            by_quantity = {own.get("quantity", ""): own for own in items}
            texts = {
                name: AndroidText(_inside(document, own))
                for name, own in by_quantity.items()
                if name in CATEGORIES
            }
            for name, origin, segment in plurals.of({n: own.segment for n, own in texts.items()}):
                is_new = name not in texts
                yield _Job(
                    by_quantity["other" if is_new else name], texts[origin], segment, name * is_new
                )
            continue
        if resource.tag == "string" or (resource.tag, resource.get("type")) == ("item", "string"):
            items = [resource]
        elif resource.tag != "string-array" or _STORED_VALUES.search(resource.get("name", "")):
            continue
        for element in items:
            if is_message((text := AndroidText(_inside(document, element))).segment.prose):
                yield _Job(element, text, text.segment)


def _inside(document: XmlSource, element: Element) -> str:
    opening, closing = document.tags(element)
    return document.whole(element)[len(opening) : -len(closing)]


def _is_translatable(element: Element) -> bool:
    return element.get("translatable", "").lower() != "false"
