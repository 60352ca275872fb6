"""What marks a run as one that stays: a style for code, a typewriter font, or no proofing."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum
from functools import lru_cache

from hybrid_mt.documents.office.package import Package

_TYPEWRITER = re.compile(
    r"\bmono(?:space)?\b|courier|consolas|menlo|monaco|\bcode\b|console|typewriter", re.I
)
_STYLE = re.compile(
    r"^(?:(?:source|inline|html|program) ?)?code(?: ?(?:block|char|listing|sample|text))*\d*$"
    r"|verbatim|preformatted|^source text$|^teletype$|^macro(?: text)?$|^tw4win(?:ex|in)ternal$"
    r"|^html (?:keyboard|sample|typewriter|variable)$|(?:do ?not|no) ?translat",
    re.I,
)
_USUAL_SHARE = 0.9


class Mark(Enum):
    STYLE = "a style for code, or for text that is not to be translated"
    TYPEWRITER = "a typewriter font"
    UNPROOFED = "the mark not to check spelling"


Marks = frozenset[Mark]


@lru_cache(maxsize=1024)
def marks_of(font: str = "", style: str = "", is_unproofed: bool = False) -> Marks:
    found = {
        Mark.STYLE: _STYLE.search(re.sub("[-_]", " ", style)),
        Mark.TYPEWRITER: _TYPEWRITER.search(font),
        Mark.UNPROOFED: is_unproofed,
    }
    return frozenset(mark for mark, is_there in found.items() if is_there)


def telling_marks(package: Package, runs: Iterable[tuple[Marks, str]]) -> Marks:
    """A font or a setting that nearly all the text has sets nothing apart, as in a screenplay."""
    words, total = Counter[Mark](), 0
    for marks, text in runs:
        total += (length := len(text.split()))
        words.update(dict.fromkeys(marks, length))
    telling = [own for own in Mark if own is Mark.STYLE or words[own] <= _USUAL_SHARE * total]
    for mark in telling:
        if words[mark]:
            package.notices.append(
                f"words that stay because they have {mark.value}: {words[mark]:,}"
            )
    return frozenset(telling)
