"""Signs that are syntax and no punctuation: operators, separators, and what joins two codes."""

import re
from collections.abc import Iterator

from hybrid_mt.text.codes.finder import Found, Languages
from hybrid_mt.text.segment import STANDING, Role

_SIGN = re.compile(
    rf"(?P<glue>(?<={STANDING})[.:/=@+-](?={STANDING}))"  # %ld.%06ld
    r"|(?<!\S)(?:[<>]=?|-+>|=>|[→←]|&&)(?!\S)|(?<=\w)\|(?=\w)"  # File > Open
)
_KEYWORDS = re.compile(r"(?:[^;&]{1,40};(?! ))+")  # As in a desktop file: text;editor;


def find_signs(text: str, _: Languages) -> Iterator[Found]:
    if text.count(";") > 1 and _KEYWORDS.fullmatch(text):
        yield from (Found(*found.span(), Role.BREAK) for found in re.finditer(";", text))
        return
    for found in _SIGN.finditer(text):
        yield Found(*found.span(), Role.MOVABLE if found["glue"] else Role.FIXED, found[0][-2:])
