"""A segment with inline codes, as one line of plain text."""

import re
from collections.abc import Iterable, Iterator

from hybrid_mt.corpus.lines import one_line
from hybrid_mt.corpus.unit import Unit, is_usual
from hybrid_mt.formats.inline import Inline, Text, codes_of

PLACEHOLDER = "{}"  # What a model reads for a code that is no half of a pair.

_STANDING_ALONE = ("ph", "x", "sub")  # Such as a line break or a variable: they part words.
_CODE, _GAP = "\0", "\1"
_AROUND_CODES = re.compile("[ \0\1]*[\0\1][ \0\1]*")
_WRAPPING = re.compile(r"[ \t]*\n[ \t\n]*")


def as_pairs(units: Iterable[Unit], with_placeholders: bool) -> Iterator[tuple[str, str]]:
    for unit in filter(is_usual, units):
        if unit.format == "po":
            yield one_line(str(unit.source)), one_line(str(unit.target))
            continue
        # A placeholder on one side alone would be learnt as the translation of a word.
        shows = with_placeholders and _placeholders(unit.source) == _placeholders(unit.target)
        yield as_line(unit.source, shows), as_line(unit.target, shows)


def as_line(text: Text, with_placeholders: bool = False) -> str:
    """Pairs of codes are left out, and so are the others unless `with_placeholders`."""
    if not isinstance(text, str):
        text = "".join(p if isinstance(p, str) else _shown(p, with_placeholders) for p in text)
    if "\n" in text:
        text = _WRAPPING.sub(_GAP + " ", text)
    if _CODE in text or _GAP in text:
        text = _AROUND_CODES.sub(_closed_up, text)
    return one_line(text)


def _placeholders(text: Text) -> int:
    return sum(code.pair is None for code in codes_of(text))


def _shown(code: Inline, with_placeholders: bool) -> str:
    if with_placeholders:
        return PLACEHOLDER if code.pair is None else _CODE
    edge = _GAP if code.name in _STANDING_ALONE else _CODE
    return edge + code.words + edge


def _closed_up(codes: re.Match[str]) -> str:
    before, after = codes.string[: codes.start()][-1:], codes.string[codes.end() :][:1]
    parts_words = _GAP in codes[0] and not before.isspace() and after.isalnum()
    return " " if before and after and (" " in codes[0] or parts_words) else ""
