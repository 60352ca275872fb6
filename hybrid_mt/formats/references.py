"""HTML's and XML's character references."""

import html
import re

_LONG_NUMBER = re.compile(r"&#([0-9]{9,})")
_ENOUGH_DIGITS = 8  # A number with this many is beyond Unicode already.


def unescape_html(text: str) -> str:
    """As `html.unescape`, which fails on a number with thousands of digits."""
    return html.unescape(_LONG_NUMBER.sub(_shortened, text))


def _shortened(found: re.Match[str]) -> str:
    return f"&#0{found[1].lstrip('0')[:_ENOUGH_DIGITS]}"
