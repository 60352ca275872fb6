"""A header that names its languages in a third one, as `Englisch,Französisch` does."""

import re
from functools import cache

from babel import Locale

from hybrid_mt.corpus.columns import Row
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.corpus.titles import read_title

_LOCALES = "de fr es it pt nl sv da pl cs fi hu ro tr ru uk ja ko zh"
# Loading the names is slow, so a row must seem to name English, French, German or Spanish.
_LIKELY = re.compile(
    r"(?:[aeiİ]ng[eio]?[ei]?l|англ|英|영어|fran[czçsı]|франц|フランス|法语"
    r"|deutsch|al+em[aáã]|tedesc|duits|tysk|niemieck|немецк|ドイツ|德语|spa[ag]?n|espa[gñn]|испан)",
    re.I,
)
_NAME = re.compile(r"[^(]*[^(\s]")  # A region may follow it in brackets.


def with_english_names(row: Row, source: str, target: str) -> Row:
    """`Englisch,anglais` names one language twice, so it stays a pair of terms."""
    known = [base_language(read_title(cell, source, target).language) for cell in row]
    unknown = (cell.strip() for cell, code in zip(row, known, strict=True) if not code)
    if {source, target} <= set(known) or not any(map(_LIKELY.match, unknown)):
        return row
    codes = [own or _code_of(cell) for cell, own in zip(row, known, strict=True)]
    if len(set(codes) - {""}) < 2:
        return row
    return [
        _NAME.sub(Locale("en").languages[code], cell, count=1) if code != own else cell
        for cell, code, own in zip(row, codes, known, strict=True)
    ]


def _code_of(cell: str) -> str:
    return _codes().get(cell.partition("(")[0].strip().casefold(), "")


@cache
def _codes() -> dict[str, str]:
    return {
        name.casefold(): code
        for locale in _LOCALES.split()
        for code, name in Locale(locale).languages.items()
        if len(code) == 2 and code in Locale("en").languages
    }
