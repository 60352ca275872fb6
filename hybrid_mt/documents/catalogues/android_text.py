"""The content of an Android string, read as Android's tools read it, and written for them."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from hybrid_mt.documents.catalogues.guarding import is_format, with_percents_doubled
from hybrid_mt.documents.catalogues.messages import with_arguments
from hybrid_mt.documents.own_codes import with_own_codes
from hybrid_mt.formats.references import unescape_html
from hybrid_mt.text.codes.finder import Found, Languages, copied, holds_argument
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.segment import Code, Part, Role, Segment

_ATTRIBUTES = r"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+"""
_PIECE = re.compile(
    r"<!\[CDATA\[(?P<literal>.*?)\]\]>|(?P<comment><!--.*?-->|<\?.*?\?>)"
    rf"|(?P<kept><(?P<g>(?:[\w.-]+:)?g)\b{_ATTRIBUTES}(?<!/)>.*?</(?P=g)\s*>"
    r"|&(?!#|(?:amp|lt|gt|quot|apos);)[^;]+;)"
    rf"|<(?P<closes>/?)(?P<name>[^\s/>]+){_ATTRIBUTES}>"
    r"|(?P<text>(?:[^<&]++|&(?:#\w+|amp|lt|gt|quot|apos);)++)",
    re.S,
)
# Android drops the bare quotes of <a href="x">, which does HTML no harm. They stay as they are.
_BARE_TAG = r'<[a-z]\w* [^<>\\"]*+(?:"[^<>\\"]*+"[^<>\\"]*+)++>'
_SPELLING = re.compile(
    rf'(?P<tag>{_BARE_TAG})|\\u(?P<code>[0-9a-fA-F]{{4}})|\\(?P<escaped>.)|"|[ \t\r\n]+', re.S
)
_NEEDS_ESCAPE = re.compile(
    rf"(?P<tag>{_BARE_TAG})|[\\'\"\0-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]|(?<= ) "
)
_ESCAPES = {"\n": "\\n", "\t": "\\t", "\\": "\\\\", "'": "\\'", '"': '\\"'}
_COLUMN = re.compile(r"(?<![^\s(\"'])_[a-z][a-z0-9]*+\b")  # Such as _id.
_BLOCKS = ("br", "div", "li", "ol", "p", "ul")
_SPACE = " \t\r\n"


def _find_columns(text: str, _: Languages) -> Iterator[Found]:
    if text.count("_") == 1:  # Two may enclose emphasis.
        yield from (copied(text, *found.span()) for found in _COLUMN.finditer(text))


class AndroidText:
    def __init__(self, written: str) -> None:
        self.written = written  # As it stands between the element's tags.
        self._core = written.strip(_SPACE)
        self._is_quoted = False  # At the place that is being read.
        self._bare_tags: set[str] = set()
        is_reference = self._core.startswith(("@", "?"))
        message = with_arguments(Segment.of(() if is_reference else self._parts()))
        self.segment = with_codes(message, ("", ""), [(_find_columns, "_")])
        self.is_format = is_format(self.segment.text)

    def replaced(self, translation: Segment) -> str:
        """With the white space, the quotes and the CDATA section that enclosed the source."""
        parts = with_own_codes(translation, self.segment)
        is_plain = not any(code.is_native for code in self.segment.codes)
        is_literal = is_plain and self._core.startswith("<![CDATA[")
        in_quotes = bool(re.fullmatch(r'"(?:[^"\\]|\\.)*+"', self._core, re.S)) and not any(
            code.role is Role.OPENING for code in self.segment.codes if code.is_native
        )
        spelt = [own if isinstance(own, Code) else self._spelt(own, in_quotes) for own in parts]
        text = "".join(
            own.text if isinstance(own, Code) else own if is_literal else escape(own)
            for own in spelt
        )
        if in_quotes:
            text = f'"{text}"'
        else:
            text = re.sub(r"\A[@?]", r"\\\g<0>", re.sub(r"\A | \Z", r"\\u0020", text))
        if is_literal:
            text = f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>"
        before, _, after = self.written.partition(self._core)
        return before + text + after

    def _parts(self) -> Iterator[Part]:
        opened: list[int] = []
        core = re.sub(r"\A(<!\[CDATA\[)\s+|(?<![\s\\])\s++(\]\]>)\Z", r"\1\2", self._core)
        for piece in _PIECE.finditer(core):
            if piece["text"] or piece["literal"] is not None:
                text = unescape_html(piece["text"]) if piece["text"] else piece["literal"]
                # Two escapes may be the halves of one character.
                read = _SPELLING.sub(self._read, text).encode("utf-16", "surrogatepass")
                yield read.decode("utf-16", "replace")
            elif piece["kept"]:
                role = Role.IN_TURN if holds_argument(piece[0]) else Role.MOVABLE
                yield Code(piece[0], role, is_native=True)
            elif piece["name"] in _BLOCKS:
                yield Code(piece[0], Role.BREAK, is_native=True)
            elif piece["comment"] or piece[0].endswith("/>"):
                yield Code(piece[0], Role.FIXED, is_native=True)
            elif piece["closes"]:
                yield Code(
                    piece[0], Role.CLOSING, pair=opened.pop() if opened else None, is_native=True
                )
            else:
                opened.append(piece.start())
                yield Code(piece[0], Role.OPENING, pair=piece.start(), is_native=True)

    def _read(self, found: re.Match[str]) -> str:
        if found["tag"]:
            self._bare_tags.add(found[0])
            return found[0]
        if found["code"]:
            return chr(int(found["code"], 16))
        if escaped := found["escaped"]:
            return {"n": "\n", "t": "\t"}.get(escaped, escaped)
        if found[0] == '"':
            self._is_quoted = not self._is_quoted
            return ""
        return found[0].replace("\r\n", "\n") if self._is_quoted else " "

    def _spelt(self, prose: str, in_quotes: bool) -> str:
        def escaped(found: re.Match[str]) -> str:
            if found["tag"]:
                is_own = found[0] in self._bare_tags
                return found[0] if is_own else "<" + _NEEDS_ESCAPE.sub(escaped, found[0][1:])
            if in_quotes and found[0] in " '":
                return found[0]
            return _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04X}"

        if self.is_format:
            prose = with_percents_doubled(prose)
        return _NEEDS_ESCAPE.sub(escaped, prose)
