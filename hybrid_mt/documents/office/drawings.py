"""What the three formats share: the text of shapes and diagrams, and alternative text."""

from collections.abc import Iterator
from copy import deepcopy
from functools import partial

from hybrid_mt.documents.office.languages import NO_LANGUAGE, Languages
from hybrid_mt.documents.office.marks import Marks, marks_of
from hybrid_mt.documents.office.names import attribute, beside, child, name, named
from hybrid_mt.documents.office.passages import (
    FIRST,
    LAST,
    Passage,
    passages,
    plain_passages,
    rebuild,
)
from hybrid_mt.documents.office.pieces import Kept, Markup, Piece, Style, Text
from hybrid_mt.formats.xml import Element
from hybrid_mt.text.segment import Role

DRAWING_PARTS = ("drawingml.diagramData", "drawingml.diagramDrawing", "drawingml.chartshapes")
CHART_PARTS = ("drawingml.chart", "chartex")

_UNSEEN = ("lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId", "bmk", "kumimoji")
_DESCRIPTIONS = {
    "docPr": ("descr", "title"),
    "cNvPr": ("descr", "title"),
    "hlinkClick": ("tooltip",),
    "shape": ("alt",),
    "textpath": ("string",),  # A watermark.
}
_MIRRORED = {"l": "r", "r": "l"}


def drawing_runs(root: Element) -> Iterator[tuple[Marks, str]]:
    return ((_marks(run), run.findtext("{*}t") or "") for run in named(root, "a:r"))


def drawing_passages(root: Element, telling: Marks, languages: Languages) -> Iterator[Passage]:
    for paragraph in named(root, "a:p"):
        pieces = [_piece(own, telling) for own in paragraph if name(own) not in FIRST | LAST]
        yield from passages(paragraph, pieces, partial(_write, paragraph, languages))
    for local, keys in _DESCRIPTIONS.items():
        for element in root.iter("{*}" + local):
            # A run's properties are copied when it is written, so a tip in them would be lost.
            if (parent := element.getparent()) is not None and name(parent) != "a:rPr":
                yield from (own for key in keys for own in plain_passages(element, key))


def _piece(element: Element, telling: Marks) -> Piece:
    if name(element) not in ("a:r", "a:br"):  # A field or an equation.
        is_number = element.get("type") == "slidenum"
        return Kept([Markup(element)], Role.MOVABLE, True, is_number)
    text = "\n" if name(element) == "a:br" else (element.findtext("{*}t") or "").replace("\n", " ")
    if (properties := child(element, "rPr")) is None:
        return Text(text, Style((frozenset(), ()), run=element))
    own = frozenset(pair for pair in properties.items() if pair[0] not in _UNSEEN)
    inner = ((each.tag, frozenset(each.items())) for each in properties.iterdescendants("*"))
    is_link = child(properties, "hlinkClick") is not None
    is_lined = properties.get("u", "none") != "none" or child(properties, "highlight") is not None
    is_raised = properties.get("baseline", "0") not in ("0", "0%")
    stays = bool(_marks(element) & telling)
    return Text(
        text, Style((own, tuple(inner)), stays, element, is_lined or is_link, is_raised or is_link)
    )


def _marks(run: Element) -> Marks:
    properties = child(run, "rPr")
    is_unproofed = attribute(properties, "noProof") in ("1", "true")
    font = attribute(child(properties, "latin"), "typeface")
    return marks_of(font, "", is_unproofed or attribute(properties, "lang") == NO_LANGUAGE)


def _write(paragraph: Element, languages: Languages, pieces: list[Piece]) -> None:
    rebuild(paragraph, pieces, _Runs(languages))
    if not languages.turns:
        return
    if (properties := child(paragraph, "pPr")) is None:
        paragraph.insert(0, properties := paragraph.makeelement(beside(paragraph, "pPr")))
    properties.set("rtl", str(int(languages.target.is_right_to_left)))
    if side := _MIRRORED.get(properties.get("algn", "")):
        properties.set("algn", side)


class _Runs:
    def __init__(self, languages: Languages) -> None:
        self._languages = languages

    def of_text(self, text: Text) -> Iterator[Element]:
        for number, line in enumerate(text.text.split("\n")):
            if number:
                yield self._empty("br", text.style)
            if line:
                run = self._empty("r", text.style)
                run.append(words := run.makeelement(beside(run, "t")))
                words.text = line
                yield run

    def of_markup(self, markup: Markup) -> Element:
        return markup.element

    def _empty(self, local: str, style: Style) -> Element:
        assert style.run is not None
        run = style.run.makeelement(beside(style.run, local))
        if (properties := child(style.run, "rPr")) is not None:
            run.append(properties := deepcopy(properties))
            if not style.stays:
                self._languages.retag(properties)
        return run
