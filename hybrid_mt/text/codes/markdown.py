"""The inline markup of Markdown and reStructuredText."""

import re
from collections.abc import Iterator

from hybrid_mt.text.codes.finder import Found, Languages, copied, pair
from hybrid_mt.text.scripts import is_in_spaced_word
from hybrid_mt.text.segment import STANDING, Role

_LITERAL = re.compile(
    r"(?<![`\\])(?:"
    r"`(?P<title>[^`<>]{0,500}[^`<>\s])\s+<[^`<>]{1,2000}>`__?"  # A link: `title <address>`_
    r"|(?P<role>(?<!\w):[\w.+:-]{1,40}:)?(?P<ticks>`{1,10})(?!`)(?s:.{1,2000}?)(?<!`)(?P=ticks)"
    # A word after it shows that the tick opens another quotation, as in `a' and `b'.
    r"(?:__?(?!\w)|(?(role)|(?=s\b|[^`\w]|[\u0e00-\U0003ffff]|\Z)))"
    r")"
)
_BRACKET = re.compile(
    r"(?<!\\)(?:[!^]?\[|\]"
    r"(?P<target>\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)|\[[\w .-]{0,80}\])?)"
)
# A link's definition, and a directive whose argument is no prose.
_DEFINITION = re.compile(
    r"^ *(?:\[[^\[\]^]+\]: +\S*[/.#]\S+(?: +\".*\")?|\.\. (?:_.+: \S+|(?:code(?:-block)?|highlight"
    r"|image|figure|include|literalinclude|math|module|function|class|method|version\w+):: .*))$",
    re.M,
)
_DELIMITER = re.compile(r"\\[*_`~]|\*+|_+|~~+|`+")


def find_definitions(text: str, _: Languages) -> Iterator[Found]:
    if "]: " in text or ".. " in text:
        yield from (Found(*found.span(), Role.BREAK) for found in _DEFINITION.finditer(text))


def find_literals(text: str, _: Languages) -> Iterator[Found]:
    """Code in backticks, and Sphinx's roles."""
    for found in _LITERAL.finditer(text):
        if found["title"]:
            start, end = found.span("title")
            yield from pair((found.start(), start), (end, found.end()), text)
        else:
            yield copied(text, *found.span())


def find_links(text: str, _: Languages) -> Iterator[Found]:
    """[text](target), images, and Apple's ^[text](inflect: true)."""
    opened: list[re.Match[str]] = []
    for found in _BRACKET.finditer(text):
        if found[0][0] != "]":
            opened.append(found)
        elif opened:
            opening = opened.pop()
            if found["target"]:
                yield from pair(opening.span(), found.span(), text)


def find_emphasis(text: str, _: Languages) -> Iterator[Found]:
    opened: dict[str, list[re.Match[str]]] = {}
    for found in _DELIMITER.finditer(text):
        before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
        may_touch = found[0] == "**"  # Bold may cover part of a word.
        same = opened.setdefault(found[0], [])
        if found[0][0] == "\\":
            yield Found(*found.span(), Role.MOVABLE)
        elif same and before.strip() and (may_touch or not is_in_spaced_word(after)):
            yield from pair(same.pop().span(), found.span(), text)
        elif found[0][0] == "`":
            if found[0] != "`" or "'" not in text[found.end() : found.end() + 200]:
                yield Found(*found.span(), Role.STRAY)
        elif after.strip() and (may_touch or not (is_in_spaced_word(before) or before == STANDING)):
            same.append(found)
        else:
            yield _lone(found, len(found[0]) > 1 and before not in " \"'(")
    for waiting in opened.values():
        for found in waiting:
            yield _lone(found, text[found.end()].isalnum() and found[0] != "_")


def _lone(found: re.Match[str], is_stray: bool) -> Found:
    look = found[0] if len(found[0]) == 1 else ""
    return Found(*found.span(), Role.STRAY if is_stray else Role.FIXED, look)
