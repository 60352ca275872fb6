"""Tokens forget their spaces, so a translation takes them from its source: mg/kg, file_name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hybrid_mt import _native

_SYMBOLS = frozenset("/\\_|=+*#@~^<>&-–—…([:®™°")
# Where these end a word, the target language decides, as French wants a space before them.
_HIGH_PUNCTUATION = frozenset("?!:;%")
_FURTHEST = 100  # How far to look for a token. Normalisation may have changed it beyond finding.


class _Token(NamedTuple):
    text: str
    start: int
    end: int
    is_protected: bool

    @property
    def is_wordlike(self) -> bool:
        return self.is_protected or self.text[0].isalnum()


class SourceSpacing:
    def __init__(self, line: str, tokens: Sequence[str]) -> None:
        self._touching: dict[tuple[str, str], bool] = {}
        # For each symbol's occurrences: whether it touches a word on its left, and on its right.
        self._sides = defaultdict[str, list[tuple[bool, bool]]](list)
        placed = list(_placed(line, tokens))
        edge = _Token(" ", -1, -1, False)
        for before, token, after in zip([edge, *placed], placed, [*placed[1:], edge], strict=False):
            left, right = before.end == token.start, token.end == after.start
            if token.text in _HIGH_PUNCTUATION and not (after.is_wordlike or after.text == ":"):
                right = False
            left = left and (right or token.text not in _HIGH_PUNCTUATION)
            pair = before.text, token.text
            self._touching[pair] = left and self._touching.get(pair, True)
            if token.text in _SYMBOLS or token.is_protected:
                sides = left and before.is_wordlike, right and after.is_wordlike
                self._sides[token.text].append(sides)

    def applied(self, text: str, tokens: Sequence[str]) -> str:
        """Only ever removes spaces from `text`, in which the tokens are joined."""
        placed = list(_placed(text, tokens))
        parts, start = [], 0
        for (first, own), (second, other) in pairwise(zip(placed, self._of(placed), strict=True)):
            if text[first.end : second.start] == " " and (
                self._touching.get((first.text, second.text))
                or (own[1] and second.is_wordlike)
                or (other[0] and first.is_wordlike)
            ):
                parts.append(text[start : first.end])
                start = second.start
        return "".join([*parts, text[start:]])

    def _of(self, placed: Sequence[_Token]) -> list[tuple[bool, bool]]:
        places = defaultdict[str, list[int]](list)
        for number, token in enumerate(placed):
            if token.text in self._sides:
                places[token.text].append(number)
        found = [(False, False)] * len(placed)
        for symbol, numbers in places.items():
            sides = self._sides[symbol]
            if len(sides) != len(numbers):
                sides = [(all(own[0] for own in sides), all(own[1] for own in sides))] * len(
                    numbers
                )
            for number, own in zip(numbers, sides, strict=True):
                found[number] = own
        return found


def _placed(text: str, tokens: Sequence[str]) -> Iterator[_Token]:
    end = 0
    for token in tokens:
        is_plain = token.isalnum()
        word = token if is_plain else _native.unescape_token(token)
        if word and (start := text.find(word, end, end + len(word) + _FURTHEST)) >= 0:
            end = start + len(word)
            yield _Token(word.lower(), start, end, not is_plain and _native.is_protected(token))
