"""Translating a PowerPoint presentation."""

from itertools import chain
from pathlib import Path

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.office.drawings import (
    CHART_PARTS,
    DRAWING_PARTS,
    drawing_passages,
    drawing_runs,
)
from hybrid_mt.documents.office.filling import filled
from hybrid_mt.documents.office.languages import Languages
from hybrid_mt.documents.office.marks import telling_marks
from hybrid_mt.documents.office.names import named
from hybrid_mt.documents.office.package import Package
from hybrid_mt.documents.office.passages import Passage, plain_passages
from hybrid_mt.documents.office.xlsx import embedded_chart_passages

# Layouts and masters hold footers and other text that every slide shows.
_SLIDES = (
    ".slide",
    ".notesSlide",
    ".slideLayout",
    ".slideMaster",
    ".notesMaster",
    ".handoutMaster",
)


def fill_pptx(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    package, languages = Package(path, content, "PPTX"), Languages.of(filler.languages)
    roots = package.roots(*_SLIDES, ".comments", *DRAWING_PARTS, *CHART_PARTS)
    shown = package.roots(".slide", *DRAWING_PARTS, *CHART_PARTS)
    telling = telling_marks(package, chain.from_iterable(map(drawing_runs, shown)))
    found: list[Passage] = []
    for root in roots:
        found += drawing_passages(root, telling, languages)
        found += (own for comment in named(root, "p:text") for own in plain_passages(comment))
    found += embedded_chart_passages(package, languages)
    return filled(package, found, [*roots, package.root(package.main)], filler)
