"""Keeping a memory's markup out of a file that did not have it."""

from collections import Counter

from hybrid_mt.text.segment import PAIRED, Code, Part, Segment


def with_own_codes(translation: Segment, source: Segment) -> list[Part]:
    """The translation's parts, in which only the file's own markup is still a code.

    If its native codes are not the source's, it loses its pairs and the codes that are foreign.
    """
    own, given = (Counter(c for c in s.codes if c.is_native) for s in (source, translation))
    texts = Counter(code.text for code in own.elements())
    is_whole = texts == Counter(code.text for code in given.elements())
    alone = {code.text for code in own if code.role not in PAIRED}
    by_text = {code.text: code for code in own}  # The pipeline may have changed their roles.

    def kept(code: Code) -> Part:
        if not code.is_native:
            return code.text
        return by_text[code.text] if is_whole or code.text in alone else ""

    return list(Segment.of(p if isinstance(p, str) else kept(p) for p in translation.parts).parts)
