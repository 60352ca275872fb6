"""Names that belong to a computer: paths, files, options, identifiers and handles."""

import re
from collections.abc import Iterator

from hybrid_mt.text.codes.finder import Found, Languages, copied
from hybrid_mt.text.segment import BREAKS, OPENS, STANDING, Role

_WORD = rf"\w{STANDING}"
_NAME = re.compile(
    rf"(?<![\w\\])(?:[A-Za-z]:|\\)(?:\\[\w.$-]*[\w$])+"  # C:\Users
    rf"|(?<![^\s\"'(«“‘`{OPENS}{BREAKS}])"
    rf"(?:~|\.\.?|/[{_WORD}.-]+)(?:/[{_WORD}.-]*[{_WORD}])+/?"  # /etc/hosts
    r"|(?<![\w.*/-])(?:"
    r"(?:[A-Za-z0-9][\w-]*+/)*+[A-Za-z0-9][\w-]++(?:\.[A-Za-z][\w-]++(?=\.[a-z]))*+"
    r"\.(?:[a-z][a-z0-9]+(?:_[a-z0-9]+)*|[ch])\b(?:\(\))?"  # docs/help.md, example.org
    r"|\*?\.[a-z]{2}[a-z0-9]*\b"  # *.txt
    r"|[A-Za-z][A-Za-z0-9]++(?:_[A-Za-z0-9]++)++(?:\(\))?(?!\w)"  # file_name
    r"|__(?:all|call|doc|file|init|main|name)__|[A-Za-z_]\w*+\(\)"
    rf"|--[a-z][\w-]*+|(?<![^\s(\[|,\"'{OPENS}{BREAKS}])-[A-Za-z](?![\w-])"  # --force, -f
    r"|[\w-]++=(?:\"[^\"\s]*\"|'[^'\s]*')"  # color="red"
    r"|@[^\W\d](?:[\w.-]*\w)?|(?<!&)#[^\W\d_]\w*"  # @jo, #music
    r"|(?<!:):[a-z+][\w+-]*:(?![\w:])"  # :fire:
    r"|[A-Z]++&[A-Z]++\b"  # AT&T
    r"|[A-Z]++-?\d[A-Z\d]*+(?:[.-]\d[A-Z\d]*+)*+(?!\w|-\w)"  # H1N1, COVID-19
    r"|(?<!\|)\|[A-Za-z][\w-]*+\|(?![\w|])"
    r"|\[(?:\^\w+\]|(?:\d+|#\w*)\]_)"  # |release|, [^note], [1]_
    r")"
    r"|(?P<escape>\\[nt])"
)
_MAY_HOLD_NAME = re.compile(r"[\\/_@#&|=\[]|\.\w|\(\)|-[-A-Za-z]\b|--|:[a-z+]|[A-Z]-?\d")
_ARGUMENT = r"(?:<[\w-]+>|\[[^\[\]]+\]|--?[a-z][\w-]*)(?:\.\.\.)?"
_COMMAND = re.compile(
    rf"(?:^|(?<=[Uu]sage: )|(?<=^\$ ))[a-z][\w.-]*(?: [a-z][\w-]*)?(?: {_ARGUMENT}){{2,}}$", re.M
)


def find_names(text: str, _: Languages) -> Iterator[Found]:
    if _MAY_HOLD_NAME.search(text):
        for found in _NAME.finditer(text):
            yield copied(text, *found.span(), Role.BREAK if found["escape"] else Role.MOVABLE)


def find_commands(text: str, _: Languages) -> Iterator[Found]:
    """A usage line, such as `cp <source> <dest>`."""
    return (copied(text, *found.span(), Role.FIXED) for found in _COMMAND.finditer(text))
