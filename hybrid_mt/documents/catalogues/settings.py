"""The strings of a catalogue that a program reads, told by their keys."""

import re

_ADDRESSES = "url|uri|link|permalink|path|href|src|route|image|icon|id"
# Under such a key, one small word is a setting: "type": "primary".
_WORD_KEY = re.compile(rf"{_ADDRESSES}|key|slug|type|colou?r|class|variant|layout|round_mode")
_WORD = re.compile(r"[a-z][a-z0-9_-]*")
_ADDRESS_KEY = re.compile(rf"(?:.*[-_.])?(?:{_ADDRESSES})|.*[a-z](?:{_ADDRESSES.title()}|URL)")
_ADDRESS = re.compile(r"(?=[!-~]++\Z).*(?:/|[#._]\w).*")
_DATE_ORDER = frozenset(("year", "month", "day"))  # Rails lists these, and reads them itself.


def is_setting(text: str, key: str, parent_key: str) -> bool:
    if not key:
        return parent_key == "order" and text in _DATE_ORDER
    is_word = _WORD_KEY.fullmatch(key) and _WORD.fullmatch(text)
    return bool(is_word or (_ADDRESS_KEY.fullmatch(key) and _ADDRESS.fullmatch(text)))
