"""The tags and comments of HTML, and where each one and its attributes stand."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import TokenType, tokenize

from hybrid_mt.documents.html import templates

# The tokenizer would read what follows these as raw text. XHTML and SVG may leave them empty.
_NOT_RAW = re.compile(
    r"<(?=no(?:script|frames)\b|(?:script|style|title|textarea|iframe)\b[^<>]*+(?<=/)>).", re.I
)
# HTML would end these at their first ">".
_OF_XML = re.compile(
    r"<!\[CDATA\[(?:(?!<!\[CDATA\[|\]\]>|</script|</style|-->).)*+\]\]>"
    r"|<!DOCTYPE[^<>\[]*+\[[^\[\]]*+\]\s*>",
    re.S,
)
_ATTRIBUTE = re.compile(
    r"""([^ \t\f/>][^ \t\f/>=]*+)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^ \t\f>]*+))?"""
)


class Attribute(NamedTuple):
    value: str  # As it is written.
    start: int
    end: int
    quote: str


class Tag(NamedTuple):
    start: int
    end: int
    name: str  # Empty for a comment or a declaration.
    closes: bool
    is_empty: bool
    attributes: dict[str, Attribute]

    def value(self, name: str) -> str:
        """In small letters."""
        return self.attributes[name].value.strip().lower() if name in self.attributes else ""


def tags_of(source: str, offset: int) -> Iterator[Tag]:
    """The source stands at this offset in its file."""
    # On one line, a token's column is its offset.
    plain = templates.hidden(source, templates.IN_HTML).replace("\r", " ").replace("\n", " ")
    plain = _OF_XML.sub(lambda found: "<!".ljust(len(found[0]) - 1) + ">", plain)
    for token in tokenize(_NOT_RAW.sub("<x", plain), capture_source=True, capture_attributes=False):
        if token.source is None:
            continue
        start, end = token.col, token.col + len(token.source)
        closes = token.type == TokenType.END_TAG
        after_name = start + 1 + closes + len(token.tag or "")
        name = plain[start + 1 + closes : after_name].lower()
        attributes: dict[str, Attribute] = {}
        for found in _ATTRIBUTE.finditer(plain, after_name, end - 1) if name else ():
            if found[2]:
                quote = found[2][0] if found[2][0] in "\"'" else ""
                first, last = found.start(2) + len(quote), found.end(2) - len(quote)
                own = Attribute(source[first:last], offset + first, offset + last, quote)
                attributes.setdefault(found[1].lower(), own)
        yield Tag(offset + start, offset + end, name, closes, token.self_closing, attributes)
