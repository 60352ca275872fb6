"""What Weblate needs beyond the two protocols."""

import re

from hybrid_mt.text.segment import Code, Role, Segment

CHECK_NOTICE = "this server does not translate en into de; the empty text is for Weblate's check"

_PLACEHOLDER = re.compile(r"(\[X\d+X\])")


def is_settings_check(texts: object, source: str, target: str) -> bool:
    """Weblate saves its settings only if this request succeeds. It takes an empty text."""
    return (texts, source, target) == (["test"], "en", "de")


def with_placeholders(line: str) -> Segment:
    """Each may stand for %s, or for half of a pair of tags, so they keep their order."""
    if "[X" not in line:
        return Segment((line,))
    pieces = enumerate(_PLACEHOLDER.split(line))
    return Segment.of(Code(own, Role.IN_TURN) if at % 2 else own for at, own in pieces)
