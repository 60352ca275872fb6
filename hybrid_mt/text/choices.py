"""ICU's plural and select messages, such as {n, plural, one {# file} other {# files}}."""

import re

_HEAD = re.compile(r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,")
_PIECE = re.compile(r"\s+|[^\s{}#]+|.")


def split_choices(line: str) -> list[str]:
    """Text at even positions, and between it the message's syntax with the spaces around that."""
    if not _HEAD.search(line):
        return [line]
    parts = [""]
    opened: list[str] = []  # What each unclosed brace began: choices, a case or a placeholder.
    for piece in _PIECE.finditer(line):
        within = opened[-1] if opened else ""
        if piece[0] == "{":
            inner = "choices" if _HEAD.match(line, piece.start()) else "placeholder"
            opened.append(within := "case" if within == "choices" else inner)
        elif piece[0] == "}" and opened:
            opened.pop()
        is_syntax = within == "choices" or (within == "case" and piece[0] in "{}#")
        if is_syntax and len(parts) % 2:
            text = parts[-1].rstrip()
            parts[-1:] = text, parts[-1][len(text) :]
        elif not is_syntax and len(parts) % 2 == 0 and not piece[0].isspace():
            parts.append("")
        parts[-1] += piece[0]
    return parts if len(parts) % 2 else [*parts, ""]
