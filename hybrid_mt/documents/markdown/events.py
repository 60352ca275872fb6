"""The elements of Markdown, and where each stands in the source."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, NamedTuple

from pyromark import Markdown, Options, reference_definitions

from hybrid_mt.documents.html import templates
from hybrid_mt.documents.html.formulas import without_prices

_OPTIONS = (
    Options.ENABLE_FOOTNOTES
    | Options.ENABLE_MATH
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TABLES
    | Options.ENABLE_TASKLISTS
)
TEMPLATES = templates.pattern(r"`|~~~|\n\s*\n|-->")
# Its body is indented by four, as that of a list item may be.
_ADMONITION = re.compile(r"""^([ \t>]*+)((?:!!!|\?\?\?\+?) *\w|===\+? +")[^\r\n]{2,}""", re.M)
# Lines that are syntax to other programs: containers, alerts, attribute lists, imports, snippets.
_SYNTAX_LINE = re.compile(
    r"^([ \t>]*+)(?::::|\[!\w+\]|\[TOC\]|--8<--|/// \w|///(?=\s*$)|\*\[[^\]\n]+\]:|\{:"
    r"""|import [^\n]* from ["'])[^\r\n]*""",
    re.M,
)
_INDENT = re.compile(r"[ \t>]*")
_LINE_END = re.compile(r"[ \t]*+(?:[\r\n]|\Z)")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_REST_OF_LINK = re.compile(rb"(?:[^\[\]]|\[[^\[\]]*+\])*+\]")
_LATER_BYTE = re.compile(rb"[\x80-\xbf]")


class Event(NamedTuple):
    step: str  # "Start", "End", or "" for what has no content.
    name: str
    start: int
    end: int
    details: Any


class Parsed:
    """Syntax that the parser does not know is first replaced by some that it does, as long."""

    def __init__(self, text: str, body: int) -> None:
        plain = without_prices(TEMPLATES.sub(_hidden_template, with_line_feeds(text[body:])))
        plain = _ADMONITION.sub(lambda own: f"{own[1]}-   ".ljust(len(own[0]), "_"), plain)
        self._plain = _SYNTAX_LINE.sub(lambda own: own[1].ljust(len(own[0]), "_"), plain)
        self._body, self._bytes = body, self._plain.encode()
        self._later_bytes = [own.start() for own in _LATER_BYTE.finditer(self._bytes)]

    def events(self) -> Iterator[Event]:
        parser = Markdown(options=_OPTIONS, broken_link_callback=self._defined_elsewhere)
        for event, span in parser.events_with_range(self._plain):
            step, (name, details) = "", _named(event)
            if name in ("Start", "End"):
                step, (name, details) = name, _named(details)
            yield Event(step, name, self._at(span["start"]), self._at(span["end"]), details)

    def titled_definitions(self) -> Iterator[tuple[int, int]]:
        for found in reference_definitions(self._plain, options=_OPTIONS).values():
            if found["title"] and found["dest"] not in ("", "#"):  # Those are comments.
                yield self._at(found["span"]["start"]), self._at(found["span"]["end"])

    def _defined_elsewhere(self, link: Any) -> tuple[str, str] | None:
        """A site generator may know the label of [text][label], unless that is inside a link."""
        end = link["span"]["end"]
        is_inside = _REST_OF_LINK.match(self._bytes, end, end + 1000)
        return ("", "") if link["link_type"] == "Reference" and not is_inside else None

    def _at(self, byte: int) -> int:
        return self._body + byte - bisect_left(self._later_bytes, byte)


def with_line_feeds(text: str) -> str:
    """As long as the text, with one at the end of each line."""
    return _LONE_RETURN.sub("\n", text)


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _hidden_template(found: re.Match[str]) -> str:
    """One that has its line to itself becomes a rule, so that the line stays."""
    line = found.string[max(found.start() - 40, 0) : found.start()].rpartition("\n")[2]
    is_alone = _INDENT.fullmatch(line) and _LINE_END.match(found.string, found.end())
    is_block = templates.is_statement(found[0]) or found[0].startswith("{{<")
    return ("_" if is_alone and is_block else "x") * len(found[0])
