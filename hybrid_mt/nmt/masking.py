"""In training text, placeholders, tags and addresses reach the network as symbols."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from hybrid_mt import _native

# Private-use characters. Tags share one, as do placeholders such as %s that take their arguments
# in turn, so each kind keeps its order. Other tokens may move, and get one each while they last.
SYMBOLS = tuple(chr(0x10FF00 + number) for number in range(10))
IN_TURN, _TAG, *MOVABLE = SYMBOLS
_BY_TIE = {1: IN_TURN, 2: _TAG}

SYMBOL = re.compile(f"[{''.join(SYMBOLS)}]")
RESERVED = re.compile(f"([{''.join(SYMBOLS)}\u2581])")  # SentencePiece reads U+2581 as a space.


@dataclass(frozen=True)
class Masked:
    text: str
    hidden: dict[str, list[str]]  # What each symbol stands for, in order.

    @classmethod
    def of(cls, line: str) -> Self:
        parts, hidden = [], dict[str, list[str]]()
        movable: dict[object, str] = {}
        for plain, token, symbol in _tokens(line):
            if token:
                symbol = symbol or movable_symbol(movable, token)
                hidden.setdefault(symbol, []).append(token)
            parts += [plain, symbol]
        return cls("".join(parts).strip(), hidden)

    def mask_translation(self, line: str) -> str:
        own = {token: symbol for symbol, tokens in self.hidden.items() for token in tokens}
        return "".join(
            plain + (own.get(token) or symbol or RESERVED.sub("", token))
            for plain, token, symbol in _tokens(line)
        ).strip()

    def restore(self, translation: str) -> str:
        """For scoring against a reference. A token that the network left out stays out."""
        waiting = {symbol: iter(tokens) for symbol, tokens in self.hidden.items()}

        def token(symbol: str) -> str:
            return next(waiting[symbol], "") if symbol in waiting else ""

        return SYMBOL.sub(lambda found: token(found[0]), translation)


def movable_symbol(given: dict[object, str], token: object) -> str:
    """Each token gets a symbol of its own while they last, and `given` records it."""
    return given.setdefault(token, MOVABLE[min(len(given), len(MOVABLE) - 1)])


def _tokens(line: str) -> Iterator[tuple[str, str, str]]:
    """Each stretch of plain text, the token after it, and the token's symbol if it is shared."""
    pieces = _native.split_protected(line, False)
    protected = pieces[1::2]
    ties = _native.markup_ties(list(map(_native.escape_token, protected)))
    for plain, token, tie in zip(pieces[::2], [*protected, ""], [*ties, 0], strict=True):
        *parts, last = RESERVED.split(unicodedata.normalize("NFC", plain).replace("\t", " "))
        for before, reserved in zip(parts[::2], parts[1::2], strict=True):
            yield before, reserved, ""
        yield last, token, _BY_TIE.get(tie, "")
