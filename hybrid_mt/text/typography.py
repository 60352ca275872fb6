"""A target language's own punctuation, and the spaces around its words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from hybrid_mt.text.quotes import is_quote
from hybrid_mt.text.scripts import (
    CHINESE,
    JAPANESE,
    KANA,
    PHRASED,
    WIDE,
    has_unspaced,
    has_wide,
    is_wide,
)
from hybrid_mt.text.segment import PAIRED, Code, Part, Role, Segment
from hybrid_mt.text.segmenting import SPACE

_WIDE_FORMS = dict(zip(".,:;?!()", "。，：；？！（）", strict=True))
_WIDE_MARKS = frozenset("。、，：；？！（）「」『』【】《》・")
_NARROW_BRACKETS = dict(zip("（）【】《》「」『』", "()[]“”“”‘’", strict=True))
_NARROW_STOPS = {"。": ".", "、": ","}
_FOREIGN_MARK = re.compile(f"[{SPACE}。、（）【】《》「」]")
_WORDLIKE = (Role.MOVABLE, Role.IN_TURN, Role.NUMBER)
_LEAST_EVIDENCE = 5


@dataclass(frozen=True)
class Typography:
    # What each ASCII mark becomes. It has some only for Chinese and Japanese.
    marks: dict[str, str] = field(default_factory=dict)
    spaces_latin: bool = False  # A space parts their words from Latin ones and from numbers.

    @classmethod
    def of(cls, language: str) -> Self:
        """Takes a base code."""
        if language in JAPANESE:
            return cls(_WIDE_FORMS | {",": "、"})
        return cls(dict(_WIDE_FORMS)) if language in CHINESE else cls()

    @classmethod
    def learnt(cls, language: str, lines: Sequence[str]) -> Self:
        """As most of this raw text has it, where it has enough to tell."""
        if 2 * sum(map(has_wide, lines)) <= len(lines) and not cls.of(language).marks:
            return cls()
        text = "\n".join(lines)
        has_kana = 2 * sum(map(bool, map(re.compile(f"[{KANA}]").search, lines))) > len(lines)
        usual = cls.of(language).marks or cls.of("ja" if has_kana else "zh").marks
        # The brackets of an accelerator are always ASCII.
        seen = Counter(re.findall(f"(?<=[{WIDE}]) ?([^\\w\\s])(?![_&])", text))
        marks = {own: wide for own, wide in usual.items() if not _leads(seen[own], seen[wide])}
        if _leads(seen["，"], seen[usual[","]]):
            marks[","] = "，"
        marks |= {".": "。", ")": "）"}
        if "(" not in marks:
            del marks[")"]
        gaps = Counter(re.findall(f"[{WIDE}]( ?)[A-Za-z]", text))
        is_segmented = 4 * len(re.findall(f"[{WIDE}] (?=[{WIDE}])", text)) > 2 * len(lines)
        return cls(marks, _leads(gaps[" "], gaps[""]) and not is_segmented)

    @property
    def is_wide(self) -> bool:
        return bool(self.marks)

    def applied(self, sentence: Segment) -> Segment:
        if sentence.text.isascii():
            return sentence
        if self.is_wide and has_wide(sentence.text):
            cells = [own for part in sentence.parts for own in _cells(part)]
            return Segment.of(self._spaced(self._with_marks(cells)))
        if self.is_wide or not _FOREIGN_MARK.search(sentence.text):
            return sentence
        return _with_narrow_marks(sentence)

    def with_gaps(self, pieces: list[Segment]) -> list[Segment]:
        """Takes a passage that was cut up, with what stood between its pieces at odd positions."""
        if len(pieces) == 1 or not (self.is_wide or any(has_unspaced(p.text) for p in pieces)):
            return pieces
        return [
            self._between(own, bool(pieces[at + 1].parts)) if at % 2 else own
            for at, own in enumerate(pieces)
        ]

    def _between(self, gap: Segment, goes_on: bool) -> Segment:
        if gap.parts in ((), (" ",), ("\u3000",)):
            return Segment(() if self.is_wide else (" ",))
        if self.is_wide:
            return gap
        space = " " * (goes_on and gap.text.endswith(tuple("」』）】》")))
        return Segment.of([*map(_narrow_bracket, gap.parts), space])

    def _with_marks(self, cells: list[Part]) -> list[Part]:
        visible = [at for at, own in enumerate(cells) if not _is_hidden(own)]
        text = "".join(_edges(cells[at])[0] for at in visible)
        for place, at in enumerate(visible):
            cell, mark = cells[at], text[place]
            if mark in "（）" and mark not in self.marks.values():
                cells[at] = _written_as(cell, _NARROW_BRACKETS[mark])
            elif mark in self.marks and (mark in "()" or _is_punctuation(text, place)):
                cells[at] = _written_as(cell, self.marks[mark])
        return cells

    def _spaced(self, cells: list[Part]) -> Iterator[Part]:
        last, waiting = "", list[Part]()
        for cell in cells:
            if cell == " " or _is_hidden(cell):
                waiting.append(cell)
                continue
            first, next_last = _edges(cell)
            gap = self._gap(last, first) if last else None
            if gap == "":
                waiting = [own for own in waiting if own != " "]
            elif gap and " " not in waiting:
                opening = (at for at, own in enumerate(waiting) if _opens(own))
                waiting.insert(next(opening, len(waiting)), gap)
            yield from (*waiting, cell)
            last, waiting = next_last, []
        yield from waiting

    def _gap(self, last: str, first: str) -> str | None:
        """None leaves it as it is."""
        if last in _WIDE_MARKS or first in _WIDE_MARKS or (is_wide(last) and is_wide(first)):
            return ""
        if not (is_wide(last) or is_wide(first)):
            return None
        if first == "(" or last == ")" or first in "…“”" or last in "“”":
            return ""
        return " " * self.spaces_latin if last.isalnum() and first.isalnum() else None


def _leads(count: int, other: int) -> bool:
    return count > other and count >= _LEAST_EVIDENCE


def _cells(part: Part) -> Sequence[Part]:
    return part if isinstance(part, str) else [part]


def _is_hidden(cell: Part) -> bool:
    return isinstance(cell, Code) and cell.role in PAIRED and not cell.look


def _opens(cell: Part) -> bool:
    return isinstance(cell, Code) and cell.role is Role.OPENING


def _edges(cell: Part) -> tuple[str, str]:
    """The first and the last character that it shows. Most codes show as a Latin word."""
    if isinstance(cell, str):
        return cell, cell
    if is_quote(cell):
        return "「", "「"
    if cell.role not in _WORDLIKE:
        return (cell.text, cell.text) if len(cell.text) == 1 else ("|", "|")
    first, last = (own if is_wide(own) else "x" for own in (cell.text[:1], cell.text[-1:]))
    return first, last


def _written_as(cell: Part, mark: str) -> Part:
    return mark if isinstance(cell, str) else replace(cell, text=mark)


def _is_punctuation(text: str, at: int) -> bool:
    """It is not in a name, a time or a row of dots, and is not the dot of an abbreviation."""
    before, mark, after = text[at - 1 : at], text[at], text[at + 1 : at + 2]
    if mark in (before, after) or (after.isascii() and after.isalnum() and not is_wide(before)):
        return False
    if mark == ".":
        return not (after.isascii() and after.isalnum()) and (
            not after or not before.isalnum() or is_wide(before)
        )
    return bool(before)


def _with_narrow_marks(sentence: Segment) -> Segment:
    """A Chinese or Japanese source leaves its marks. A Thai system has a token for a space."""
    parts: list[Part] = []
    is_phrased = re.search(f"[{PHRASED}]", sentence.prose)
    for part in sentence.parts:
        if isinstance(part, str):
            part = re.sub(f" ?(?:{SPACE} ?)+", " ", part) if is_phrased else part
            parts.append(re.sub(" ?([。、]) ?", lambda own: f"{_NARROW_STOPS[own[1]]} ", part))
        else:
            parts.append(part if is_quote(part) else _narrow_bracket(part))
    if isinstance(parts[0], str):
        parts[0] = parts[0].lstrip(" ")
    if isinstance(parts[-1], str):
        parts[-1] = parts[-1].rstrip(" ")
    return Segment.of(parts)


def _narrow_bracket(part: Part) -> Part:
    narrow = None if isinstance(part, str) else _NARROW_BRACKETS.get(part.text)
    return _written_as(part, narrow) if narrow else part
