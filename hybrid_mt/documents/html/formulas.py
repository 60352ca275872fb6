"""Telling the dollars around a formula from those of prices."""

import re

_PLAIN = r"(?=[^$\\^_={}+<>]*+\$)"  # Up to the next dollar, there is no sign of TeX.
_WORD = r"[^\W\d_]{2,}+"
_WORDS = rf"{_PLAIN}[^$]*?\b{_WORD},?\s++{_WORD}"

DISPLAYED = rf"(?<!\$)\$\$(?!{_WORDS})[^$]++\$\$(?!\$)"

_INSIDE = r"(?:\\.|[^$\\\n]|\n(?![ \t\r]*+\n))++"
_AMOUNT_AND_WORD = rf"{_PLAIN}\d[^$]*?(?:\s{_WORD}|[\u3000-\u9fff])"
# Pandoc's rule: no space inside either dollar, and no digit after the second.
_INLINE = rf"(?!(?<=\d)\${_PLAIN})\$(?!\s|{_AMOUNT_AND_WORD}){_INSIDE}(?<!\s)\$(?!\d)"
# Formulas are passed over, so that their closing dollars open nothing.
_DOLLARS = re.compile(
    rf"\\.|{DISPLAYED}|{_INLINE}|(?P<price>\${{3,}}+|\$\$(?={_WORDS}))|\$\$"
    rf"|(?P<amount>\$(?=\S)(?={_INSIDE}(?<!\s)\$))",
    re.S,
)


def without_prices(markdown: str) -> str:
    """As long as the text, with another sign for each dollar that would open a false formula."""
    return _DOLLARS.sub(lambda own: "%" * len(own[0]) if own.lastgroup else own[0], markdown)
