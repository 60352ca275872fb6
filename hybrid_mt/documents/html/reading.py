"""Finding the passages of HTML: the text between block tags, and attributes that people read."""

import re
from functools import partial
from html.entities import html5

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.documents.html import formulas, templates
from hybrid_mt.documents.html.attributes import language_edits, prose_attributes
from hybrid_mt.documents.html.editing import Edit
from hybrid_mt.documents.html.elements import (
    BLOCKS,
    MOST_DEPTH,
    VOID,
    Element,
    OpenElements,
    is_literal,
)
from hybrid_mt.documents.html.passages import Passage, passage_of
from hybrid_mt.documents.html.pieces import Kind, Piece, Writer, pieces_of
from hybrid_mt.documents.html.tags import Tag, tags_of
from hybrid_mt.documents.html.writing import as_html, as_value
from hybrid_mt.documents.text_files import TextFile
from hybrid_mt.formats.references import unescape_html

# A reference that is shown as it is spelt, a tag that browsers drop, a _name, and formulas.
_KEPT_PATTERN = (
    rf"{templates.IN_HTML.pattern}|&amp;#?\w{{1,32}};|</>|(?<![^\s(])_\w+"
    rf"|\\\((?:(?!\\[()]).)*+\\\)|\\\[(?:(?!\\[\[\]]).)*+\\\]|{formulas.DISPLAYED}"
)
_KEPT = re.compile(_KEPT_PATTERN, re.S)
_KEPT_WITH_LINES = re.compile(rf"{_KEPT_PATTERN}|(?P<apart>[\r\n]\s*+)", re.S)
_ENTITY = re.compile(r"&([A-Za-z][\w.-]{0,60};)")
_KEEPS_LINES = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)")
_TAG_START = re.compile("</?[A-Za-z]")
_VOID_KINDS = {"br": Kind.LINE, "wbr": Kind.MARK}


class Reader:
    def __init__(self, file: TextFile, languages: tuple[str, str], charset: str) -> None:
        self.passages: list[Passage] = []
        self.edits: list[Edit] = []
        self.pieces: list[Piece] = []  # Of the passage that is being read.
        self.write: Writer = partial(as_html, charset=charset)
        self.elements = OpenElements()
        self._file, self._languages, self._charset = file, languages, charset
        self._own_languages = {base_language(languages[0])}

    @property
    def is_in_prose(self) -> bool:
        return self.elements.current.is_wanted and not self.elements.current.is_literal

    def read(self, offset: int, source: str) -> tuple[int, str] | None:
        """Gives the place and the cause, if the source is cut short."""
        end = 0
        for tag in tags_of(source, offset):
            self._text(source[end : tag.start - offset], offset + end)
            self._tag(tag)
            end = tag.end - offset
            if source.startswith("<!--", tag.start - offset) and source[end - 2 : end] not in (
                "->",
                "!>",
            ):
                return tag.start, "this comment is never closed"
        cut = _TAG_START.search(templates.hidden(source[end:], templates.IN_HTML))
        if cut and self.elements.current.name != "plaintext":
            self._text(source[end : end + cut.start()], offset + end)
            return offset + end + cut.start(), "the file ends before this tag or its element does"
        self._text(source[end:], offset + end)
        return None

    def add(self, pieces: list[Piece], write: Writer) -> None:
        if passage := passage_of(pieces, write):
            self.passages.append(passage)

    def end_passage(self) -> None:
        self.add(self.pieces, self.write)
        self.pieces = []

    def open(self, element: Element, position: int) -> None:
        self.elements.open(element)
        if len(self.elements) > MOST_DEPTH:
            raise self._file.fault(position, f"elements may be nested at most {MOST_DEPTH} deep")

    def _text(self, source: str, offset: int) -> None:
        if not source:
            return
        if self.is_in_prose or source.isspace():
            kept = _KEPT_WITH_LINES if self.elements.current.keeps_lines else _KEPT
            self.pieces += _pieces(source, offset, kept)
        else:
            self.pieces.append(Piece(Kind.WORD, offset, offset + len(source)))

    def _tag(self, tag: Tag) -> None:
        is_block = tag.name in BLOCKS and not self.elements.is_foreign
        was_in_prose = self.is_in_prose
        if not tag.name:
            kind = Kind.MARK
        elif tag.closes:
            self.elements.close(tag.name)
            kind = Kind.LINE if tag.name == "br" else Kind.CLOSES
            is_block = tag.name in BLOCKS and not self.elements.is_foreign
        else:
            kind = self._start(tag)
        if is_block:
            self.end_passage()
            return
        if was_in_prose != self.is_in_prose and was_in_prose == tag.closes:
            kind = Kind.BREAK  # Prose inside text that is kept must not move through it.
        self.pieces.append(Piece(kind, tag.start, tag.end, tag.name, classes=tag.value("class")))

    def _start(self, tag: Tag) -> Kind:
        self.elements.make_way_for(tag.name)
        element, parent = self._element(tag), self.elements.current
        if element.within(parent).is_wanted and not parent.is_literal:
            for value, start, _, quote in prose_attributes(tag):
                write = partial(as_value, charset=self._charset, quote=quote)
                self.add(
                    _pieces(value, start, _KEPT_WITH_LINES if tag.name == "textarea" else _KEPT),
                    write,
                )
            if not element.is_literal:
                self.edits += language_edits(tag, *self._languages)
        if tag.name in VOID:
            return _VOID_KINDS.get(tag.name, Kind.WORD)
        if tag.is_empty:
            return Kind.MARK
        self.open(element, tag.start)
        return Kind.OPENS

    def _element(self, tag: Tag) -> Element:
        if not tag.attributes:
            return Element(tag.name, is_literal(tag.name, []))
        classes = tag.value("class").split()
        language = base_language(tag.value("lang") or tag.value("xml:lang"))
        if tag.name in ("html", "body"):  # Many a page has the language of its template.
            self._own_languages.add(language)
        translates = {"no": False, "yes": True}.get(tag.value("translate"))
        is_own = language in self._own_languages if language.isalpha() else None
        if translates is None and "notranslate" in classes:
            translates = False
        keeps_lines = bool(_KEEPS_LINES.search(tag.value("style")))
        literal = is_literal(tag.name, classes)
        return Element(tag.name, literal, translates, keeps_lines, translates or is_own)


def _pieces(source: str, offset: int, kept: re.Pattern[str]) -> list[Piece]:
    """An entity that only the file's DTD knows stands for a word."""
    pieces: list[Piece] = []
    end = 0
    for found in _ENTITY.finditer(templates.hidden(source, kept)) if "&" in source else ():
        if found[1] not in html5:
            pieces += pieces_of(source[end : found.start()], offset + end, kept, unescape_html)
            pieces.append(Piece(Kind.WORD, offset + found.start(), offset + (end := found.end())))
    return [*pieces, *pieces_of(source[end:], offset + end, kept, unescape_html)]
