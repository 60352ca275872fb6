"""Finding a user's language among a model's codes: `pt-BR` may be `pt`, `pob` or `por_Latn`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from babel.core import get_global

# The models' spellings that CLDR does not know. They also call Bokmål "no".
_ALIASES = {"jap": "ja", "no": "nb", "nor": "nb", "ns": "nso", "pbt": "ps", "pob": "pt_BR"}
_ALIASES |= {"quy": "qu", "zhs": "zh_Hans", "zht": "zh_Hant"}
_SCRIPT_NAMES = {"latin": "latn", "cyrillic": "cyrl"}  # As in gettext's sr@latin.


class _Code(NamedTuple):
    language: str
    script: str
    region: str


def closest_code(wanted: str, codes: Iterable[str]) -> str | None:
    """One for the same language that names no other script. The same region comes first."""
    own = _parsed(wanted)
    script = own.script or _likely_script(own)
    ranks = {
        code: (
            (other.script or _likely_script(other)) == script,
            other.region == own.region,
            not other.region,
            bool(other.script),
        )
        for code in sorted(codes)
        if (other := _parsed(code)).language == own.language and other.script in ("", script)
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def is_one_language(code: str) -> bool:
    """False for the name of a group, such as `ROMANCE`, `zle` or `mul`."""
    return _parsed(code).language in get_global("likely_subtags")


def _parsed(code: str) -> _Code:
    first, *rest = re.split(r"[-_@]", re.sub(r"\.[^@]*", "", code.strip().lower()))
    name = _ALIASES.get(first) or get_global("language_aliases").get(first, first)
    language, *implied = name.lower().split("_")
    subtags = [_SCRIPT_NAMES.get(own, own) for own in (*rest, *implied)]
    script = next((own.title() for own in subtags if len(own) == 4), "")
    return _Code(language, script, next((own.upper() for own in subtags if len(own) == 2), ""))


def _likely_script(code: _Code) -> str:
    likely = get_global("likely_subtags")
    full = likely.get(f"{code.language}_{code.region}") or likely.get(code.language)
    script: str = full.split("_")[1] if full else ""
    return "Hang" if script == "Kore" else script  # The models name Korean's script Hangul.
