"""What a finder is, and how its finds become a segment's codes."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.text.segment import MASK, STANDING, Code, Part, Role, Segment, mask_of

Languages = tuple[str, str]  # The base codes of the source and the target.

_ONE_TOKEN = re.compile(r"[A-Za-z0-9.-]{1,40}")
# Such as %s and {}, but not %1$s, %(name)s or {0}.
_TAKES_NEXT_ARGUMENT = re.compile(r"%[-+#0-9.*]*[hlL]*[a-zA-Z@](?![a-zA-Z]{2})|\{[}:!]")
_SWALLOWED = (Role.MOVABLE, Role.IN_TURN)


class Found(NamedTuple):
    start: int
    end: int
    role: Role | None  # None for prose that is to be read as `look`.
    look: str = ""
    pair: int | None = None  # Any number that the two halves share, such as the first one's start.
    is_quantity: bool | None = False


# It gets masked text, in which earlier finds are single characters. Its own may not overlap.
Finder = Callable[[str, Languages], Iterable[Found]]


def copied(masked: str, start: int, end: int, role: Role = Role.MOVABLE) -> Found:
    """A code that stands for a word. Models read it as it is if it makes one token."""
    text = masked[start:end]
    is_token = _ONE_TOKEN.fullmatch(text) or (
        " " not in text and text.isprintable() and _native.is_protected(_native.escape_token(text))
    )
    if role is Role.MOVABLE and not is_token and holds_argument(text):
        role = Role.IN_TURN
    return Found(start, end, role, text if is_token else "")


def holds_argument(text: str) -> bool:
    """Whether moving the text could change the order of a format's arguments."""
    return STANDING in text or bool(_TAKES_NEXT_ARGUMENT.search(text))


def pair(opening: tuple[int, int], closing: tuple[int, int], text: str) -> tuple[Found, Found]:
    """A pair that models do not see."""
    key = opening[0]
    is_empty = not text[opening[1] : min(closing[0], opening[1] + 100)].strip()
    if is_empty or holds_argument(text[slice(*opening)] + text[slice(*closing)]):
        return Found(*opening, Role.FIXED), Found(*closing, Role.FIXED)
    return Found(*opening, Role.OPENING, pair=key), Found(*closing, Role.CLOSING, pair=key)


class Marking:
    """A segment in which more and more is found to be codes."""

    def __init__(self, segment: Segment) -> None:
        self._codes = list(segment.codes)
        self.text = segment.masked()
        self._pairs = count(1 + max((code.pair or 0 for code in self._codes), default=0))
        if MASK.search(segment.prose):
            escaped = Segment.of(own for part in segment.parts for own in _without_masks(part))
            self._codes, self.text = list(escaped.codes), escaped.masked()

    def add(self, finds: Iterable[Found]) -> None:
        if not (ordered := sorted(finds, key=lambda found: found.start)):
            return
        earlier, text, end = iter(self._codes), self.text, 0
        pairs: dict[int, int] = {}
        pieces: list[str] = []
        self._codes = []
        for found in ordered:
            pieces.append(before := text[end : found.start])
            self._codes += islice(earlier, len(MASK.findall(before)))
            end = found.end
            if found.role is None:
                pieces.append(found.look)
                continue
            if found.pair is not None and found.pair not in pairs:
                pairs[found.pair] = next(self._pairs)
            inner = Segment.unmasked(text[found.start : end], earlier)
            number = None if found.pair is None else pairs[found.pair]
            code = Code(inner.text, found.role, found.look, number, is_quantity=found.is_quantity)
            codes = _around_kept_codes(code, inner)
            pieces += map(mask_of, codes)
            self._codes += codes
        self._codes += earlier
        self.text = "".join([*pieces, text[end:]])

    def segment(self) -> Segment:
        return Segment.unmasked(self.text, iter(self._codes))


def _around_kept_codes(code: Code, inner: Segment) -> list[Code]:
    """A find swallows the placeholders inside it, but not a file's own markup or half a pair."""
    if all(own.role in _SWALLOWED and not own.is_native for own in inner.codes):
        return [code]
    role = Role.BREAK if code.role is Role.BREAK else Role.FIXED
    return [Code(part, role) if isinstance(part, str) else part for part in inner.parts]


def _without_masks(part: Part) -> Iterator[Part]:
    if isinstance(part, Code):
        yield part
        return
    for number, piece in enumerate(re.split(f"({MASK.pattern})", part)):
        yield Code(piece, Role.BREAK if piece.isspace() else Role.MOVABLE) if number % 2 else piece
