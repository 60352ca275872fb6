"""One spelling for each word, before it is tokenised."""

import re
import unicodedata
from collections.abc import Mapping

from hybrid_mt import _native

# Sorting a run of marks takes quadratic time, so long text is composed in stretches.
_STRETCH = re.compile(r".{1,500}(?!\S)|.{1,500}", re.DOTALL)


class Normaliser:
    """Composes accents (NFC) and applies a language's replacements, outside protected tokens."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        self._table = str.maketrans(dict(replacements))

    def __call__(self, line: str, tokenised: bool) -> str:
        if line.isascii() or (not self._table and unicodedata.is_normalized("NFC", line)):
            return line
        pieces = _native.split_protected(line, tokenised)
        pieces[::2] = [_composed(piece).translate(self._table) for piece in pieces[::2]]
        return "".join(pieces)


def _composed(text: str) -> str:
    if unicodedata.is_normalized("NFC", text):
        return text
    return "".join(unicodedata.normalize("NFC", stretch) for stretch in _STRETCH.findall(text))
