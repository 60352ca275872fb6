"""Kinds of writing. They are told by the letters, so that they need no language code."""

import re
import unicodedata
from functools import cache

# The letters and marks of each kind, for a class in a pattern. No digit or punctuation is there.
KANA = "\u3041-\u3096\u3099\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9f"
_HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_VARIANTS = "\U000e0100-\U000e01ef"
WIDE = KANA + _HAN + _VARIANTS  # Chinese and Japanese.
# Thai, Lao, Burmese and Khmer, in which a space ends a phrase.
PHRASED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u0edc-\u0edf"
    "\u1000-\u103f\u1050-\u108f\u109a-\u109d\u1780-\u17d3\u17d7\u17dc\u17dd"
)
UNSPACED = WIDE + PHRASED


# By base code, with those that people use in place of the standard ones.
JAPANESE = frozenset(("ja", "jp", "jpn"))
CHINESE = frozenset(("zh", "zho", "chi", "cn", "cmn", "yue", "wuu", "nan", "hak", "lzh"))
KOREAN = frozenset(("ko", "kor"))
WITH_PHRASES = frozenset(("th", "lo", "km", "my"))
UNSPACED_LANGUAGES = JAPANESE | CHINESE | WITH_PHRASES

UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")

# For the scripts that Unicode names otherwise than the standard for their codes does.
_NAMES = {
    **dict.fromkeys(("Hans", "Hant"), ("CJK", "IDEOGRAPHIC")),
    "Jpan": ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA"),
    "Kore": ("CJK", "HANGUL"),
    "Beng": ("BENGALI",),
    "Orya": ("ORIYA",),
}
_FIRST_CASELESS, _FIRST_WIDE = "\u0590", "\u3000"


def has_unspaced(text: str) -> bool:
    return not text.isascii() and UNSPACED_LETTER.search(text) is not None


def is_written_unspaced(text: str, language: str) -> bool:
    """An English sentence may hold a Chinese name, and still has its own spaces."""
    if not has_unspaced(text):
        return False
    if language in UNSPACED_LANGUAGES:
        return True
    return 3 * len(UNSPACED_LETTER.findall(text)) > sum(map(str.isalpha, text))


def is_in_spaced_word(character: str) -> bool:
    """A mark may touch a word of any other script on either side, so that tells nothing."""
    return character.isalnum() and not has_unspaced(character)


def is_wide(letter: str) -> bool:
    return letter >= _FIRST_WIDE and has_unspaced(letter)


def is_hangul(letter: str) -> bool:
    return "가" <= letter <= "힣"


def has_wide(text: str) -> bool:
    return has_unspaced(text) and any(map(is_wide, text))


def has_caseless(text: str) -> bool:
    """Whether it has letters of a script with no capitals, such as Arabic or Chinese."""
    return not text.isascii() and any(
        own >= _FIRST_CASELESS and own.isalpha() and own == own.title() and not own.isupper()
        for own in text
    )


@cache
def script_of(language: str) -> tuple[str, ...] | None:
    """How Unicode's names for the letters of a base language start. None if it is unknown."""
    from babel import Locale  # Slow to load, and most texts never need it.
    from babel.core import get_global

    if not (likely := get_global("likely_subtags").get(language)):
        return None
    code = likely.split("_")[1]
    return _NAMES.get(code) or (Locale("en").scripts.get(code, "").upper().partition(" ")[0],)


def is_in(letter: str, script: tuple[str, ...]) -> bool:
    return unicodedata.name(letter, "").startswith(script)
