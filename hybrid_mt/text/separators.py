"""A number as the target language writes it. Its digits never change."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from hybrid_mt.text.codes.numbers import RUN
from hybrid_mt.text.segment import Code

if TYPE_CHECKING:
    from babel import Locale

_RUN = re.compile(RUN)
_NEEDS_CARE = re.compile(r"\d\D\d|[.,]\d|%|[^\0-\x7f]")
_SPACES = " \xa0\u202f\u2009"
_ADDRESS = re.compile(r"(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)")
_HAS_UNIT = re.compile(r"[^\d.,\s]\Z|[$€£¥₹]")
_PERCENT = re.compile(r"\s?%\Z")
_ARABIC_SEPARATORS = str.maketrans("\u066b\u066c", ".,")


class _Conventions(NamedTuple):
    decimal: str
    group: str
    spaces_percent: bool


class Written(NamedTuple):
    text: str
    is_ambiguous: bool = False  # Its separator may have meant something else than we took it for.


def in_target_style(number: Code, source: str, target: str) -> Written:
    """Takes the languages with their regions, since `de-CH` writes numbers unlike `de`."""
    if not _NEEDS_CARE.search(number.text):
        return Written(number.text)
    text = re.sub(r"\d", _ascii_digit, number.text).translate(_ARABIC_SEPARATORS)
    if number.is_quantity is False:
        return Written(text)
    given, wanted = _conventions(source), _conventions(target)
    if not given or not wanted:
        return Written(text, bool(re.search(r"\d[.,]\d", text)))
    if number.is_quantity is None:  # A version must not change, and 2.5 is still understood.
        return Written(text, given.decimal != wanted.decimal)
    doubts = []

    def converted(found: re.Match[str]) -> str:
        written = _converted(found[0], given, wanted, bool(_HAS_UNIT.search(text)))
        doubts.append(written.is_ambiguous)
        return written.text

    result = _RUN.sub(converted, text)
    result = re.sub(
        rf"\A(\D*){re.escape(given.decimal)}(?=\d)", rf"\1{wanted.decimal}", result
    )  # .25
    if (percent := _PERCENT.search(result)) and (percent[0] != "%") != wanted.spaces_percent:
        result = result[: percent.start()] + (" %" if wanted.spaces_percent else "%")
    return Written(result, any(doubts))


def _converted(run: str, given: _Conventions, wanted: _Conventions, has_unit: bool) -> Written:
    if run.isdigit() or _ADDRESS.fullmatch(run):
        return Written(run)
    group = re.escape(given.group + _SPACES + "'’")
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group}]\d\d)*(?:[{group}]\d{{3}})+"
    if not (found := re.fullmatch(rf"({whole})(?:{re.escape(given.decimal)}(\d+))?", run)):
        # In German, 2.5 names a section, but 2.5 mg is a slip. A date or a version has more parts.
        is_doubtful = re.fullmatch(r"\d+[.,]\d+" if has_unit else r"\d+[.,]\d{3}", run)
        return Written(run, bool(is_doubtful))
    digits, fraction = found.groups()
    # Two numbers may stand side by side, as in "2 100 mg tablets", so those keep their space.
    may_be_two = " " in digits and given.group not in _SPACES and not digits.endswith(" 000")
    written = digits if may_be_two else re.sub(r"\D", wanted.group, digits)
    if fraction is None:
        return Written(written)
    # A writer with the other habit would have meant thousands.
    could_be_thousands = len(fraction) == 3 and len(digits) <= 3 and digits[0] != "0"
    return Written(written + wanted.decimal + fraction, could_be_thousands)


def _ascii_digit(found: re.Match[str]) -> str:
    return str(unicodedata.decimal(found[0]))


@cache
def locale_of(language: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError  # Slow to load, and many texts never need it.

    code = language.partition(".")[0].replace("-", "_")
    for name in code, code.partition("_")[0]:
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(name)
    return None


@cache
def _conventions(language: str) -> _Conventions | None:
    if (locale := locale_of(language)) is None:
        return None
    symbols, percent = locale.number_symbols["latn"], locale.percent_formats[None].pattern
    return _Conventions(symbols["decimal"], symbols["group"], any(map(str.isspace, percent)))
