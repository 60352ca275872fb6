"""The steps that all three formats take."""

import logging
from collections.abc import Iterator

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.office.languages import Languages
from hybrid_mt.documents.office.names import name, named
from hybrid_mt.documents.office.package import Package
from hybrid_mt.documents.office.passages import Passage, plain_passages, translate
from hybrid_mt.formats.xml import Element

log = logging.getLogger(__name__)

_PROSE_PROPERTIES = ("title", "subject", "description", "Abstract")


def filled(
    package: Package, found: list[Passage], tagged: list[Element], filler: Filler
) -> tuple[bytes, int]:
    """`tagged` has the roots of the parts that may name a language."""
    found = [*found, *_properties(package)]
    package.archive.verify()
    changed = translate(package.path, found, filler)
    for notice in package.notices:
        log.warning("%s: %s", package.path, notice)
    if changed:
        languages = Languages.of(filler.languages)
        changed.update(filter(languages.retag_source, tagged))
        changed.update(filter(languages.reformat, tagged))
    return package.written(changed), len(found)


def _properties(package: Package) -> Iterator[Passage]:
    """A cover page shows these."""
    custom = (part for _, kind, part in package.links(package.main) if kind == "customXml")
    covers = [
        package.root(part) for part in custom if b"CoverPageProp" in package.archive.read(part)
    ]
    for root in dict.fromkeys(package.roots("core-properties") + covers):
        if name(root) in ("coreProperties", "CoverPageProperties"):
            for element in named(root, *_PROSE_PROPERTIES):
                yield from plain_passages(element)
