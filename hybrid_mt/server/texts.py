"""A request's plain texts, as lines to translate."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from hybrid_mt.corpus.lines import one_line
from hybrid_mt.server import limits
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.weblate import with_placeholders
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.answer import Answer

_LINE = re.compile(r"(\S(?:[^\n-\r\x1c-\x1e\x85\u2028\u2029]*\S)?)")
_ALL = re.compile(r"(?s)(\S(?:.*\S)?)")


class TextLines(NamedTuple):
    segments: list[Segment]
    gaps: list[str]  # The white space before each line, and after the last.

    @classmethod
    def of(cls, text: str, joins_lines: bool = False) -> Self:
        pieces = (_ALL if joins_lines else _LINE).split(text)
        return cls([with_placeholders(as_line(own).text) for own in pieces[1::2]], pieces[::2])

    def translations(self, answers: Sequence[Answer]) -> list[str]:
        """Best first. A line that has run out of alternatives gives its best again."""
        lists = [[own.segment.text for own in answer.result.candidates] for answer in answers]
        return [
            self.joined([own[rank] if rank < len(own) else own[0] for own in lists])
            for rank in range(max(map(len, lists), default=1))
        ]

    def joined(self, lines: Sequence[str]) -> str:
        return "".join(map(str.__add__, self.gaps, [*lines, ""]))


def as_line(text: str) -> Segment:
    return Segment.of([one_line(text.replace("\r\n", "\n"))])


def require_short(segment: Segment) -> None:
    """Nothing can interrupt a segment, so an endless one would hold a thread and delay a stop."""
    if (count := len(segment.prose)) > (most := limits.MOST_CHARACTERS):
        cause = f"a paragraph may have at most {most:,} characters, and one has {count:,}"
        raise Refusal(400, f"{cause}; break it into lines")


def require_few(texts: Sequence[str]) -> None:
    if len(texts) > limits.MOST_TEXTS:
        raise Refusal(400, f"a request may have at most {limits.MOST_TEXTS:,} texts")
    if (count := sum(map(len, texts))) > limits.MOST_CHARACTERS:
        cause = f"a request may have at most {limits.MOST_CHARACTERS:,} characters, not {count:,}"
        raise Refusal(400, f"{cause}; send more as a file")
