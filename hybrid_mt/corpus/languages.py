"""Language codes, as people and tools spell them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

RIGHT_TO_LEFT_SCRIPTS = ("Arab", "Hebr", "Syrc", "Thaa", "Nkoo", "Adlm")

_SAME_CODE = 4
_SCRIPT = re.compile(r"[a-z]+(?:[-_][a-z]{3})?[-_]([a-z]{4})(?![a-z0-9])")
_REGION = re.compile(r"[-_]([a-z]{2}|[0-9]{3})(?![a-z0-9])")
# As gettext and Windows name them.
_OTHER_SCRIPT_NAMES = {
    "Latn": re.compile("@.*latin"),
    "Cyrl": re.compile("@.*cyrillic"),
    "Hans": re.compile("^zh[-_]chs"),
    "Hant": re.compile("^zh[-_]cht"),
}


@lru_cache(maxsize=256)  # It is asked several times for each sentence.
def base_language(code: str) -> str:
    """`pt` for `pt`, `PT`, `pt-BR` and `pt_BR.UTF-8`."""
    return _subtags(code)[0]


def language_name(code: str) -> str:
    """In English, such as `Portuguese (BR)`."""
    from babel import Locale  # It is slow to load.

    name = Locale("en").languages.get(base_language(code), code)
    variety = code[len(base_language(code)) + 1 :]
    return f"{name} ({variety})" if variety and name != code else str(name)


def is_right_to_left(code: str) -> bool:
    return _Variety.of(code).script in RIGHT_TO_LEFT_SCRIPTS


def closeness(code: str, other: str) -> int:
    """0 for two languages, or for two scripts of one. Otherwise more, the more the codes share."""
    if base_language(code) != base_language(other):
        return 0
    if _subtags(code) == _subtags(other):
        return _SAME_CODE
    first, second = _Variety.of(code), _Variety.of(other)
    if first.script != second.script:
        return int(not (first.names_script and second.names_script))
    return 2 + (first.region == second.region)


def suitability(code: str, wanted: str) -> int:
    """Closeness, for a file's own code. Its `sr` or `zh` is in the language's usual script."""
    near = closeness(code, wanted)
    return 0 if near == 1 and _Variety.of(wanted).names_script else near


def closest(codes: Sequence[str], source: str, target: str) -> tuple[int, int] | None:
    """The places of the two languages among the codes, if both are there."""
    fits = {
        (first, second): to_source + to_target
        for first, code in enumerate(codes)
        if (to_source := suitability(code, source))
        for second, other in enumerate(codes)
        if second != first and (to_target := suitability(other, target))
    }
    return max(fits, key=fits.__getitem__, default=None)


def fit(codes: tuple[str, str], source: str, target: str) -> int:
    """0 if a file's languages are others, and more the closer they are. It may leave one empty."""
    wanted = zip(codes, (source, target), strict=True)
    first, second = (suitability(code, own) if code else 1 for code, own in wanted)
    return first * second


def direction(codes: tuple[str, str]) -> str:
    return " into ".join(code or "an unnamed language" for code in codes)


def other_direction(codes: tuple[str, str], own: tuple[str, str]) -> str:
    return f"it translates {direction(codes)}, but the system {direction(own)}"


class _Variety(NamedTuple):
    script: str  # The usual one, if the code names none.
    names_script: bool  # `zh-TW` does, by its region.
    region: str

    @staticmethod
    @lru_cache(maxsize=256)
    def of(code: str) -> "_Variety":
        from babel.core import get_global

        code, language = code.strip().lower(), base_language(code)
        region = found[1].upper() if (found := _REGION.search(code.partition(".")[0])) else ""
        named = [found[1].title()] if (found := _SCRIPT.match(code)) else []
        named += (script for script, own in _OTHER_SCRIPT_NAMES.items() if own.search(code))
        if named:
            return _Variety(named[0], True, region)
        likely = get_global("likely_subtags")
        usual = likely.get(f"{language}_{region}") or likely.get(language, "_")
        return _Variety(usual.split("_")[1], language == "zh" and bool(region), region)


def _subtags(code: str) -> list[str]:
    return re.split(r"[-_@.]", code.strip().lower())
