"""A text as a YAML scalar: in the style of the one that it replaces, or else in double quotes."""

import json
import re
from typing import NamedTuple, Self

import yaml

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
UNPRINTABLE = yaml.reader.Reader.NON_PRINTABLE

_NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
LINE_END = re.compile(r"\r\n|\r|\n")
# What a plain scalar cannot hold, or what some reader would take for a symbol or a number.
_NOT_PLAIN = re.compile(
    r"""\A[-?:,\[\]{}#&*!|>'"%@`\s]|[:\s]\Z|: | #|[\t\n]|\A(?:[ynYN]|[\d.+].*)\Z"""
)
_NOT_IN_FLOW = re.compile(r"[,\[\]{}:?]")
_BETWEEN_FOLDED_LINES = re.compile(r"^([^ \t\n].*\n)(?=\n*[^ \t\n])", re.M)
_LEAST_WIDTH = 60


class Style(NamedTuple):
    sign: str  # Empty for a plain scalar.
    is_in_flow: bool = False
    # The rest are a block's. Its text is replaced without the white space around it.
    head: str = ""  # All before the first character.
    new_line: str = ""  # With the indent.
    width: int = 0
    edges: tuple[str, str] = ("", "")

    @classmethod
    def of_block(cls, written: str, value: str, line_end: str) -> Self:
        header, *lines = LINE_END.split(written)
        body = written[len(header) :].lstrip()
        before, _, after = value.partition(value.strip())
        first = next(line for line in lines if line.strip())
        indent = len(first) - len(first.lstrip()) - len(before.rpartition("\n")[2])
        width = max(_LEAST_WIDTH, max(map(len, lines)) - indent)
        head = written[: len(written) - len(body)]
        return cls(written[0], False, head, line_end + " " * indent, width, (before, after))


def as_scalar(style: Style, text: str) -> str:
    if not _NEEDS_ESCAPE.search(text):
        if style.head and text and text == text.strip() and not style.edges[0].strip("\n"):
            return _as_block(style, text)
        if style.sign == "'" and "\n" not in text:
            return "'" + text.replace("'", "''") + "'"
        if not style.sign and _may_be_plain(text, style.is_in_flow):
            return text
    quoted = json.dumps(text.join(style.edges), ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04X}", quoted)


def _may_be_plain(text: str, is_in_flow: bool) -> bool:
    if _NOT_PLAIN.search(text) or (is_in_flow and _NOT_IN_FLOW.search(text)):
        return False
    tag: str = yaml.resolver.Resolver().resolve(yaml.ScalarNode, text, (True, False))
    return tag.endswith(":str")


def _as_block(style: Style, text: str) -> str:
    if style.sign == ">":
        # A single line break between two lines that are not indented is read as a space.
        text = _BETWEEN_FOLDED_LINES.sub("\\1\n", text)
        text = "\n".join(_folded(line, style.width) for line in text.split("\n"))
    line_end = style.new_line.rstrip(" ")
    first, *rest = text.split("\n")
    return style.head + first + "".join(style.new_line + own if own else line_end for own in rest)


def _folded(line: str, width: int) -> str:
    if line[:1] in " \t":
        return line
    lines, start = [], 0
    gaps = [gap.start() for gap in re.finditer(r"(?<=\S) (?=\S)", line)]
    for gap, after in zip(gaps, [*gaps[1:], len(line)], strict=False):
        if after - start > width:
            lines.append(line[start:gap])
            start = gap + 1
    return "\n".join([*lines, line[start:]])
