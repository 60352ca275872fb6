"""Numbers, with their signs and units."""

import re
import unicodedata
from collections.abc import Iterator

from hybrid_mt.text.capitals import is_all_capitals
from hybrid_mt.text.codes.amounts import is_amount
from hybrid_mt.text.codes.finder import Found, Languages
from hybrid_mt.text.segment import CLOSES, STANDING, Role

UNITS = (
    *("%", "‰", "€", "$", "£", "¥", "°C", "°F", "°", "bar", "dB", "dBm", "dpi", "ppm", "pt", "px"),
    *("g", "kg", "mg", "µg", "μg", "mcg", "ng", "l", "L", "dl", "dL", "cl", "ml", "mL", "µl", "μl"),
    *(
        "m",
        "km",
        "cm",
        "mm",
        "µm",
        "μm",
        "nm",
        "s",
        "ms",
        "µs",
        "ns",
        "min",
        "h",
        "mmHg",
        "kPa",
        "Pa",
    ),
    *("mol", "mmol", "µmol", "μmol", "mM", "mEq", "Hz", "kHz", "MHz", "GHz", "kcal", "kJ", "Gy"),
    *("V", "mV", "kV", "mA", "mAh", "W", "kW", "MW", "kWh", "MBq", "kN"),
)
# These spell units in their own letters, so there a unit is translated like a word.
_OWN_UNITS = frozenset(("ar", "be", "bg", "fa", "he", "kk", "mk", "ru", "sr", "th", "uk"))

CURRENCIES = "$€£¥₹"
RUN = r"\d{1,3}(?:[ \xa0\u202f\u2009]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,'’\u066b\u066c]\d+)*"
_SYMBOL = "|".join(sorted(map(re.escape, UNITS), key=len, reverse=True))
_UNIT = rf"(?:{_SYMBOL}|° [CF])[²³]?(?:(?<![^\W_])|(?![\w'’]))(?!-\w)(?!(?<=%)[sd]\b)"
_TELEPHONE = (
    r"(?<![\w+])(?!\+\d{1,3}(?:[. ]\d{3}){2}(?![ ./-]?\d))"  # +1.500.000 is an amount.
    r"(?:\+ ?|(?=\(\d+\) ?\d+[ -]\d))\(?\d+(?:(?:[ .-]?\(|\)[ .-]?|[ ./-])\d+){2,}"
)
_NUMBER = (
    rf"(?P<telephone>{_TELEPHONE})|[¼-¾⅐-⅞]"
    rf"|(?P<sign>(?:(?<![\w)\]%{STANDING}{CLOSES}-])[-−–+#]|(?<![-=<>])[<>≤≥±~≈] ?-?)?"
    rf"[{CURRENCIES}]?(?:(?<![^\s(=$+-])[.,])?)"
    rf"(?P<digits>(?P<first>{RUN})(?:[-–/:×x](?:{RUN}))*)"
)
_WITH_UNIT = rf"{_NUMBER}(?P<unit>(?!s)[ \xa0\u202f/]?{_UNIT}(?:/{_UNIT})*)?"
_BARE_UNIT = rf"(?<!\w)(?=[a-zµμ]\w){_UNIT}"
_DIGIT = re.compile(r"[\d¼-¾⅐-⅞]")
_LONGEST_LOOK = 24

_LIST_GOES_ON = re.compile(r",? (?:and |or |to )?")
# 1,3-Butadien, but not 2,5-fach or 0,5-mg-Dosis.
_PLACES_IN_MOLECULE = re.compile(
    rf"[1-9]\d?,\d\d?-(?!fach|mal|Zoll|Liter|Meter|Grad|Prozent|Mi[lkn]|Kilo|Stunde|Tage|Jahr|"
    rf"[a-zäöü]+ig|(?:{_SYMBOL})-)[^\W\d]"
)
_CLOCK = re.compile(r" ?(?:[ap]\.?m\b|Uhr\b)", re.I)


def find_numbers(text: str, languages: Languages) -> Iterator[Found]:
    """After this, no digit is left in the prose."""
    if not _DIGIT.search(text):
        return
    last_end, last_kind = 0, None
    for found in re.finditer(_NUMBER if languages[1] in _OWN_UNITS else _WITH_UNIT, text):
        start, end = found.span()
        if not found["digits"]:
            yield Found(start, end, Role.NUMBER, "2")
            continue
        unit = found.groupdict().get("unit") or ""
        if unit and text[start - 1 : start].isalpha():  # The end of a name, as in "t1 % t2".
            unit, end = "", found.end("digits")
        digits, is_money = found["digits"], any(sign in found["sign"] for sign in CURRENCIES)
        is_quantity: bool | None = True
        if ":" in digits or _CLOCK.match(text, end):
            is_quantity = False
        elif _PLACES_IN_MOLECULE.match(text, start):
            is_quantity = None
        elif "." in digits and not unit and not is_money:
            # In "sections 4.4 and 4.8", the second is what the first is.
            if not _LIST_GOES_ON.fullmatch(text, last_end, start) or last_kind is None:
                last_kind = is_amount(text, *found.span("digits"), languages[0] == "en")
            is_quantity, last_end = last_kind, end
        yield Found(start, end, Role.NUMBER, _look(found["first"], unit), None, is_quantity)


def find_bare_units(text: str, _: Languages) -> Iterator[Found]:
    """The mg of a heading in capitals keeps its case."""
    is_mostly_capitals = text[:2].isupper() and not text.isupper()
    if is_mostly_capitals and is_all_capitals(re.sub(_BARE_UNIT, "", text)):
        for found in re.finditer(_BARE_UNIT, text):
            yield Found(*found.span(), Role.MOVABLE, found[0])


def _look(number: str, unit: str) -> str:
    if not number.isascii():
        number = "".join(str(unicodedata.decimal(own, own)) for own in number)
    number = re.sub(r"[^\d.,]", "", number)[:_LONGEST_LOOK].rstrip(".,")
    return f"{number} {unit.strip()[:12]}" if unit else number
