"""What the title of a table's column says about it."""

import re
from functools import cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.core import get_global

from hybrid_mt.corpus.languages import base_language

_ROLES = dict.fromkeys(("source", "src", "original", "msgid"), 0)
_ROLES |= dict.fromkeys(("target", "tgt", "trg", "translation", "translated", "msgstr"), 1)
_FILLERS: tuple[str, ...] = (
    "text",
    "texte",
    "texto",
    "testo",
    "tekst",
    "string",
    "sentence",
    "segment",
    "term",
)
_FILLERS += ("terms", "terme", "preferred", "approved")
_OF_CODES = (["lang"], ["language"], ["locale"])
_WORD = re.compile(r"[A-Z]?[a-z]+(?=[A-Z])|[^\W_]+")
_REGION = re.compile("[a-z]{2}|[0-9]{3}|latn|cyrl|hans|hant")
_SCRIPTS = {"simplified": "hans", "traditional": "hant", "latin": "latn", "cyrillic": "cyrl"}
_NOTE = re.compile(r"(?<=\w)\s*\(([^()]*)\)\s*$")


class Title(NamedTuple):
    language: str = ""
    role: int | None = None  # 0 for the source, 1 for the target.
    is_doubtful: bool = False  # "ID" and "French (comment)" count only if nothing else does.
    names_language_of: int | None = None  # Its cells hold the language code of that role.


def read_title(cell: str, source: str, target: str) -> Title:
    names, cell = _language_names(source, target), cell[:100]
    note = _NOTE.search(cell)
    if note and (code := names.get(cell[: note.start()].strip().casefold())):
        remarks = map(str.strip, note[1].casefold().split(","))
        subtags = [tag for own in remarks if (tag := _SCRIPTS.get(own) or _regions().get(own))]
        return Title("-".join([code, *subtags]), is_doubtful=not subtags)
    if code := names.get(whole := cell.strip().casefold()):
        return Title(code, is_doubtful=whole in ("id", "no"))
    words = [word.casefold() for word in _WORD.findall(cell)]
    role = next((_ROLES[word] for word in words if word in _ROLES), None)
    rest = [word for word in words if word not in _ROLES and word not in _FILLERS]
    if not rest:
        return Title("", role)
    if len(rest) == 2:  # "Traditional Chinese", or "Serbian Latin".
        for name, script in rest, rest[::-1]:
            if name in names and script in _SCRIPTS:
                return Title(f"{names[name]}-{_SCRIPTS[script]}", role)
    if rest in _OF_CODES:
        return Title(names_language_of=role)
    if rest[0] in names and len(rest) < 4 and all(map(_REGION.fullmatch, rest[1:])):
        return Title("-".join([names[rest[0]], *rest[1:]]), role, rest[0] in ("id", "no"))
    if rest[0] in names and len(rest[0]) > 3 and (region := _regions().get(" ".join(rest[1:]))):
        return Title(f"{names[rest[0]]}-{region}", role)
    return Title()


@cache
def _regions() -> dict[str, str]:
    known = Locale("en").territories.items()
    return {own.casefold(): code for code, name in known for own in (code, name)} | {"prc": "CN"}


@cache
def _language_names(source: str, target: str) -> dict[str, str]:
    """Codes by name: all in English, and the two languages' in each other and in three letters."""
    own = list(map(base_language, (source, target)))
    english = {code: name for code, name in Locale("en").languages.items() if len(code) == 2}
    names = {name.casefold(): code for code, name in english.items()}
    aliases = get_global("language_aliases").items()
    names |= {alias: code for alias, code in aliases if code in own and len(alias) == 3}
    for language in own:
        try:
            known = Locale(language).languages
        except (UnknownLocaleError, ValueError):
            continue
        names |= {known[code].casefold(): code for code in own if code in known}
    return names | {code: code for code in (*english, *own)}
