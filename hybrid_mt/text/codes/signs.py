"""Signs that are syntax and no punctuation: operators, separators, and what joins two codes."""

import re
from collections.abc import Iterator

from hybrid_mt.text.codes.finder import Found, Languages
from hybrid_mt.text.segment import STANDING, Role

_RAISED = "⁰¹²³⁴-⁹⁺⁻₀-₉"
_SIGN = re.compile(
    rf"(?P<raised>(?:\b[A-Za-z]{{1,3}})?[{_RAISED}][A-Z{_RAISED}]*)"  # CO₂, or the ⁶ of 10⁶
    rf"|(?P<late>(?<={STANDING})%[sd]\b)"  # The tokenizer would take 5%s for a percentage.
    rf"|(?P<glue>(?<={STANDING})[.:/=@+-](?={STANDING}))"  # %ld.%06ld
    r"|(?<!\S)(?:[<>]=?|-+>|=>|[→←]|&&)(?!\S)|(?<=\w)\|(?=\w)"  # File > Open
)
_KEYWORDS = re.compile(r"(?:[^;&]{1,40};(?! ))+")  # As in a desktop file: text;editor;


def find_signs(text: str, _: Languages) -> Iterator[Found]:
    if text.count(";") > 1 and _KEYWORDS.fullmatch(text):
        yield from (Found(*found.span(), Role.BREAK) for found in re.finditer(";", text))
        return
    for found in _SIGN.finditer(text):
        if found["raised"] or found["late"]:
            yield Found(*found.span(), Role.IN_TURN if found["late"] else Role.MOVABLE)
        else:
            yield Found(*found.span(), Role.MOVABLE if found["glue"] else Role.FIXED, found[0][-2:])
