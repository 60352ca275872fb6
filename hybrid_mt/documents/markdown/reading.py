"""Finding the passages of Markdown. Its HTML is read as in a page."""

import html
import re
from functools import partial
from typing import Any

from hybrid_mt.documents.html.elements import Element
from hybrid_mt.documents.html.pieces import Kind, Piece, pieces_of
from hybrid_mt.documents.html.reading import Reader
from hybrid_mt.documents.markdown import extensions
from hybrid_mt.documents.markdown.events import TEMPLATES, Event, Parsed
from hybrid_mt.documents.markdown.writing import Writing, as_title

_ADDRESS_PART = r"[^\s<>()\u3000-\u9fff\uff00-\uffef]"
_KEPT = re.compile(
    rf"(?<!\\)(?:{TEMPLATES.pattern})"
    rf"|(?P<address>(?<![A-Za-z])(?:(?:https?|ftp)://|www\.)"
    rf"(?:{_ADDRESS_PART}|\({_ADDRESS_PART}*+\))+(?<![?!.,:;*~'\"\]\\])"
    r"|(?<![\w.+\\-])[A-Za-z0-9._+-]++@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++)"
    # Wiki links, notes and citations, references that are shown as they are spelt, and emoji.
    r"|(?<!\\)\[\[[^\[\]]++\]\]|(?<!\\)\[[\^@][^\[\]]++\]|(?:&amp;|\\&)#?\w{1,32};"
    r"|(?<![\w:]):[a-z][a-z0-9_+-]*+:(?![\w:])"
    r"|(?P<name>(?<![^\s(])(?:\\?_)++[^\W_](?:\\_|\w)*+)"
    r"|(?<!\\)\\\((?=[^()]*[\\^_=])(?:(?!\\[()]).){1,500}+\\\)"
    r"|(?P<apart>(?<!\\)\{(?::| ?[#.][A-Za-z])[^{}]*+\})",  # An attribute list.
    re.S,
)
_KEPT_IN_TEXT = re.compile(f"{_KEPT.pattern}|{extensions.PATTERN}", re.S)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w{1,32};")
_TITLE = re.compile(
    r"""\s(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|\(((?:[^()\\\n]|\\.)*+)\))\s*+\Z"""
)
# After the syntax of an admonition, a container or an alert.
_BLOCK_TITLE = re.compile(
    r"""(?:!!!|\?\?\?|===)[^"]*+"(.+)"|:::++ ?[\w-]++(?:\[(.+)\]| +([^{=]+?))\s*$"""
    r"|\[!\w+\][+-]? +(.+)"
)
_LINE = re.compile(r"[^\r\n]*")
_LINE_START = re.compile(r"[\r\n][ \t>]*(?=.)")  # With the marks of a quotation.
_LONE_TAG = re.compile(r"<[^<>]*>(?=[ \t]*[\r\n])")
_PAIRS = {"Emphasis": "*em", "Strong": "*strong", "Strikethrough": "*del", "Link": "*a"}
_LEAVES = {
    "Code": Kind.WORD,
    "InlineMath": Kind.WORD,
    "DisplayMath": Kind.BREAK,
    "FootnoteReference": Kind.MARK,
    "HardBreak": Kind.LINE,
    "SoftBreak": Kind.SPACE,
}


