"""Whether a translator's text can go into the file as it is."""

import re
from collections import Counter

from hybrid_mt.documents.review import Origin, Review
from hybrid_mt.server.editor.layout import Layout, Source
from hybrid_mt.server.editor.tags import Parts, joined, prose_of
from hybrid_mt.server.refusal import Refusal

_UNWRITABLE = re.compile("[\0-\x08\n-\x1f\x85\u2028\u2029\ufdd0-\ufdef\ufffe\uffff]")
_PLACEHOLDER = re.compile(r"[%${}|~][^\s%${}|~]*")
_PROBE = "zqxjprobe"


def require_writable(layout: Layout, source: Source, parts: Parts) -> None:
    """Even unfinished text must pass this."""
    if any(isinstance(own, int) and not 0 <= own < len(source.tags.codes) for own in parts):
        raise Refusal(400, "the text has a tag that its source lacks")
    allowed = source.segment.text + prose_of(source.earlier or []) + "\n" * layout.has_entries
    for character in _UNWRITABLE.findall(prose_of(parts)):
        if character not in allowed:
            name = "a line break" if character == "\n" else f"the character U+{ord(character):04X}"
            raise Refusal(400, f"this segment cannot hold {name}")


def require_finished(layout: Layout, place: int, parts: Parts) -> None:
    source = layout.sources[place]
    given, written = prose_of(source.tags.source), prose_of(parts)
    if not written.strip() and given.strip():
        raise Refusal(400, "the translation is empty")
    if fault := source.tags.fault(parts):
        raise Refusal(400, fault)
    differs = Counter(_PLACEHOLDER.findall(given)) != Counter(_PLACEHOLDER.findall(written))
    if layout.has_entries and differs and not _is_written(layout, place, parts):
        raise Refusal(400, "its placeholders are not the source's, which would break the program")


def _is_written(layout: Layout, place: int, parts: Parts) -> bool:
    """Only a kind's own writer knows its rules, so this tries it, with a word to look for."""
    review = Review(Origin.CONFIRMED, 1.0)
    translations = [(own.tags.source, review) for own in layout.sources]
    translations[place] = joined([f"{_PROBE} ", *parts]), review
    # UTF-16 has a zero beside each of these letters.
    return _PROBE.encode() in layout.written(translations).replace(b"\0", b"")
