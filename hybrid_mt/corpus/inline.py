"""The words of a TMX or XLIFF segment, without the native codes in it."""

import re
from collections.abc import Iterator

from hybrid_mt.corpus.lines import one_line
from hybrid_mt.formats.xml import Element, name_of

# Their text is code from the original file.
NATIVE = ("bpt", "ept", "it", "ph", "ut")

_STANDING_ALONE = ("ph", "x", "sub")  # Such as a line break or a variable: they part words.
_CODE, _GAP = "\0", "\1"  # XML cannot hold either.
_AROUND_CODES = re.compile("[ \0\1]*[\0\1][ \0\1]*")
_WRAPPING = re.compile(r"[ \t]*\n[ \t\n]*")


def segment_text(segment: Element) -> str:
    text = "".join(_parts(segment, native=False)) if len(segment) else segment.text or ""
    if "\n" in text:
        text = _WRAPPING.sub(_GAP + " ", text)
    return one_line(_AROUND_CODES.sub(_closed_up, text))


def _closed_up(codes: re.Match[str]) -> str:
    before, after = codes.string[: codes.start()][-1:], codes.string[codes.end() :][:1]
    parts_words = _GAP in codes[0] and not before.isspace() and after.isalnum()
    return " " if before and after and (" " in codes[0] or parts_words) else ""


def _parts(element: Element, native: bool) -> Iterator[str]:
    if not native:
        yield element.text or ""
    for child in element:
        if isinstance(child.tag, str):  # Not a comment.
            name = name_of(child)
            edge = _GAP if name in _STANDING_ALONE else _CODE
            yield edge
            yield from _parts(child, name in NATIVE or (native and name != "sub"))
            yield edge
        if not native:
            yield child.tail or ""
