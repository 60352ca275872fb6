"""Translating a Word document."""

from collections.abc import Iterator
from functools import cache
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
from hybrid_mt.documents.office.marks import Marks, telling_marks
from hybrid_mt.documents.office.names import beside, name, named
from hybrid_mt.documents.office.package import Package
from hybrid_mt.documents.office.passages import Passage, plain_passages
from hybrid_mt.documents.office.word_paragraphs import Story, paragraph_style
from hybrid_mt.documents.office.word_styles import WordRuns, WordStyles
from hybrid_mt.documents.office.xlsx import embedded_chart_passages
from hybrid_mt.formats.xml import Element

_STORIES = ("header", "footer", "footnotes", "endnotes", "comments")
_DESCRIPTIONS = {"w:hyperlink": "tooltip", "w:tblCaption": "val", "w:tblDescription": "val"}


def fill_docx(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    package, languages = Package(path, content, "DOCX"), Languages.of(filler.languages)
    linked = (part for _, kind, part in package.links(package.main) if kind in _STORIES)
    stories = [package.root(part) for part in dict.fromkeys((package.main, *linked))]
    drawings = package.roots(*DRAWING_PARTS, *CHART_PARTS)
    sheets = [package.root(own) for _, kind, own in package.links(package.main) if kind == "styles"]
    styles, runs = WordStyles(sheets, languages), WordRuns(languages)
    marked = chain(_runs(stories, styles), *map(drawing_runs, drawings))
    telling = telling_marks(package, marked)
    found: list[Passage] = []
    for root in stories:
        for story in root, *_text_boxes(root):
            found += Story(styles, telling, runs).passages(story)
        for element in named(root, *_DESCRIPTIONS):
            found += plain_passages(element, beside(element, _DESCRIPTIONS[name(element)]))
    for root in stories + drawings:
        found += drawing_passages(root, telling, languages)
    found += embedded_chart_passages(package, languages)
    return filled(package, found, stories + drawings + sheets, filler)


def _text_boxes(root: Element) -> Iterator[Element]:
    for box in root.iter("{*}txbxContent"):
        if next(box.iterancestors("{*}del", "{*}moveFrom"), None) is None:
            yield box


def _runs(stories: list[Element], styles: WordStyles) -> Iterator[tuple[Marks, str]]:
    style_of = cache(paragraph_style)  # Finding it may pass over all of a paragraph's runs.
    for root in stories:
        for run in named(root, "w:r"):
            paragraph = next(run.iterancestors("{*}p"), root)
            text = "".join(own.text or "" for own in run.iterchildren("{*}t"))
            yield styles.marks(run, style_of(paragraph)), text