class MarkdownReader:
    def __init__(self, text: str, reader: Reader) -> None:
        self._text, self._reader, self._as_html = text, reader, reader.write
        self._end = 0  # Of what was last read.
        self._prose: int | None = None  # The start of text that is not yet in pieces.
        self._html: list[Event] = []
        self._around_images: list[list[Piece]] = []
        self._links: list[Any] = []  # For each open pair, what the parser says of it as a link.

    def read(self, body: int) -> None:
        parsed = Parsed(self._text, body)
        events = parsed.events()
        for event in events:
            if event.name == "CodeBlock" or _is_address(event):
                closing = next(own for own in events if own.step == "End")
                event = closing._replace(step="", name="Code" if event.name == "Link" else "")
            self._event(event)
        self._reader.end_passage()
        for start, end in parsed.titled_definitions():
            self._title(start, end)

    def _event(self, event: Event) -> None:
        if event.name == "Text":
            if self._prose is None:
                # The parser leaves out the backslash of an escape.
                is_escaped = event.start > self._end and self._text[event.start - 1] == "\\"
                self._prose = self._begin(event.start - is_escaped)
            self._end = event.end
            return
        self._end_prose()
        if event.name in _LEAVES:
            self._add(_LEAVES[event.name], event.start, event.end, f"*{event.name.lower()}")
        elif event.name in _PAIRS or event.name == "Image":
            (self._open if event.step == "Start" else self._close)(event)
        elif event.name == "InlineHtml":
            tag = _LINE_START.sub(
                lambda own: " " * len(own[0]), self._text[event.start : event.end]
            )
            self._reader.read(self._begin(event.start), tag)
            self._end = event.end
        elif event.name == "Html":
            self._html.append(event)
        else:
            self._block(event)

    def _begin(self, start: int) -> int:
        """A line break takes in the next line's indent and the marks of its quotation."""
        pieces = self._reader.pieces
        if pieces and pieces[-1].end < start:
            if pieces[-1].name in ("*softbreak", "*hardbreak"):
                pieces[-1] = pieces[-1]._replace(end=start)
            else:
                pieces.append(Piece(Kind.SPACE, pieces[-1].end, start))
        return start

    def _add(self, kind: Kind, start: int, end: int, name: str, value: str = "") -> None:
        self._begin(start)
        self._reader.pieces.append(Piece(kind, start, end, name, value))
        self._end = end

    def _end_prose(self) -> None:
        if (start := self._prose) is None:
            return
        self._prose, pieces = None, self._reader.pieces
        if not self._reader.is_in_prose:
            pieces.append(Piece(Kind.WORD, start, self._end))
            return
        if pieces and pieces[-1].name == "*softbreak" and self._text.startswith(": ", start):
            # A definition under its term.
            pieces[-1] = pieces[-1]._replace(kind=Kind.BREAK, end=(start := start + 2))
        found = pieces_of(self._text[start : self._end], start, _KEPT_IN_TEXT, _unescaped)
        pieces += extensions.with_delimiters_as_prose(found, self._text)

    def _open(self, event: Event) -> None:
        width = {"Strong": 2, "Image": 2}.get(event.name, 1)
        width += self._text.startswith("~~", event.start)
        name = _PAIRS.get(event.name, "*img")
        if event.name == "Image":
            self._begin(event.start)
            self._around_images.append(self._reader.pieces)
            self._reader.pieces = []
        self._add(Kind.OPENS, event.start, event.start + width, name)
        self._reader.open(Element(name), event.start)
        self._links.append(event.details)

    def _close(self, event: Event) -> None:
        name, link, end, label = _PAIRS.get(event.name, "*img"), self._links.pop(), event.end, ""
        self._reader.elements.close(name)
        if link:
            start = self._text.index("]", self._end)
            if link["link_type"] in ("Collapsed", "Shortcut"):
                label = link["id"]
                end += 2 * (link["link_type"] == "Collapsed" and self._text[end - 2 : end] != "[]")
            elif link["link_type"] == "Inline" and link["title"] and self._reader.is_in_prose:
                self._title(start, end - 1)
        else:
            start = end - 1 - (name == "*strong" or self._text.startswith("~~", event.start))
        self._add(Kind.CLOSES, start, end, name, label)
        if event.name == "Image":
            inner, self._reader.pieces = self._reader.pieces, self._around_images.pop()
            if not self._around_images:
                self._reader.add(inner, self._reader.write)
            self._reader.pieces.append(Piece(Kind.WORD, event.start, end, name))

    def _block(self, event: Event) -> None:
        reader = self._reader
        extensions.pair_delimiters(reader.pieces, self._text)
        reader.end_passage()
        if self._html:
            self._html_block()
        if event.name == "Rule" and reader.is_in_prose:
            self._block_title(event.start)
        if event.name != "HtmlBlock" and event.step == "Start":
            reader.open(Element("*block"), event.start)
        elif event.name != "HtmlBlock" and event.step == "End":
            reader.elements.close("*block")
        is_heading = event.name == "Heading" and self._text[event.start] == "#"
        is_cell = event.name == "TableCell" and self._text[event.start - 1] == "|"
        reader.write = Writing(starts_line=event.step == "End" or not (is_heading or is_cell))
        self._end = event.start if event.step == "Start" else self._end

    def _html_block(self) -> None:
        start = end = self._html[0].start
        lines: list[str] = []
        for line in self._html:  # The marks of a quotation stand between them.
            lines += " " * (line.start - end), self._text[line.start : line.end]
            end = line.end
        source, self._html, self._reader.write = "".join(lines), [], self._as_html
        # A block may be HTML only because its first tag has a line to itself.
        indent = len(source) - len(source.lstrip())
        lone = _LONE_TAG.match(source, indent)
        is_raw = lone and lone[0].lower().startswith(("<script", "<style", "<textarea", "<!", "<?"))
        cut = lone.end() if lone and not is_raw else 0
        for offset, part in (start, source[:cut]), (start + cut, source[cut:]):
            self._reader.read(offset, part)
            self._reader.end_passage()

    def _title(self, start: int, end: int) -> None:
        if found := _TITLE.search(self._text, start, end):
            first, last = found.span(found.lastindex or 0)
            pieces = pieces_of(self._text[first:last], first, _KEPT, _unescaped)
            self._reader.add(list(pieces), partial(as_title, closing=self._text[last]))

    def _block_title(self, start: int) -> None:
        """The parser saw a rule in place of this line, or of all but its first four characters."""
        start -= 4 * self._text.startswith(("!!!", "???", "==="), max(start - 4, 0), start)
        line = _LINE.match(self._text, start)
        if line and (found := _BLOCK_TITLE.match(self._text, start, line.end())):
            first, last = found.span(found.lastindex or 0)
            if not set(title := self._text[first:last]) & set("`*<["):
                pieces = pieces_of(title, first, _KEPT, _unescaped)
                self._reader.add(
                    list(pieces), Writing(starts_line=False, is_quoted=found.lastindex == 1)
                )


def _is_address(event: Event) -> bool:
    return (
        event.name == "Link"
        and event.step == "Start"
        and event.details["link_type"] in ("Autolink", "Email")
    )


def _unescaped(source: str) -> str:
    return _ESCAPE.sub(lambda found: found[1] or html.unescape(found[0]), source)
