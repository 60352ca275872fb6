"""One spelling for each word, before it is tokenised."""

import re
import unicodedata
from collections.abc import Callable, Mapping

from hybrid_mt import _native
from hybrid_mt.text.widths import has_other_width, in_usual_width

# Sorting a run of marks takes quadratic time, so long text is composed in stretches.
_STRETCH = re.compile(r".{1,500}(?!\S)|.{1,500}", re.DOTALL)


class Normaliser:
    """Composes accents (NFC) and applies a language's replacements, outside protected tokens."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        self._replacer = _native.Replacer(replacements) if replacements else None

    def __call__(self, line: str, tokenised: bool) -> str:
        if line.isascii():
            return line
        if not unicodedata.is_normalized("NFC", line):
            line = _in_prose(_composed, line, tokenised)
        return self._replacer.replace(line, tokenised) if self._replacer else line


def with_usual_widths(line: str, tokenised: bool) -> str:
    return _in_prose(in_usual_width, line, tokenised) if has_other_width(line) else line


def _in_prose(change: Callable[[str], str], line: str, tokenised: bool) -> str:
    pieces = _native.split_protected(line, tokenised)
    pieces[::2] = map(change, pieces[::2])
    return "".join(pieces)


def _composed(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", stretch) for stretch in _STRETCH.findall(text))
