"""Messages with cases: ICU's {n, plural, one {# file} other {# files}}, and Java's choice."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hybrid_mt.text.codes.finder import Found, Languages
from hybrid_mt.text.segment import Role

HEAD = re.compile(r"\{\s*[\w.]+\s*,\s*(plural|selectordinal|select|choice)\s*,")
_LIMIT = r"\s*-?[\d.∞]+\s*[#<≤]"
_SYNTAX = re.compile(rf"{HEAD.pattern}(?:(?<=,){_LIMIT})?|\|{_LIMIT}|[{{}}#]")


class _Brace(NamedTuple):
    kind: str  # Of message; or "case", or "" for a placeholder.
    counts: bool  # Whether # stands for the number here.


def find_choices(text: str, _: Languages) -> Iterator[Found]:
    """All but the text of each case is a break. A message that never ends is left alone."""
    if not HEAD.search(text):
        return
    opened: list[_Brace] = []
    pending: list[Found] = []
    start = 0  # Of the syntax between two cases.
    for found in _SYNTAX.finditer(text):
        within = opened[-1] if opened else _Brace("", False)
        between_cases = within.kind in ("plural", "selectordinal", "select")
        if found[1] and not between_cases:
            opened.append(_Brace(found[1], within.counts or found[1] not in ("select", "choice")))
            start = found.start()
            if found[1] == "choice":
                pending.append(Found(*found.span(), Role.BREAK))
        elif not opened:
            continue
        elif found[0][0] == "{":
            opened.append(_Brace("case", within.counts) if between_cases else _Brace("", False))
            if between_cases:
                pending.append(Found(start, found.end(), Role.BREAK))
        elif found[0] == "}":
            opened.pop()
            if within.kind == "case":
                start = found.start()
            elif within.kind:
                pending.append(
                    Found(start if between_cases else found.start(), found.end(), Role.BREAK)
                )
            if not opened:
                yield from pending
                pending = []
        elif found[0] == "#" and within.kind == "case" and within.counts:
            pending.append(Found(*found.span(), Role.MOVABLE, "%d"))
        elif found[0][0] == "|" and within.kind == "choice":
            pending.append(Found(*found.span(), Role.BREAK))
