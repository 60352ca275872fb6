"""Tokens without their paired tags, which the search never sees in a sentence."""

import re

_CLOSING = re.compile(r"(?<!\S)&lt;/([\w:.-]+)&gt;(?!\S)")
_TAG = re.compile(r"&lt;/?([\w:.-]+)(?:&#\d+;\S*)?&gt;")


def without_paired_tags(tokens: str) -> str:
    """A line of nothing but tags stays as it is."""
    if "&lt;/" not in tokens:
        return tokens
    names = set(_CLOSING.findall(tokens))
    words = (
        own for own in tokens.split() if not ((tag := _TAG.fullmatch(own)) and tag[1] in names)
    )
    return " ".join(words) or tokens
