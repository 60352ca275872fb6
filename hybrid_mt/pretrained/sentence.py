"""A segment as the plain text that a pretrained model reads, and its output as a segment again.

The model knows nothing of codes. It usually copies them, so they are looked for in what it wrote.
"""

import re
import unicodedata
from itertools import count

from hybrid_mt.text.capitals import is_all_capitals, lower
from hybrid_mt.text.codes.marks import DOUBLE_QUOTES
from hybrid_mt.text.own_marks import with_source_marks
from hybrid_mt.text.quotes import Quotes
from hybrid_mt.text.segment import MASK, PAIRED, STANDING, Code, Part, Role, Segment

_WORDLIKE = (Role.MOVABLE, Role.IN_TURN)
_LONGEST_SHOWN = 80  # In characters.
_NUMBER = re.compile(r"(?P<before>\D*)(?P<digits>\d(?:.*\d)?)(?P<after>\D*)")


class Sentence:
    """With `is_simplified`, the codes give a model less to get wrong.

    Markup at the two ends is left out, other tags become square brackets, and codes that stand for
    words become short names.
    """

    def __init__(self, segment: Segment, language: str, is_simplified: bool = False) -> None:
        self._start, parts, self._end = (
            _peeled(segment) if is_simplified else ((), segment.parts, ())
        )
        self._marks = Segment(tuple(own for own in parts if _is_mark(own)))
        self._shown: list[tuple[Code, str]] = []
        shouts, text = is_all_capitals(segment.prose), segment.text
        names = (name for number in count(1) if (name := f"X{number}") not in text)
        self.text = ""
        for part in parts:
            if isinstance(part, str):  # Models have seen few words in capitals.
                self.text += lower(part, language) if shouts else part
            elif _is_mark(part):
                self.text += part.look
            else:
                shown = _as_text(part, is_simplified) or next(names)
                self._shown.append((part, shown))
                self.text += shown
        # The longest are sought first, so that 5 is not found in 5.25, or in a name.
        self._shown.sort(key=lambda own: (own[0].role is Role.NUMBER, -len(own[1])))

    def read(self, translation: str) -> tuple[Segment, Quotes] | None:
        """None if a code is lost. The pipeline checks their order, and that none is made up."""
        text = MASK.sub("", translation)
        codes: list[Code] = []
        for code, shown in self._shown:
            searches = (re.search(pattern, text) for pattern in _patterns(code, shown))
            if not (found := next(filter(None, searches), None)):
                return None
            codes.insert(text.count(STANDING, 0, found.start()), code)
            text = text[: found.start()] + STANDING + text[found.end() :]
        if not (marked := with_source_marks(Segment.unmasked(text, iter(codes)), self._marks)):
            return None
        return Segment.of([*self._start, *marked[0].parts, *self._end]), marked[1]


def _is_mark(part: Part) -> bool:
    return isinstance(part, Code) and part.role in PAIRED and bool(part.look)


def _as_text(code: Code, is_simplified: bool) -> str:
    """Nothing, if it needs a name."""
    if code.is_sample:
        return code.look
    if code.role is Role.NUMBER:
        return code.text
    if code.look and code.role not in _WORDLIKE:
        return code.look
    is_readable = 0 < len(code.text.strip()) <= _LONGEST_SHOWN and code.text.isprintable()
    if is_readable and not is_simplified and not code.is_native:
        return code.text.strip()
    return {Role.OPENING: "[", Role.CLOSING: "]"}.get(code.role, "")


def _patterns(code: Code, shown: str) -> list[str]:
    """How a model may have written a code, the surest way first."""
    if (code.role is Role.NUMBER or code.is_sample) and (number := _NUMBER.fullmatch(shown)):
        return [_number_pattern(*number.groups())]
    if len(shown) == 1 and shown in DOUBLE_QUOTES:
        return [f"[«“] ?| ?[»”]|[{DOUBLE_QUOTES}]"]
    spelled = _spelled(shown)
    start, end = (r"(?<![^\W_])" * shown[0].isalnum()), (r"(?![^\W_])" * shown[-1].isalnum())
    return [start + spelled + end, f"(?i){start}{spelled}{end}", spelled + r"(?!\d)"]


def _number_pattern(before: str, digits: str, after: str) -> str:
    """1,000 may have become 1 000, 10:30 may be 10 h 30, and $5 may be 5 $."""
    groups = ("[ .,]?".join(group) for group in re.findall(r"\d+", digits))
    body = f"[^\\d{STANDING}]{{0,3}}".join(groups)
    sign, unit = _spelled(before.strip()), _spelled(after.strip())
    start, end = f"(?:{sign} ?)?" if sign else "", f"(?: ?{unit}(?!\\w))?" if unit else ""
    moved = f"(?: ?{sign})?" if sign and unicodedata.category(before[-1]) == "Sc" else ""
    return rf"{start}(?<!\d)(?<!\d[.,]){body}(?![.,]?\d){end}{moved}"


def _spelled(text: str) -> str:
    """As it is, or as the model's subwords normalise it. A space may have come beside a sign."""
    forms = dict.fromkeys([text, unicodedata.normalize("NFKC", text)])
    pieces = (" ?".join(map(re.escape, re.findall(r"[^\W_]+|\S", own))) for own in forms)
    return f"(?:{'|'.join(pieces)})" if text else ""


def _peeled(segment: Segment) -> tuple[tuple[Part, ...], tuple[Part, ...], tuple[Part, ...]]:
    """The markup at the start, the rest, and the markup at the end. No pair is torn apart."""
    parts = segment.parts
    start, end = 0, len(parts)
    while end - start > 1:
        first, last = parts[start], parts[end - 1]
        if _is_loose(first):
            start += 1
        elif _is_loose(last):
            end -= 1
        elif _are_partners(first, last):
            start, end = start + 1, end - 1
        else:
            break
    return parts[:start], parts[start:end], parts[end:]


def _are_partners(first: Part, last: Part) -> bool:
    if isinstance(first, str) or isinstance(last, str):
        return False
    return first.role is Role.OPENING and first.pair == last.pair


def _is_loose(part: Part) -> bool:
    return part.isspace() if isinstance(part, str) else part.role in (Role.FIXED, Role.STRAY)
