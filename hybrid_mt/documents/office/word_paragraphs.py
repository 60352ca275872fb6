"""Reading the paragraphs of one of Word's stories: the body, a header, the notes, a text box."""

import re
from collections.abc import Iterator
from functools import partial

from hybrid_mt.documents.office.marks import Mark, Marks
from hybrid_mt.documents.office.names import attribute, child, name
from hybrid_mt.documents.office.passages import FIRST, Passage, passages, rebuild
from hybrid_mt.documents.office.pieces import Edge, Kept, Markup, Piece, Text, has_text
from hybrid_mt.documents.office.word_fields import Fields, has_words, kept_field, shows_prose
from hybrid_mt.documents.office.word_styles import CHARACTERS, WordRuns, WordStyles
from hybrid_mt.formats.xml import Element
from hybrid_mt.text.segment import Role

_ENCLOSING = ("w:hyperlink", "w:ins", "w:moveTo", "w:customXml", "w:dir", "w:bdo")
_DELETED = ("w:del", "w:moveFrom")
# A translation makes these stale, and Word writes them anew.
_DROPPED = ("w:proofErr", "w:lastRenderedPageBreak", "w:softHyphen", "w:rPr")
_RANGE = re.compile(r"(w:\w+)(Start|End)")
_WORDS = ("m:oMath", "w:sym", "w:object", "w:pgNum", "w:contentPart")
_BREAKS = ("m:oMathPara", "w:br", "w:ptab", "w:footnoteRef", "w:endnoteRef", "w:annotationRef")
_NOTES = ("w:footnoteReference", "w:endnoteReference")
_OF_DATA = ("date", "dropDownList", "comboBox", "checkbox", "citation", "bibliography", "equation")
# Word fills a bound control from the file's data. We translate these properties there too.
_BOUND_TO_PROSE = re.compile(
    r"(?:coreProperties|CoverPageProperties).*:(?:title|subject|description|Abstract)\b"
)
_AS_SPACES = str.maketrans("\r\n", "  ", "\xad")


def paragraph_style(paragraph: Element) -> str:
    return attribute(child(paragraph, "pPr", "pStyle"))


class Story:
    def __init__(self, styles: WordStyles, telling: Marks, runs: WordRuns) -> None:
        self._styles, self._telling, self._runs = styles, telling, runs
        self._fields = Fields()
        self._paragraph_style = ""

    def passages(self, parent: Element) -> Iterator[Passage]:
        """Text boxes are stories of their own, and are left out."""
        for element in parent:
            if name(element) == "w:p":
                self._paragraph_style = paragraph_style(element)
                yield from passages(element, self._read(element), partial(self._write, element))
            elif name(element) != "w:sdt" or not _holds_data(element):
                if name(element) in ("w:footnote", "w:endnote", "w:comment"):
                    self._fields = Fields()
                yield from self.passages(element)

    def _write(self, paragraph: Element, pieces: list[Piece]) -> None:
        rebuild(paragraph, pieces, self._runs)
        self._runs.set_direction(paragraph)

    def _read(self, parent: Element) -> list[Piece]:
        pieces: list[Piece] = []
        for element in parent:
            kind = name(element)
            if kind == "w:r":
                self._read_run(element, pieces)
            elif kind == "w:smartTag":  # Word has ignored these since 2010.
                pieces += self._read(element)
            elif kind in (*_ENCLOSING, *_DELETED, "w:sdt", "w:fldSimple"):
                pieces += self._enclosed(element)
            elif kind not in FIRST and kind not in _DROPPED:
                pieces.append(self._kept(Markup(element)))
        return pieces

    def _enclosed(self, element: Element) -> list[Piece]:
        kind, depth = name(element), self._fields.depth
        inside = child(element, "sdtContent") if kind == "w:sdt" else element
        pieces = [] if inside is None else self._read(inside)
        roles = {own.role for own in pieces if isinstance(own, Kept)}
        is_data = kind == "w:sdt" and _holds_data(element)
        if kind == "w:fldSimple":
            is_data = not (shows_prose(attribute(element, "instr")) and has_words(pieces))
        is_prose = any(
            has_text(own) and not own.style.stays for own in pieces if isinstance(own, Text)
        )
        if is_prose and not is_data and kind not in _DELETED:
            return [Edge(True, (), element, inside), *pieces, Edge(False, (), element, inside)]
        if depth != self._fields.depth or not self._fields.is_in_prose:
            return [Kept([Markup(element)], Role.BREAK)]
        if kind in _DELETED:
            return [Kept([Markup(element)])]
        if kind == "w:fldSimple":
            return [kept_field([Markup(element)], attribute(element, "instr"))]
        if is_data or Role.MOVABLE in roles or any(map(has_text, pieces)):
            return [Kept([Markup(element)], Role.MOVABLE, True)]
        role = Role.BREAK if Role.BREAK in roles else Role.FIXED
        return [Kept([Markup(element)], role, is_visible=bool(pieces))]

    def _read_run(self, run: Element, pieces: list[Piece]) -> None:
        marks = self._styles.marks(run, self._paragraph_style) & self._telling
        if self._fields.depth or _is_in_simple_field(run):
            marks -= {Mark.UNPROOFED}  # Word puts it on the results of fields by itself.
        style = self._styles.style(run, bool(marks))
        for element in run:
            kind, markup = name(element), Markup(element, run)
            if kind == "w:fldChar":
                self._fields.add_mark(markup, pieces)
            elif kind in _DROPPED:
                continue
            elif not self._fields.is_in_prose:
                if kind == "w:instrText":
                    self._fields.add_code(element.text or "")
                pieces.append(Kept([markup], Role.BREAK))
            elif kind == "w:t":
                pieces.append(Text((element.text or "").translate(_AS_SPACES), style))
            elif kind in CHARACTERS and _is_plain(element):
                pieces.append(Text(CHARACTERS[kind], style))
            elif kind == "w:ruby" and (base := child(element, "rubyBase")) is not None:
                pieces += self._read(base)  # The reading above it is of no use to a translation.
            elif kind == "w:commentReference" and pieces and isinstance(pieces[-1], Kept):
                pieces[-1].contents.append(markup)
            else:
                pieces.append(self._kept(markup))

    def _kept(self, markup: Markup) -> Kept:
        kind = name(markup.element)
        if kind in _BREAKS or not self._fields.is_in_prose:
            return Kept([markup], Role.BREAK)
        if found := _RANGE.fullmatch(kind):
            key = found[1], attribute(markup.element, "id")
            return Kept([markup], starts=key) if found[2] == "Start" else Kept([markup], ends=key)
        if kind in _WORDS or child(markup.element, "inline") is not None:
            return Kept([markup], Role.MOVABLE, True)
        return Kept([markup], is_visible=kind in _NOTES)


def _is_plain(character: Element) -> bool:
    """A break of a page or a column is not."""
    return all(own in ("textWrapping", "none") for own in character.values())


def _is_in_simple_field(run: Element) -> bool:
    return (parent := run.getparent()) is not None and name(parent) == "w:fldSimple"


def _holds_data(control: Element) -> bool:
    settings = child(control, "sdtPr")
    if child(settings, "showingPlcHdr") is not None:
        return False
    binding = attribute(child(settings, "dataBinding"), "xpath")
    is_bound = binding and child(settings, "repeatingSection") is None
    if is_bound and not _BOUND_TO_PROSE.search(binding[:500]):
        return True
    return any(child(settings, own) is not None for own in _OF_DATA)
