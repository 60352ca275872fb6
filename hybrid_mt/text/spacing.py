"""Tokens forget their spaces, so a translation takes them from its source: mg/kg, file_name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.text.scripts import has_unspaced, is_hangul

_SYMBOLS = frozenset("/\\_|=+*#@~^<>&-–—…([:®™°")
_JOINING = frozenset("/\\_…")
# Where these end a word, the target language decides, as French wants a space before them.
_HIGH_PUNCTUATION = frozenset("?!:;%")
_UNUSUAL = re.compile(r"[^ A-Za-zÀ-ÖØ-öø-ɏ.,?!:;-]|[,?!:;]\S|\.\.|\B-|-\B")
_CURRENCY = re.compile("[$¢-¥₠-⃀]")
_FURTHEST = 100  # How far to look for a token. Normalisation may have changed it beyond finding.


class Token(NamedTuple):
    text: str
    start: int
    end: int
    is_protected: bool

    @property
    def is_wordlike(self) -> bool:
        return self.is_protected or self.text[0].isalnum()


class SourceSpacing:
    def __init__(self, tokens: Sequence[Token], is_unspaced: bool = False) -> None:
        """In a sentence that `is_unspaced`, anything may touch its words, which tells nothing."""
        self._touching: dict[tuple[str, str], bool] = {}
        # For each symbol's occurrences: whether it touches a word on its left, and on its right.
        self._sides = defaultdict[str, list[tuple[bool, bool]]](list)
        edge = Token(" ", -1, -1, False)
        for before, token, after in zip([edge, *tokens], tokens, [*tokens[1:], edge], strict=False):
            left, right = before.end == token.start, token.end == after.start
            if is_unspaced and token.text not in _JOINING and not has_unspaced(token.text):
                left = left and not has_unspaced(before.text)
                right = right and not has_unspaced(after.text)
            if token.text in _HIGH_PUNCTUATION and not (after.is_wordlike or after.text == ":"):
                right = False
            left = left and (right or token.text not in _HIGH_PUNCTUATION)
            pair = before.text, token.text
            is_mixed = is_unspaced and has_unspaced(token.text) and not has_unspaced(before.text)
            self._touching[pair] = left and not is_mixed and self._touching.get(pair, True)
            if token.text in _SYMBOLS or token.is_protected:
                sides = left and before.is_wordlike, right and after.is_wordlike
                self._sides[token.text].append(sides)

    def applied(self, text: str, tokens: Sequence[Token]) -> list[str]:
        """What should stand before each token of `text`, and after the last."""
        gaps = [text[: tokens[0].start]] if tokens else []
        for (first, own), (second, other) in pairwise(zip(tokens, self._of(tokens), strict=True)):
            gap, touched = (
                text[first.end : second.start],
                self._touching.get((first.text, second.text)),
            )
            if gap == " " and (
                touched or (own[1] and second.is_wordlike) or (other[0] and first.is_wordlike)
            ):
                gap = ""
            elif not gap and not touched and _are_parted(first, second):
                gap = " "
            gaps.append(gap)
        return [*gaps, text[tokens[-1].end :] if tokens else text]

    def _of(self, tokens: Sequence[Token]) -> list[tuple[bool, bool]]:
        places = defaultdict[str, list[int]](list)
        for number, token in enumerate(tokens):
            if token.text in self._sides:
                places[token.text].append(number)
        found = [(False, False)] * len(tokens)
        for symbol, numbers in places.items():
            sides = self._sides[symbol]
            if len(sides) != len(numbers):
                sides = [(all(own[0] for own in sides), all(own[1] for own in sides))] * len(
                    numbers
                )
            for number, own in zip(numbers, sides, strict=True):
                found[number] = own
        return found


def needs_no_spacing(source: str, translation: str) -> bool:
    """True of most sentences, which hold only words and the usual punctuation."""
    return not _UNUSUAL.search(source) and not _CURRENCY.search(translation)


def placed(text: str, tokens: Sequence[str]) -> list[Token]:
    """Where each token stands in the text that it came from, or that was joined from it."""
    found, end = [], 0
    for token in tokens:
        is_plain = token.isalnum()
        word = token if is_plain else "-" if token == "@-@" else _native.unescape_token(token)
        if (start := text.find(word, end, end + len(word) + _FURTHEST)) < 0:
            found.append(Token(" ", end, end, False))
            continue
        end = start + len(word)
        found.append(Token(word.lower(), start, end, not is_plain and _native.is_protected(token)))
    return found


def _are_parted(first: Token, second: Token) -> bool:
    """The detokenizer joins a currency's sign to any word, and Korean as if it were Chinese."""
    last, next_one = first.text[-1], second.text[0]
    if _CURRENCY.match(last):
        return next_one.isalpha()
    return is_hangul(last) and is_hangul(next_one)
